#pragma once

#include "core/base/result.h"
#include "core/policy/model/policy.h"

namespace toolsluice::policy {

/// As written in policy.json.
QString nameOf(Permission permission);
QString nameOf(Operator op);
QString nameOf(RuleKind kind);
QString nameOf(Scope scope);

/// "minute", "hour" or "day"; nothing for any other length.
std::optional<QString> windowName(Duration window);

/// With its "args.".
QString formatPath(const ArgumentPath& path);
Result<ArgumentPath> parsePath(const QString& text);

} // namespace toolsluice::policy
