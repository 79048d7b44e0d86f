#pragma once

#include "core/policy/eval/rule_check.h"
#include "core/policy/model/amount.h"

// What the agent is told when a rule has no `on_deny`.
namespace toolsluice::policy {

QString hiddenMessage(const QString& tool);
QString unlistedMessage(const QString& tool);
QString ruleMessage(RuleKind kind, const Rule& rule, const Finding& finding);
QString redactedMessage(const QString& argument);

/// The argument at `increment_from` is no usable cost.
QString badCostMessage(const QString& argument, const QString& advice);
/// The cost would not fit even an unused limit.
QString tooCostlyMessage(const Limit& limit, Amount cost);
QString limitReachedMessage(const Limit& limit, Amount left, std::optional<Duration> wait);
QString unreadableTotalsMessage(const Error& cause);

} // namespace toolsluice::policy
