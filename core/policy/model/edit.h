#pragma once

#include "core/policy/model/policy.h"

namespace toolsluice::policy {

enum class ToolState { Allow, Ask, Deny, Hide, Custom };

/// What a policy says about one tool.
struct ToolSetting {
    ToolState state = ToolState::Deny;
    /// Null if the tool has no entry. Valid until the policy changes.
    const RuleSet* checks = nullptr;
};

/// Takes time in proportion to the policy, so use settingsOf() for many tools.
ToolSetting settingOf(const Policy& policy, const QString& tool);
std::vector<ToolSetting> settingsOf(const Policy& policy, const QStringList& tools);

/// The entry for Allow, Ask or Deny.
RuleSet plainChecks(ToolState state, const std::optional<QString>& onDeny = {});

/// Allow, Ask and Deny replace a tool's checks. Hide keeps them, and Custom only shows the tool again.
/// To show a tool while `hide` holds "*", the rest of `knownTools` are hidden by name instead,
/// and the default becomes deny.
void setState(Policy& policy, const QStringList& tools, ToolState state, const QStringList& knownTools = {});

/// The tool's checks, for changing, or with no tool those for all tools. A tool with no entry gets an empty
/// one, which allows it.
RuleSet& editChecks(Policy& policy, const std::optional<QString>& tool);

void appendChecks(RuleSet& checks, const RuleSet& more);

struct Rate {
    double max = 0;
    Duration window = std::chrono::minutes(1);

    bool operator==(const Rate&) const = default;
};

/// Returns `<tool>_rate`.
QString rateCounterOf(const QString& tool);
/// The limit with that counter and scope `grant`.
Limit rateLimit(const QString& tool, Rate rate);
/// Sets or removes that limit. Setting it lets a denied or hidden tool be called, at that rate.
void setRate(Policy& policy, const QStringList& tools, std::optional<Rate> rate,
             const QStringList& knownTools = {});

/// The position of a rule or a limit in a policy.
struct CheckAddress {
    /// Nothing for `all_tools`.
    std::optional<QString> tool;
    /// Nothing for a limit.
    std::optional<RuleKind> kind;
    std::size_t index = 0;

    bool operator==(const CheckAddress&) const = default;
};

/// "/tools/NAME", or "/all_tools" for no tool.
QString pointerToChecks(const std::optional<QString>& tool);
QString pointerTo(const CheckAddress& address);
/// "/roles/TOOL/args.path"
QString pointerToRole(const QString& tool, const effects::RoleAssignment& role);
/// Nothing for a pointer to anything else, such as "/hide".
std::optional<CheckAddress> addressOf(const QString& pointer);

/// Null if the policy has none there.
const Rule* findRule(const Policy& policy, const CheckAddress& address);
const Limit* findLimit(const Policy& policy, const CheckAddress& address);

} // namespace toolsluice::policy
