#include "gui/state/held_call_facts.h"

#include "core/json/json.h"
#include "core/policy/eval/call_line.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/store/policies/layer_files.h"

namespace toolsluice::gui {

HeldCallFacts readHeldCallFacts(const store::Home& home, const link::HeldCall& call) {
    const policy::CompiledPolicy own =
        store::loadCompiledPolicy(call.policyPath).value_or(policy::CompiledPolicy());
    const policy::Layers layers =
        store::layersAround(home, call.policyPath, own).value_or(policy::Layers(own));
    HeldCallFacts facts{.rule = call.reason};
    if (const std::optional<policy::RuleName> name = policy::parseRuleName(call.rule)) {
        facts.layer = policy::describeLayer(*name);
    }
    // For a guardrail, the reason is the agent's message, which repeats the effect.
    if (const std::optional<policy::LayerRule> rule = layers.findRule(call.rule); rule && call.effect) {
        facts.rule =
            policy::describePointer(rule->layer->policy.policy(), rule->pointer).value_or(call.reason);
    }
    effects::ToolRoles roles;
    for (const policy::Layer& layer : layers.all()) {
        std::ranges::copy(layer.policy.policy().rolesOf(call.tool), std::back_inserter(roles));
    }
    const policy::CallLine line{.tool = call.tool,
                                .arguments = SharedJson(parseJson(call.arguments).value_or(Json::object())),
                                .isResourceRead = !call.isToolCall};
    facts.effects = policy::describeEffects(policy::effectsOf(line, roles));
    return facts;
}

} // namespace toolsluice::gui
