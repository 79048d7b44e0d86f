#include "core/policy/model/values.h"
#include "core/policy/operators/operator.h"

namespace toolsluice::policy {

namespace {

Outcome testContains(const Json& value, const Json& operand) {
    if (value.is_string() && operand.is_string()) {
        return clearly(value.get_ref<const std::string&>().find(operand.get_ref<const std::string&>()) !=
                       std::string::npos);
    }
    if (!value.is_array()) {
        return unclear(operand.is_string() ? "must be a string or an array" : "must be an array");
    }
    const Truth truth = membership(operand, value);
    return truth == Truth::Unclear ? unclear("must be an array in which an item is " + typeName(operand))
                                   : Outcome{truth, {}};
}

Result<ValueTest> compileContains(const Condition& condition) {
    return [operand = condition.value](const Json& value, const effects::Environment&) {
        return testContains(value, *operand);
    };
}

} // namespace

OperatorSpec containsSpec() {
    return {
        .name = "contains",
        .isExtension = false,
        .argument = ArgumentKind::TextOrArray,
        .operand = {OperandKind::Value, "value"},
        .phrase = {"contains", "must contain"},
        .menuPosition = 30,
        .listing = Listing::Matches,
        .compile = compileContains,
        .shapes = [](const Json& value) { return shapesOfTexts(value, Shapes::openEnd, Shapes::openEnd); }};
}

} // namespace toolsluice::policy
