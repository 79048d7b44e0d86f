#pragma once

#include "core/policy/format/field.h"

namespace toolsluice::policy {

/// The policy that a parsed document states. Of no use if any error was recorded.
Policy readDocument(const Field& root);

} // namespace toolsluice::policy
