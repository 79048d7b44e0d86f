#include "core/detect/secrets.h"
#include "core/policy/operators/operator.h"

namespace toolsluice::policy {

namespace {

Result<ValueTest> compileHasSecret(const Condition& condition) {
    return [wanted = condition.value->get<bool>()](const Json& value, const effects::Environment&) {
        return clearly(detect::holdsSecret(value.get_ref<const std::string&>()) == wanted);
    };
}

} // namespace

OperatorSpec hasSecretSpec() {
    return {.name = "has_secret",
            .argument = ArgumentKind::FreeText,
            .operand = {OperandKind::Flag},
            .phrase = {"holds a secret", "must hold a secret"},
            .negatedPhrase = {"holds no secret", "must hold no secret"},
            .menuPosition = 50,
            .searchesKeys = true,
            .compile = compileHasSecret};
}

} // namespace toolsluice::policy
