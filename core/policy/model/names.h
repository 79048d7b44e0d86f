#pragma once

#include "core/base/result.h"
#include "core/policy/model/policy.h"

namespace toolsluice::policy {

/// These return the words that policy.json uses.
QString nameOf(Permission permission);
QString nameOf(Operator op);
QString nameOf(RuleKind kind);
QString nameOf(Scope scope);

/// "minute", "hour" or "day"; nothing for any other length.
std::optional<QString> windowName(Duration window);

/// The text starts with "args.".
QString formatPath(const ArgumentPath& path);
Result<ArgumentPath> parsePath(const QString& text);
/// False if no text names this path, as when one of its keys holds a dot.
bool isAddressable(const ArgumentPath& path);

} // namespace toolsluice::policy
