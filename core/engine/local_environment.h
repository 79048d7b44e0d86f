#pragma once

#include "core/store/config/local_environment.h"

// The store needs these too, to judge logged calls again.
namespace toolsluice::engine {

using store::environmentOf;
using store::resolveLocalPath;

} // namespace toolsluice::engine
