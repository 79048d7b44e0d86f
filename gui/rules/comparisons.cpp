#include "gui/rules/comparisons.h"

#include "core/policy/model/names.h"

namespace toolsluice::gui {

using policy::OperandKind;
using policy::Operator;

namespace {

bool suitsArgument(const policy::OperatorSpec& spec, const Argument& argument) {
    const auto canBe = [&](ValueType type) { return argument.types.empty() || argument.accepts(type); };
    switch (spec.argument) {
    case policy::ArgumentKind::Number:
        return canBe(ValueType::Number) || canBe(ValueType::Integer);
    case policy::ArgumentKind::TextOrArray:
        return canBe(ValueType::String) || canBe(ValueType::Array);
    case policy::ArgumentKind::Text:
        return canBe(ValueType::String);
    case policy::ArgumentKind::FreeText:
        return canBe(ValueType::String) && argument.choices.empty();
    case policy::ArgumentKind::Any:
    case policy::ArgumentKind::Presence:
        break;
    }
    return !spec.operand.isList() || argument.soleType() != ValueType::Boolean;
}

} // namespace

QString Comparison::words() const {
    return (flag ? policy::specOf(op).phrase : policy::specOf(op).negatedPhrase).statement;
}

Comparison comparisonOf(const policy::Condition& condition) {
    return {condition.op, policy::specOf(condition.op).operand.kind != OperandKind::Flag ||
                              *condition.value != Json(false)};
}

Argument argumentAt(const ArgumentSchema& schema, const policy::ArgumentPath& path) {
    if (path.segments.endsWith("**")) {
        return {.path = path.segments, .types = {ValueType::String}};
    }
    const Argument* known = schema.find(path.segments);
    return known ? *known : Argument{.path = path.segments};
}

std::vector<Comparison> comparisonsFor(const Argument& argument) {
    std::vector<Comparison> all;
    for (const Operator op : policy::allOperators) {
        if (suitsArgument(policy::specOf(op), argument)) {
            all.push_back({op, true});
            if (policy::specOf(op).operand.kind == OperandKind::Flag) {
                all.push_back({op, false});
            }
        }
    }
    std::ranges::stable_sort(all, {}, [](Comparison each) { return policy::specOf(each.op).menuPosition; });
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
    const policy::OperandSpec& operand = policy::specOf(comparison.op).operand;
    if (operand.kind == OperandKind::Flag) {
        condition.value = SharedJson(Json(comparison.flag));
    } else if (operand.isList()) {
        condition.value = SharedJson(Json::array());
    } else if (const auto choices = choicesFor(argument);
               operand.kind == OperandKind::Value && !choices.empty()) {
        condition.value = choices.front();
    }
    return condition;
}

policy::Condition startCondition(const ArgumentSchema& schema) {
    for (const Argument& argument : schema.arguments) {
        if (policy::isAddressable({argument.path})) {
            return startCondition(argument, {Operator::Exists});
        }
    }
    return startCondition({.path = {"**"}}, {Operator::HasSecret, false});
}

} // namespace toolsluice::gui
