#include "core/policy/format/portable_guardrails.h"

#include "core/json/json.h"

namespace toolsluice::policy {

namespace {

using effects::Role;

/// Whether some text in an argument with this role has an effect of that guardrail. A path can be a URL, a
/// URL can be a file, and text with no role can be either, or a search that names a repository.
bool someTextMeets(GuardrailKind kind, std::optional<Role> role) {
    if (role == Role::None || role == Role::Sql || role == Role::Branch || role == Role::Recipient ||
        role == Role::Patch) {
        // The name of a branch can lead out of its repository.
        return isMadeFor(kind, role) || (role == Role::Branch && kind == GuardrailKind::Repos);
    }
    switch (kind) {
    case GuardrailKind::Sql:
    case GuardrailKind::Recipients:
        return false;
    case GuardrailKind::Commands:
        return role == Role::Command;
    case GuardrailKind::Writes:
        return role != Role::Read && role != Role::Cwd;
    case GuardrailKind::Repos:
        return !role || role == Role::Command || role == Role::Repo;
    case GuardrailKind::Branches:
        return role == Role::Command || role == Role::Repo;
    default:
        return true;
    }
}

QString lastKeyOf(QStringList path) {
    path.removeAll(u"*");
    return path.value(path.size() - 1);
}

bool mayBeJudged(const Policy& policy, const QString& tool, const Argument& argument, bool hasParts) {
    const bool isContainer = argument.accepts(ValueType::Object) || argument.accepts(ValueType::Array);
    if (isContainer && !hasParts && argument.choices.empty()) {
        return true;
    }
    const std::optional<Role> role = effects::roleAtCall(tool, argument.path, policy.rolesOf(tool));
    const auto isWord = [](const SharedJson& choice) {
        return choice->is_primitive() && !compactJson(*choice).contains(':');
    };
    const bool isFreeText = argument.accepts(ValueType::String) &&
                            (argument.choices.empty() || !std::ranges::all_of(argument.choices, isWord));
    // With a role, a number has an effect too.
    const bool hasEffects = isFreeText || (role && argument.soleType() != ValueType::Boolean);
    const bool mayBePatch =
        effects::findAssignment(policy.rolesOf(tool), argument.path) == nullptr &&
        effects::ToolName(tool).mayTakePatch(effects::wordsOfName(lastKeyOf(argument.path)));
    return hasEffects && std::ranges::any_of(guardrailKinds, [&](GuardrailKind kind) {
               return policy.guardrails[kind].isActive() &&
                      (someTextMeets(kind, role) || (mayBePatch && someTextMeets(kind, Role::Patch)));
           });
}

} // namespace

QSet<QString> toolsBeyondGuardrails(const Policy& policy, const std::vector<KnownTool>& tools) {
    QSet<QString> beyond;
    QSet<QString> judged;
    for (const ReviewedTool& tool : reviewTools(policy, tools)) {
        const std::vector<Argument>& all = tool.schema.arguments;
        bool isJudged = tool.isOpen || tool.schema.isCut;
        for (std::size_t at = 0; at < all.size() && !isJudged; ++at) {
            const bool hasParts = at + 1 < all.size() && all[at + 1].path.size() > all[at].path.size();
            isJudged = mayBeJudged(policy, tool.name, all[at], hasParts);
        }
        // A server may list one name twice.
        (isJudged ? judged : beyond) << tool.name;
    }
    return beyond - judged;
}

QSet<QString> toolsBeyondFlows(const Policy& policy, const std::vector<KnownTool>& tools) {
    Policy onHosts{.roles = policy.roles};
    onHosts.guardrails[GuardrailKind::Hosts].otherwise = Answer::Deny;
    QSet<QString> beyond = toolsBeyondGuardrails(onHosts, tools);
    for (const KnownTool& tool : tools) {
        if (!tool.onlyReads) {
            beyond.remove(tool.name);
        }
    }
    return beyond;
}

} // namespace toolsluice::policy
