#include "gui/rules/comparisons.h"

#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"

#include <QCoreApplication>

namespace toolsluice::gui {

using policy::Operator;

Operand operandOf(Operator op) {
    switch (op) {
    case Operator::Exists:
    case Operator::HasSecret:
        return Operand::Flag;
    case Operator::In:
    case Operator::NotIn:
        return Operand::Values;
    case Operator::Lt:
    case Operator::Lte:
    case Operator::Gt:
    case Operator::Gte:
        return Operand::Number;
    case Operator::Regex:
        return Operand::Pattern;
    case Operator::PathWithin:
        return Operand::Folders;
    case Operator::HostIn:
        return Operand::Hosts;
    case Operator::CommandIn:
        return Operand::Commands;
    case Operator::Eq:
    case Operator::Neq:
    case Operator::Contains:
        break;
    }
    return Operand::Value;
}

QString Comparison::words() const {
    if (op == Operator::Exists) {
        return flag ? QCoreApplication::translate("Comparison", "is given")
                    : QCoreApplication::translate("Comparison", "is left out");
    }
    if (op == Operator::HasSecret) {
        return flag ? QCoreApplication::translate("Comparison", "holds a secret")
                    : QCoreApplication::translate("Comparison", "holds no secret");
    }
    return policy::describe(op);
}

Comparison comparisonOf(const policy::Condition& condition) {
    return {condition.op, operandOf(condition.op) != Operand::Flag || *condition.value != Json(false)};
}

Argument argumentAt(const ArgumentSchema& schema, const policy::ArgumentPath& path) {
    if (path.segments.endsWith("**")) {
        return {.path = path.segments, .types = {ValueType::String}};
    }
    const Argument* known = schema.find(path.segments);
    return known ? *known : Argument{.path = path.segments};
}

std::vector<Comparison> comparisonsFor(const Argument& argument) {
    const auto canBe = [&](ValueType type) { return argument.types.empty() || argument.accepts(type); };
    const bool isText = canBe(ValueType::String);
    const bool isNumber = canBe(ValueType::Number) || canBe(ValueType::Integer);
    const bool isFreeText = isText && argument.choices.empty();

    std::vector<Comparison> all;
    const auto offer = [&all](bool fits, std::initializer_list<Comparison> comparisons) {
        if (fits) {
            all.insert(all.end(), comparisons);
        }
    };
    offer(true, {{Operator::Eq}, {Operator::Neq}});
    offer(argument.soleType() != ValueType::Boolean, {{Operator::In}, {Operator::NotIn}});
    offer(isNumber, {{Operator::Lte}, {Operator::Lt}, {Operator::Gte}, {Operator::Gt}});
    offer(isText || canBe(ValueType::Array), {{Operator::Contains}});
    offer(isText, {{Operator::Regex}});
    offer(isFreeText, {{Operator::PathWithin}, {Operator::HostIn}, {Operator::CommandIn}});
    offer(isFreeText, {{Operator::HasSecret, true}, {Operator::HasSecret, false}});
    offer(true, {{Operator::Exists, true}, {Operator::Exists, false}});
    return all;
}

std::vector<SharedJson> choicesFor(const Argument& argument) {
    if (argument.choices.empty() && argument.soleType() == ValueType::Boolean) {
        return {SharedJson(Json(true)), SharedJson(Json(false))};
    }
    return argument.choices;
}

policy::Condition startCondition(const Argument& argument, Comparison comparison) {
    policy::Condition condition{.path = {argument.path}, .op = comparison.op, .value = SharedJson(Json(""))};
    switch (operandOf(comparison.op)) {
    case Operand::Flag:
        condition.value = SharedJson(Json(comparison.flag));
        break;
    case Operand::Value:
        if (const auto choices = choicesFor(argument); !choices.empty()) {
            condition.value = choices.front();
        }
        break;
    case Operand::Values:
    case Operand::Folders:
    case Operand::Hosts:
    case Operand::Commands:
        condition.value = SharedJson(Json::array());
        break;
    case Operand::Number:
    case Operand::Pattern:
        break;
    }
    return condition;
}

policy::Condition startCondition(const ArgumentSchema& schema) {
    for (const Argument& argument : schema.arguments) {
        if (isAddressable(argument)) {
            return startCondition(argument, {Operator::Exists});
        }
    }
    return startCondition({.path = {"**"}}, {Operator::HasSecret, false});
}

bool isAddressable(const Argument& argument) {
    const policy::ArgumentPath path{argument.path};
    const Result<policy::ArgumentPath> reread = policy::parsePath(policy::formatPath(path));
    return reread && *reread == path;
}

} // namespace toolsluice::gui
