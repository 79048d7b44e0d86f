#pragma once

#include "core/policy/model/policy.h"
#include "core/risk/classify.h"
#include "core/tool/tool.h"

namespace toolsluice::policy {

/// A tool's name with its badge: the classifier's, or one that the user chose.
struct BadgedTool {
    QString name;
    risk::Category category = risk::Category::Other;
    /// What its definition shows, for the `roles` of a new policy.
    effects::ToolRoles roles;

    bool operator==(const BadgedTool&) const = default;
};

/// Classifies each tool, keeping their order.
std::vector<BadgedTool> badgeTools(const std::vector<Tool>& tools,
                                   const risk::BadgeOverrides& overrides = {});

/// 60 calls a minute at Low severity, 30 at Medium, and 10 above.
Limit recommendedLimit(const BadgedTool& tool);

/// Read is allowed; Write, Execute and Other are rate-limited; Destructive and Financial need approval.
ToolEntry recommendedEntry(const BadgedTool& tool);

/// Denies by default and has the recommended entry for each tool.
Policy recommendedPolicy(const std::vector<BadgedTool>& tools);

enum class Preset { Recommended, Strict, ReadOnly, AskBeforeChanges };

inline constexpr std::array presets{Preset::Recommended, Preset::Strict, Preset::ReadOnly,
                                    Preset::AskBeforeChanges};

/// "read-only", as typed after --preset.
QString nameOf(Preset preset);
/// "Read-only", for a menu.
QString titleOf(Preset preset);
/// One sentence on what it allows.
QString summaryOf(Preset preset);
/// Takes the name or the title, in any letter case.
std::optional<Preset> parsePreset(QStringView name);

Policy presetPolicy(Preset preset, const std::vector<BadgedTool>& tools);

/// "Only this tool, rate-limited": every other tool is denied.
Policy onlyThisToolPolicy(const BadgedTool& tool);

/// A machine.json that suits most people. It denies secret files, and asks before a change to a start-up
/// file, a dangerous command, and SQL other than select. It allows all else, which each server's policy
/// decides.
Policy recommendedMachinePolicy();

} // namespace toolsluice::policy
