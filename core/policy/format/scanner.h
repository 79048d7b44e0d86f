#pragma once

#include "core/json/jsonc.h"

namespace toolsluice::policy {

using jsonc::ScannedText;
using jsonc::scanText;

} // namespace toolsluice::policy
