#include "gui/state/held_call_facts.h"

#include "core/effects/built_in_tools.h"
#include "core/json/json.h"
#include "core/policy/eval/call_line.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/policies/layer_files.h"

#include <QDir>

namespace toolsluice::gui {

namespace {

/// The gateway knows where a relative path leads, and so names it in full.
bool isDecidingEffect(const effects::Effect& effect, const effects::EffectSummary& deciding,
                      const QString& argument) {
    const QString path = QDir::cleanPath(effect.text);
    const QString tail = '/' + path.sliced(path.startsWith(u"~/") ? 2 : 0);
    return effect.kind == deciding.kind &&
           (effect.text == deciding.text ||
            (effect.isFile() && effect.argument == argument && deciding.text.endsWith(tail)));
}

/// Only the gateway knows where a path leads, so a file is not judged here.
bool asksByItself(const effects::Effect& effect, const policy::Layers& layers) {
    return !effect.isFile() && std::ranges::any_of(layers.all(), [&](const policy::Layer& layer) {
        return layer.policy.evaluateEffects({effect}, {}).verdict == policy::Verdict::Ask;
    });
}

std::optional<effects::EffectSummary> mainEffectOf(const effects::Effects& all) {
    using effects::EffectKind;
    for (const EffectKind kind :
         {EffectKind::Command, EffectKind::Sql, EffectKind::Recipient, EffectKind::Write, EffectKind::Branch,
          EffectKind::Host, EffectKind::Read, EffectKind::Repo}) {
        const auto isOfKind = [kind](const effects::Effect& each) {
            return each.kind == kind && !each.isPossible && !each.text.isEmpty();
        };
        if (const auto first = std::ranges::find_if(all, isOfKind); first != all.end()) {
            return effects::EffectSummary{kind, first->text};
        }
    }
    return std::nullopt;
}

/// Whether the arguments and their marks already say all that the effects would.
bool onlyNamesDestinations(const effects::Effects& all, const link::FlowQuestion& flow) {
    return !flow.destinations.empty() && std::ranges::all_of(all, [&](const effects::Effect& each) {
        return !each.isUnclear() &&
               (each.kind == effects::EffectKind::Recipient ||
                std::ranges::count(flow.destinations, each.text, &effects::Destination::text) > 0);
    });
}

/// The roles of a client's own tool, which hold wherever no policy assigns one.
effects::ToolRoles knownRolesOf(const store::Home& home, const link::HeldCall& call) {
    const std::optional<QString> client = store::clientOfBuiltInServer(home, call.server);
    const effects::BuiltInTool* known = client ? effects::BuiltInTools::of(*client).find(call.tool) : nullptr;
    return known != nullptr ? known->roles : effects::ToolRoles();
}

} // namespace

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
    effects::ToolRoles roles = knownRolesOf(home, call);
    for (const policy::Layer& layer : layers.all()) {
        std::ranges::copy(layer.policy.policy().rolesOf(call.tool), std::back_inserter(roles));
    }
    const policy::CallLine line{.tool = call.tool,
                                .arguments = SharedJson(parseJson(call.arguments).value_or(Json::object())),
                                .isResourceRead = !call.isToolCall};
    const effects::Effects all = policy::effectsOf(line, roles);
    facts.effects = policy::describeEffects(all);
    facts.main = call.effect ? call.effect : mainEffectOf(all);
    // What flows ask about is marked by its destinations.
    if (call.effect && !policy::isRuleOfFlows(call.rule)) {
        effects::Effects asking = all;
        std::erase_if(asking, [&](const effects::Effect& each) {
            return !isDecidingEffect(each, *call.effect, call.argument) && !asksByItself(each, layers);
        });
        facts.asking = policy::describeEffects(asking);
        // A word that only may be a file, or a link's target, is not among the lines.
        if (facts.asking.isEmpty()) {
            facts.asking << policy::describe(*call.effect);
            facts.effects.prepend(facts.asking.first());
        }
    }
    if (call.flow && facts.asking.isEmpty() && onlyNamesDestinations(all, *call.flow)) {
        facts.effects.clear();
    }
    return facts;
}

} // namespace toolsluice::gui
