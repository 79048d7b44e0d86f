// The operators lt, lte, gt and gte.
#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

#include <algorithm>
#include <cmath>

namespace toolsluice::policy {

namespace {

bool isUpperBound(Operator op) {
    return op == Operator::Lt || op == Operator::Lte;
}

Result<ValueTest> compileBound(const Condition& condition) {
    return [op = condition.op, bound = condition.value](const Json& value, const effects::Environment&) {
        const std::partial_ordering order = compareNumbers(value, *bound);
        return clearly(std::is_eq(order) ? op == Operator::Lte || op == Operator::Gte
                                         : std::is_lt(order) == isUpperBound(op));
    };
}

bool isTighterBound(const Condition& narrow, const Condition& wide, Met /*met*/) {
    const std::partial_ordering order = compareNumbers(*narrow.value, *wide.value);
    const bool takesBound = wide.op == Operator::Lte || wide.op == Operator::Gte;
    return isUpperBound(narrow.op) == isUpperBound(wide.op) &&
           (std::is_eq(order) ? takesBound || narrow.op == wide.op
                              : std::is_lt(order) == isUpperBound(wide.op));
}

std::optional<Samples> samplesAround(const Json& bound) {
    const auto number = bound.get<double>();
    return Samples{{bound, Json(std::nextafter(number, HUGE_VAL)), Json(std::nextafter(number, -HUGE_VAL))}};
}

std::optional<Condition> boundAt(const Condition& condition, Operator op, const Json& value) {
    return value.is_number() ? std::optional(Condition{condition.path, op, SharedJson(value)}) : std::nullopt;
}

std::optional<Condition> widenBound(const Condition& condition, const Json& value) {
    return boundAt(condition, isUpperBound(condition.op) ? Operator::Lte : Operator::Gte, value);
}

std::optional<Condition> narrowBound(const Condition& condition, const Json& value) {
    return boundAt(condition, isUpperBound(condition.op) ? Operator::Lt : Operator::Gt, value);
}

std::optional<SharedJson> largestNumber(const Json& values) {
    const auto isNumber = [](const Json& value) { return value.is_number(); };
    if (values.empty() || !std::all_of(values.begin(), values.end(), isNumber)) {
        return std::nullopt;
    }
    return SharedJson(*std::max_element(values.begin(), values.end()));
}

OperatorSpec boundSpec(const QString& name, const QString& words, int menuPosition) {
    return {.name = name,
            .isExtension = false,
            .argument = ArgumentKind::Number,
            .operand = {OperandKind::Number, "number"},
            .phrase = {"is " + words, "must be " + words},
            .menuPosition = menuPosition,
            .compile = compileBound,
            .implies = isTighterBound,
            .samples = samplesAround,
            .widen = widenBound,
            .narrow = narrowBound};
}

} // namespace

OperatorSpec ltSpec() {
    return boundSpec("lt", "less than", 21);
}

OperatorSpec lteSpec() {
    OperatorSpec spec = boundSpec("lte", "at most", 20);
    spec.cover = largestNumber;
    spec.asDenial = [](const Condition& covering, const Json& /*values*/) {
        return Condition{covering.path, Operator::Gte, covering.value};
    };
    return spec;
}

OperatorSpec gtSpec() {
    return boundSpec("gt", "more than", 23);
}

OperatorSpec gteSpec() {
    return boundSpec("gte", "at least", 22);
}

} // namespace toolsluice::policy
