#include "core/policy/operators/operator.h"

namespace toolsluice::policy {

namespace {

Result<ValueTest> compileExists(const Condition& condition) {
    return [wanted = condition.value->get<bool>()](const Json& value, const effects::Environment&) {
        return clearly(value.is_null() != wanted);
    };
}

/// Null stands for an argument that is left out.
std::optional<Samples> samplesOfExists(const Json& operand) {
    return operand == Json(false) ? Samples{std::vector<Json>(1), true} : Samples();
}

} // namespace

OperatorSpec existsSpec() {
    return {.name = "exists",
            .isExtension = false,
            .argument = ArgumentKind::Presence,
            .operand = {OperandKind::Flag},
            .phrase = {"is given", "must be given"},
            .negatedPhrase = {"is left out", "must be left out"},
            .menuPosition = 60,
            .compile = compileExists,
            .samples = samplesOfExists,
            .refusesOnly = [](const Json& operand, const Json& /*values*/) { return operand == Json(true); }};
}

} // namespace toolsluice::policy
