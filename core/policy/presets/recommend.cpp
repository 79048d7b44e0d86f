#include "core/policy/presets/recommend.h"

#include "core/json/json.h"
#include "core/policy/model/edit.h"

#include <QHash>

namespace toolsluice::policy {

namespace {

/// Usual is the entry of the recommended policy.
enum class Treatment { Usual, Ask, Deny, Hide };

struct PresetFacts {
    const char* name;
    const char* title;
    const char* summary;
    /// In the order of Category.
    std::array<Treatment, risk::categories.size()> treatments;
};

const PresetFacts& presetFacts(Preset preset) {
    constexpr auto usual = Treatment::Usual;
    constexpr auto ask = Treatment::Ask;
    constexpr auto deny = Treatment::Deny;
    constexpr auto hide = Treatment::Hide;
    static constexpr std::array<PresetFacts, presets.size()> facts{{
        {"recommended",
         "Recommended",
         "Allows reading and ordinary changes, denies secret files, and masks secrets in results. "
         "Asks before deleting, overwriting, "
         "paying, merging, publishing, deploying or changing access, and before SQL that does more than "
         "read. Outside a sandbox, it also asks before code and before commands that do more than read.",
         {usual, usual, usual, usual, usual, usual}},
        {"strict",
         "Strict",
         "As Recommended, but hides Destructive tools and denies Financial ones.",
         {usual, usual, usual, hide, deny, usual}},
        {"read-only",
         "Read-only",
         "Allows Read tools, but not on secret files, and denies everything else.",
         {usual, deny, deny, deny, deny, deny}},
        {"ask-before-changes",
         "Ask before changes",
         "Allows Read tools, but not on secret files, and holds every other call for your approval.",
         {usual, ask, ask, ask, ask, ask}},
    }};
    return facts.at(static_cast<std::size_t>(preset));
}

Treatment treatmentOf(Preset preset, risk::Category category) {
    return presetFacts(preset).treatments.at(static_cast<std::size_t>(category));
}

double callsPerMinute(const BadgedTool& tool) {
    const Traits& traits = tool.traits;
    if (tool.category == risk::Category::Write || tool.category == risk::Category::Execute) {
        if (traits.actsOnScreen) {
            return 120;
        }
        if (!traits.isSandboxed &&
            (traits.takes(effects::Role::Command) || traits.takes(effects::Role::Sql))) {
            return 60;
        }
    }
    switch (risk::severityOf(tool.category)) {
    case risk::Severity::Low:
        return 60;
    case risk::Severity::Medium:
        return 30;
    default:
        return 10;
    }
}

QString reasonFor(Concern concern) {
    constexpr std::array<const char*, allConcerns.size()> reasons{
        "it runs free-form code",           "it merges changes",        "it publishes",          "it deploys",
        "it changes credentials or access", "it deletes or overwrites", "nothing is known of it"};
    return reasons.at(static_cast<std::size_t>(concern));
}

/// Nothing if only an option of the tool, or nothing at all, calls for a question.
std::optional<QString> reasonOfWholeTool(const BadgedTool& tool) {
    switch (tool.category) {
    case risk::Category::Destructive:
        return reasonFor(Concern::Destroy);
    case risk::Category::Financial:
        return "it moves money";
    case risk::Category::Other:
        return reasonFor(Concern::Unknown);
    default:
        return tool.traits.concern ? std::optional(reasonFor(*tool.traits.concern)) : std::nullopt;
    }
}

bool asksAlways(const BadgedTool& tool) {
    return reasonOfWholeTool(tool) && !tool.traits.harmless && tool.traits.invitees.isEmpty();
}

Rule ruleOn(const QStringList& path, Operator op, const Json& value) {
    return {.conditions = {{.path = {path}, .op = op, .value = SharedJson(value)}}};
}

QString denialMessage(risk::Category category) {
    return QString("This tool is classed as %1, and the policy denies it. Ask the user to do this "
                   "themselves, or to "
                   "allow the tool in Toolsluice.")
        .arg(nameOf(category));
}

ToolEntry treatedEntry(const BadgedTool& tool, Treatment treatment) {
    ToolEntry entry{.name = tool.name};
    if (treatment == Treatment::Usual) {
        if (tool.isBuiltIn) {
            return entry;
        }
        entry.checks = recommendedQuestions(tool);
        if (!asksAlways(tool) && tool.category != risk::Category::Read) {
            entry.checks.limits.push_back(recommendedLimit(tool));
        }
    } else if (treatment == Treatment::Ask) {
        entry.checks = plainChecks(ToolState::Ask);
    } else {
        entry.checks = plainChecks(ToolState::Deny, denialMessage(tool.category));
    }
    return entry;
}

/// A server may list one name twice; the riskier definition then stands for both.
std::vector<BadgedTool> uniqueTools(const std::vector<BadgedTool>& tools) {
    const auto caution = [](const BadgedTool& tool) {
        return std::tuple(asksAlways(tool), reasonToAsk(tool).has_value(), risk::severityOf(tool.category));
    };
    std::vector<BadgedTool> unique;
    QHash<QString, std::size_t> places;
    for (const BadgedTool& tool : tools) {
        const std::size_t place = places.value(tool.name, unique.size());
        if (place == unique.size()) {
            places.insert(tool.name, place);
            unique.push_back(tool);
        } else if (caution(tool) > caution(unique[place])) {
            unique[place] = tool;
        }
    }
    // In a policy, "*" is not a tool's name. Left out, such a tool is denied by default.
    std::erase_if(unique, [](const BadgedTool& tool) { return tool.name == "*"; });
    return unique;
}

bool areBuiltIn(const std::vector<BadgedTool>& tools) {
    return std::ranges::any_of(tools, &BadgedTool::isBuiltIn);
}

} // namespace

Limit recommendedLimit(const BadgedTool& tool) {
    return rateLimit(tool.name, {.max = callsPerMinute(tool)});
}

std::optional<QString> reasonToAsk(const BadgedTool& tool) {
    const std::vector<RiskyOption>& options = tool.traits.riskyOptions;
    if (tool.isBuiltIn) {
        return std::nullopt;
    }
    const std::optional<QString> reason = reasonOfWholeTool(tool);
    return reason || options.empty() ? reason : reasonFor(options.front().concern);
}

RuleSet recommendedQuestions(const BadgedTool& tool) {
    if (asksAlways(tool)) {
        return plainChecks(ToolState::Ask);
    }
    RuleSet checks;
    if (const std::optional<Choices>& harmless = tool.traits.harmless; harmless && reasonOfWholeTool(tool)) {
        checks.rules(RuleKind::AskUnless)
            .push_back(ruleOn({harmless->argument}, Operator::In, harmless->values));
    }
    for (const QString& invitee : tool.traits.invitees) {
        checks.rules(RuleKind::AskUnless).push_back(ruleOn({invitee}, Operator::Trusted, true));
    }
    for (const RiskyOption& option : tool.traits.riskyOptions) {
        const Json operand = option.op == Operator::Regex ? Json(option.pattern) : Json(true);
        checks.rules(RuleKind::AskIf).push_back(ruleOn(option.path, option.op, operand));
    }
    return checks;
}

ToolEntry recommendedEntry(const BadgedTool& tool) {
    return treatedEntry(tool, treatmentOf(Preset::Recommended, tool.category));
}

Policy recommendedPolicy(const std::vector<BadgedTool>& tools) {
    return presetPolicy(Preset::Recommended, tools);
}

QString nameOf(Preset preset) {
    return presetFacts(preset).name;
}

QString titleOf(Preset preset) {
    return presetFacts(preset).title;
}

QString summaryOf(Preset preset, const std::vector<BadgedTool>& tools) {
    if (preset == Preset::Recommended && areBuiltIn(tools)) {
        return "Denies secret files, and asks before dangerous commands and changes to start-up files. All "
               "else "
               "is left to the client's own permission prompts.";
    }
    return presetFacts(preset).summary;
}

std::optional<Preset> parsePreset(QStringView name) {
    const QString typed = name.trimmed().toString().toLower().replace(' ', '-').replace('_', '-');
    for (const Preset preset : presets) {
        if (typed == nameOf(preset)) {
            return preset;
        }
    }
    return std::nullopt;
}

Policy presetPolicy(Preset preset, const std::vector<BadgedTool>& tools) {
    Policy made{.results = recommendedResults()};
    if (areBuiltIn(tools)) {
        // A client's update may bring new tools, and a hook sees no results.
        made = {.unlisted = treatmentOf(preset, risk::Category::Other) == Treatment::Usual
                                ? Permission::Allow
                                : Permission::Deny};
    }
    const std::vector<BadgedTool> unique = uniqueTools(tools);
    for (const Protection protection : allProtections) {
        addProtection(made, protection, unique);
    }
    for (const BadgedTool& tool : unique) {
        const Treatment treatment = treatmentOf(preset, tool.category);
        if (treatment == Treatment::Hide) {
            made.hide.append(tool.name);
        } else {
            made.tools.push_back(treatedEntry(tool, treatment));
        }
    }
    return made;
}

Policy onlyThisToolPolicy(const BadgedTool& tool) {
    Policy made;
    for (const BadgedTool& only : uniqueTools({tool})) {
        made.tools.push_back({only.name, {.limits = {recommendedLimit(only)}}});
        addRoles(made, only.name, only.roles);
    }
    return made;
}

} // namespace toolsluice::policy
