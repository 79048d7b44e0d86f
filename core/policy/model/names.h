#pragma once

#include "core/base/result.h"
#include "core/policy/model/policy.h"

namespace toolsluice::policy {

/// As written in policy.json.
QString spelling(Permission permission);
QString spelling(Operator op);
QString spelling(RuleKind kind);
QString spelling(Scope scope);

/// "minute", "hour" or "day"; nothing for any other length.
std::optional<QString> windowName(Duration window);

/// With its "args.".
QString formatPath(const ArgumentPath& path);
Result<ArgumentPath> parsePath(const QString& text);

} // namespace toolsluice::policy
