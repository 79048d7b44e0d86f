#pragma once

#include "core/policy/presets/protections.h"

namespace toolsluice::policy {

/// 60 calls a minute at Low severity, 30 at Medium, and 10 above. Actions on a screen get 120, and the
/// commands and SQL that guardrails judge get 60.
Limit recommendedLimit(const BadgedTool& tool);

/// Why the recommended policy asks before some or all calls of the tool, such as "it merges changes".
std::optional<QString> reasonToAsk(const BadgedTool& tool);

/// The rules that ask before those calls.
RuleSet recommendedQuestions(const BadgedTool& tool);

/// The tool's questions, and unless it is Read, a rate limit on the calls that pass those.
ToolEntry recommendedEntry(const BadgedTool& tool);

/// Denies by default, and has the recommended entry for each tool and the protections that they call for.
/// For a client's built-in tools it allows by default, and has only the protections.
Policy recommendedPolicy(const std::vector<BadgedTool>& tools);

enum class Preset { Recommended, Strict, ReadOnly, AskBeforeChanges };

inline constexpr std::array presets{Preset::Recommended, Preset::Strict, Preset::ReadOnly,
                                    Preset::AskBeforeChanges};

/// "read-only", as typed after --preset.
QString nameOf(Preset preset);
/// "Read-only", for a menu.
QString titleOf(Preset preset);
/// One sentence on what it allows.
QString summaryOf(Preset preset, const std::vector<BadgedTool>& tools = {});
/// Takes the name or the title, in any letter case.
std::optional<Preset> parsePreset(QStringView name);

/// None lets through a call that the recommended policy stops.
Policy presetPolicy(Preset preset, const std::vector<BadgedTool>& tools);

/// "Only this tool, rate-limited": every other tool is denied.
Policy onlyThisToolPolicy(const BadgedTool& tool);

} // namespace toolsluice::policy
