#include "core/policy/lint/known_server.h"

#include "core/effects/values.h"
#include "core/json/json.h"
#include "core/policy/model/edit.h"

namespace toolsluice::policy {

namespace {

bool takesFreeText(const Argument& argument, const Argument* next) {
    const bool hasParts = next != nullptr && next->path.size() > argument.path.size();
    return argument.choices.empty() &&
           (hasParts ? !argument.types.empty() && argument.accepts(ValueType::String)
                     : argument.accepts(ValueType::String) || argument.accepts(ValueType::Array));
}

std::vector<TextArgument> textArgumentsOf(const KnownTool& tool, const ArgumentSchema& schema,
                                          const effects::ToolRoles& assigned) {
    std::vector<TextArgument> texts;
    const std::vector<Argument>& all = schema.arguments;
    for (std::size_t at = 0; at < all.size(); ++at) {
        const QStringList& path = all[at].path;
        if (takesFreeText(all[at], at + 1 < all.size() ? &all[at + 1] : nullptr)) {
            const bool isAssigned = effects::findAssignment(assigned, path) != nullptr;
            texts.push_back({path, effects::roleAtCall(tool.name, path, assigned),
                             effects::roleAtCall(tool.name, path, isAssigned ? assigned : tool.roles)});
        }
    }
    return texts;
}

} // namespace

bool isMadeFor(GuardrailKind kind, std::optional<effects::Role> role) {
    const auto effect = effects::kindOfEffects(role.value_or(effects::Role::None));
    return effect ? judges(kind, *effect) : role == effects::Role::Owner && kind == GuardrailKind::Repos;
}

std::vector<ReviewedTool> reviewTools(const Policy& policy, const std::vector<KnownTool>& tools) {
    QStringList names;
    std::ranges::transform(tools, std::back_inserter(names), &KnownTool::name);
    const std::vector<ToolSetting> settings = settingsOf(policy, names);
    std::vector<ReviewedTool> reviewed;
    reviewed.reserve(tools.size());
    for (std::size_t at = 0; at < tools.size(); ++at) {
        const KnownTool& tool = tools[at];
        const ToolState state = settings[at].state;
        ReviewedTool each{.name = tool.name,
                          .schema = readArgumentSchema(*tool.inputSchema),
                          .isCallable = state != ToolState::Hide && state != ToolState::Deny,
                          .alwaysAsks = state == ToolState::Ask,
                          .checks = settings[at].checks};
        each.isOpen = each.schema.arguments.empty() && findMember(*tool.inputSchema, "properties") == nullptr;
        each.texts = textArgumentsOf(tool, each.schema, policy.rolesOf(tool.name));
        reviewed.push_back(std::move(each));
    }
    return reviewed;
}

QString someNames(const QStringList& names) {
    constexpr qsizetype maxNamed = 5;
    return names.mid(0, maxNamed).join(", ") +
           (names.size() > maxNamed ? QString(" and %1 more").arg(names.size() - maxNamed) : QString());
}

} // namespace toolsluice::policy
