#include "core/policy/learn/handover.h"

#include "core/json/json.h"
#include "core/policy/guardrails/entry_list.h"
#include "core/policy/learn/entries.h"
#include "core/policy/learn/similar_calls.h"
#include "core/policy/model/edit.h"
#include "core/tool/argument_schema.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool couldBeAffected(const Policy& policy, const Tool& tool, effects::Role role) {
    const ToolState state = settingOf(policy, tool.name).state;
    if (state == ToolState::Deny || state == ToolState::Hide) {
        return false;
    }
    const ArgumentSchema schema = readArgumentSchema(*tool.inputSchema);
    return schema.isCut || std::ranges::any_of(schema.arguments, [&](const Argument& argument) {
               return effects::roleAtCall(tool.name, argument.path, policy.rolesOf(tool.name)) == role;
           });
}

/// One `DELETE` is no reason to allow them all, so of SQL only `select` will do.
bool canAdmitAll(GuardrailKind kind, effects::Effects effects) {
    std::erase_if(effects, [kind](const effects::Effect& effect) { return !judges(kind, effect.kind); });
    return !effects.empty() && std::ranges::all_of(effects, [](const effects::Effect& effect) {
        if (!isLearnable(effect) || !effect.command) {
            return isLearnable(effect) && effect.sqlKind == detect::SqlKind::Select;
        }
        return effects::isPlainWrapper(*effect.command) || entryAllowing(effect).has_value();
    });
}

std::optional<QStringList> entriesListedBy(const Condition& condition) {
    QStringList entries;
    for (const Json& item : condition.op == Operator::CommandIn ? *condition.value : Json::array()) {
        entries << item.get<QString>().simplified() + " *";
        // To `command_in` a star is only a star.
        if (entries.last().count('*') > 1 ||
            !checkEntry(GuardrailKind::Commands, Answer::Allow, entries.last())) {
            return std::nullopt;
        }
    }
    return entries;
}

} // namespace

bool handOverToGuardrail(Policy& policy, RuleKind kind, Rule& rule, std::size_t index, const CallLine& call,
                         const std::vector<Tool>& tools) {
    const Condition condition = rule.conditions.at(index);
    const effects::ToolRoles& roles = policy.rolesOf(call.tool);
    const effects::Role role =
        effects::roleAtCall(call.tool, condition.path.segments, roles).value_or(effects::Role::None);
    const auto own = std::ranges::find(tools, call.tool, &Tool::name);
    if ((role != effects::Role::Command && role != effects::Role::Sql) || own == tools.end()) {
        return false;
    }
    const GuardrailKind taker = role == effects::Role::Sql ? GuardrailKind::Sql : GuardrailKind::Commands;
    Guardrail& guardrail = policy.guardrails[taker];
    const std::optional<QStringList> entries = entriesListedBy(condition);
    const auto isDisturbed = [&](const Tool& tool) {
        return tool.name != call.tool && couldBeAffected(policy, tool, role);
    };
    if (guardrail.otherwise != Answer::Allow || !guardrail.entries(Answer::Allow).isEmpty() || !entries ||
        std::ranges::any_of(tools, isDisturbed) || !canAdmitAll(taker, effectsOf(call, roles))) {
        return false;
    }
    guardrail.entries(Answer::Allow) = *entries;
    guardrail.otherwise = asksPerson(kind) ? Answer::Ask : Answer::Deny;
    guardrail.onDeny = guardrail.onDeny ? guardrail.onDeny : rule.onDeny;
    // A call that leaves the argument out has no effect for the guardrail to judge.
    const ArgumentSchema schema = readArgumentSchema(*own->inputSchema);
    const Argument* argument = schema.find(condition.path.segments);
    if (argument != nullptr && argument->isAlwaysRequired) {
        rule.conditions.erase(rule.conditions.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
        rule.conditions.at(index) = {condition.path, Operator::Exists, SharedJson(Json(true))};
    }
    return true;
}

std::vector<Condition> commandPartsLeftOut(const CallLine& call, const effects::ToolRoles& roles,
                                           const std::vector<Tool>& tools) {
    const auto own = std::ranges::find(tools, call.tool, &Tool::name);
    if (own == tools.end()) {
        return {};
    }
    const std::vector<KeyArgument> given = keyArgumentsOf(call, roles);
    std::vector<Condition> conditions;
    for (const Argument& argument : readArgumentSchema(*own->inputSchema).arguments) {
        const QStringList& path = argument.path;
        const auto isItsCommand = [&](const KeyArgument& each) {
            const QStringList& other = each.path.segments;
            return each.meaning == Meaning::Command && other.size() == path.size() &&
                   std::equal(other.begin(), other.end() - 1, path.begin());
        };
        if (!path.isEmpty() && isCommandPart(path.last()) && std::ranges::any_of(given, isItsCommand) &&
            std::ranges::find(given, ArgumentPath{path}, &KeyArgument::path) == given.end()) {
            conditions.push_back({{path}, Operator::Exists, SharedJson(Json(false))});
        }
    }
    return conditions;
}

} // namespace toolsluice::policy
