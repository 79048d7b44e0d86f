#pragma once

#include "core/policy/model/edit.h"

// Plain words for a person. They quote names and values as they are: show them through visibleText().
namespace toolsluice::policy {

/// "Allow only if"
QString describe(RuleKind kind);
/// "The server may read ~/docs; and reach no host"
QString describe(const SandboxRules& rules);
/// "every host", "no host" or the list.
QString describeHosts(const SandboxRules& rules);
/// "each client"
QString describe(Scope scope);
/// "Allow"
QString describe(ToolState state);
/// "Changing files"
QString describe(GuardrailKind kind);
/// "Ask"
QString describe(Answer answer);
/// "Mask"
QString describe(Handling handling);
/// What an argument with this role holds: "a file that is read"
QString describe(effects::Role role);
/// "“.env”", or for a named set its title: "secret files"
QString describeEntry(GuardrailKind kind, const QString& entry);
/// "command", "each item of commands". One value is enough to trigger a rule that is no requirement, so such
/// a rule says "any item".
QString describe(const ArgumentPath& path, RuleKind kind = RuleKind::Require);
/// "command runs one of ls, git status"
QString describe(const Condition& condition);
/// The conditions of such a rule, joined by "and".
QString describe(RuleKind kind, const std::vector<Condition>& conditions);
/// "command must run one of ls, git status"
QString describeDemand(const Condition& condition);
/// "Allow only if command runs one of ls, git status"
QString describe(RuleKind kind, const Rule& rule);
/// "At most 10 calls per minute for each client"
QString describe(const Limit& limit);

/// "10 calls per minute", "50000 in amount per day"
QString describeAllowance(const Limit& limit);
/// What follows "per": "minute", "10 seconds"
QString describeWindow(Duration window);
/// A sentence for each limit and each rule, but not for the state.
QStringList describeChecks(const RuleSet& checks);
/// "10 a minute" and "2 rules". A tool's state counts as no rule.
QStringList summariseChecks(const RuleSet& checks, bool isOfTool = true);
/// "Allow · 10 a minute · 2 rules", "Deny by default"
QString summarise(const ToolSetting& setting);
/// The sentence for a decision's rule, "/hide" and "/default" included. Nothing if the policy lacks it.
std::optional<QString> describePointer(const Policy& policy, const QString& pointer);

} // namespace toolsluice::policy
