#include "core/policy/eval/layers.h"

#include "core/effects/call_reader.h"
#include "core/policy/guardrails/trusted_list.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

/// An unknown answer may be a denial, so it comes before a question.
int strictnessOf(Verdict verdict) {
    constexpr std::array order{Verdict::Allow, Verdict::Ask, Verdict::Unknown, Verdict::Deny};
    return static_cast<int>(std::ranges::find(order, verdict) - order.begin());
}

void addCharges(std::vector<Charge>& charges, const std::vector<Charge>& more) {
    for (const Charge& charge : more) {
        const auto same = std::ranges::find(charges, charge.key, &Charge::key);
        if (same == charges.end()) {
            charges.push_back(charge);
        } else {
            same->cost = std::max(same->cost, charge.cost);
        }
    }
}

} // namespace

Layers::Layers(CompiledPolicy own, std::vector<Layer> others) : m_layers(std::move(others)) {
    m_layers.push_back({.policy = std::move(own)});
}

Layers Layers::onlyManaged() const {
    static const CompiledPolicy allowsAll(Policy{.unlisted = Permission::Allow});
    std::vector<Layer> managed = m_layers;
    std::erase_if(managed, [](const Layer& layer) { return layer.kind != LayerKind::Managed; });
    if (managed.empty()) {
        return Layers(allowsAll);
    }
    const auto rolesOnly = [](const Layer& layer) {
        return CompiledPolicy({.unlisted = Permission::Allow, .roles = layer.policy.policy().roles});
    };
    for (const Layer& layer : m_layers) {
        if (layer.kind == LayerKind::Shared) {
            managed.push_back({layer.kind, layer.prefix, layer.path, rolesOnly(layer)});
        }
    }
    return Layers(rolesOnly(m_layers.back()), std::move(managed));
}

std::optional<LayerRule> Layers::findRule(const QString& name) const {
    for (const Layer& layer : m_layers) {
        if (name.startsWith(layer.prefix + '/')) {
            return LayerRule{&layer, name.sliced(layer.prefix.size())};
        }
    }
    return std::nullopt;
}

bool Layers::isHidden(const QString& tool) const {
    return std::ranges::any_of(m_layers, [&](const Layer& layer) { return layer.policy.isHidden(tool); });
}

bool Layers::hidesAnyTool() const {
    return std::ranges::any_of(m_layers, &CompiledPolicy::hidesAnyTool, &Layer::policy);
}

bool Layers::allowsResources() const {
    return std::ranges::all_of(m_layers, &CompiledPolicy::allowsResources, &Layer::policy);
}

bool Layers::allowsPrompts() const {
    return std::ranges::all_of(m_layers, &CompiledPolicy::allowsPrompts, &Layer::policy);
}

/// The server's roles replace a layer's own, except that they only add to the organisation's. Those of a
/// shared file only add to any other layer's, so that extending a file never loosens.
std::vector<effects::ToolRoles> Layers::readingsFor(const Layer& layer, const QString& tool) const {
    const effects::ToolRoles& server = own().rolesOf(tool);
    const effects::ToolRoles its =
        layer.kind == LayerKind::Own ? effects::ToolRoles() : layer.policy.policy().rolesOf(tool);
    std::vector<effects::ToolRoles> readings{effects::joinedRoles(its, server)};
    if (layer.kind == LayerKind::Managed && !server.empty()) {
        readings.push_back(its);
    }
    for (const Layer& other : m_layers) {
        const effects::ToolRoles& shared = other.policy.policy().rolesOf(tool);
        if (other.kind == LayerKind::Shared && &other != &layer && !shared.empty()) {
            readings.push_back(effects::joinedRoles(shared, readings.front()));
        }
    }
    return readings;
}

Decision Layers::evaluate(const QString& tool, const Json* arguments,
                          const EvaluationContext& context) const {
    return strictest(context, [&](const Layer& layer, EvaluationContext& inLayer) {
        const auto readings =
            layer.policy.hasGuardrails() ? readingsFor(layer, tool) : std::vector<effects::ToolRoles>();
        const bool isRead =
            context.effects != nullptr && readings.size() == 1 && readings.front() == own().rolesOf(tool);
        effects::Effects all;
        for (auto roles = readings.begin(); roles != readings.end() && !isRead; ++roles) {
            std::ranges::move(
                effects::readEffects(tool, arguments, *roles, context.environment, context.redacted),
                std::back_inserter(all));
        }
        inLayer.environment.isTrustedRecipient = [this, &layer](const QString& recipient) {
            return std::ranges::any_of(m_layers, [&](const Layer& other) {
                return layer.takesWordOf(other) && other.policy.trustedDestinations().covers(
                                                       {effects::DestinationKind::Recipient, recipient});
            });
        };
        inLayer.effects = isRead ? context.effects : &all;
        return layer.policy.evaluate(tool, arguments, inLayer);
    });
}

Decision Layers::evaluateFetch(Fetch fetch, const Json& parameters, const EvaluationContext& context) const {
    return strictest(context, [&](const Layer& layer, const EvaluationContext& inLayer) {
        return layer.policy.evaluateFetch(fetch, parameters, inLayer);
    });
}

Decision Layers::evaluateEffects(const effects::Effects& effects, const EvaluationContext& context) const {
    return strictest(context, [&](const Layer& layer, const EvaluationContext& inLayer) {
        return layer.policy.evaluateEffects(effects, inLayer);
    });
}

Decision Layers::strictest(const EvaluationContext& context, const Judge& judge) const {
    Decision standing{.verdict = Verdict::Allow};
    EvaluationContext inLayer = context;
    for (auto layer = m_layers.begin(); layer != m_layers.end() && standing.verdict != Verdict::Deny;
         ++layer) {
        inLayer.layerPrefix = layer->prefix;
        inLayer.skipsRoutineQuestions = context.skipsRoutineQuestions && layer->kind != LayerKind::Managed;
        Decision decision = judge(*layer, inLayer);
        if (strictnessOf(decision.verdict) > strictnessOf(standing.verdict)) {
            standing = std::move(decision);
        } else if (standing.verdict == Verdict::Allow) {
            addCharges(standing.charges, decision.charges);
        }
    }
    return standing;
}

bool Layers::operator==(const Layers& other) const {
    return std::ranges::equal(m_layers, other.m_layers, [](const Layer& left, const Layer& right) {
        const Policy& one = left.policy.policy();
        const Policy& another = right.policy.policy();
        return left.prefix == right.prefix && (&one == &another || one == another);
    });
}

} // namespace toolsluice::policy
