#include "core/base/text.h"
#include "core/detect/masking.h"
#include "core/engine/stages/stage.h"
#include "core/json/json.h"

// The stages that judge a call by what its agent has read.

namespace toolsluice::engine {

namespace {

using effects::EffectKind;

constexpr qsizetype maxSourceLength = 120;

/// A page is named without its query, which may hold a key.
QString pageNamedBy(const effects::Effect& host, const Json& arguments) {
    const Json::json_pointer pointer(host.argument.toStdString());
    const bool isText = arguments.contains(pointer) && arguments[pointer].is_string();
    const QString written = isText ? arguments[pointer].get<QString>().trimmed() : QString();
    const QUrl url(written.contains(u"://") ? written : "https://" + written);
    const QString page =
        "https://" + host.text + (url.host(QUrl::FullyEncoded) == host.text ? url.path() : "");
    return detect::maskedWords({shortened(page, 4 * maxSourceLength)}).first().section("://", 1);
}

const effects::Effect* findEffect(const effects::Effects& all, EffectKind kind) {
    const auto found = std::ranges::find_if(all, [kind](const effects::Effect& each) {
        return each.kind == kind && !each.isUnclear() && !each.isPossible;
    });
    return found == all.end() ? nullptr : &*found;
}

ResultOrigin originOf(const Case& current, bool takesUntrustedContent) {
    const Call& call = current.call;
    ResultOrigin origin{.tool = call.tool, .method = call.method};
    const effects::Effect* host = findEffect(current.effects, EffectKind::Host);
    const effects::Effect* place = host != nullptr ? host : findEffect(current.effects, EffectKind::Repo);
    origin.namesHost = std::ranges::any_of(current.effects, [](const effects::Effect& each) {
        return each.kind == EffectKind::Host && !each.isPossible;
    });
    origin.isIncidental = place == nullptr && !takesUntrustedContent;
    place = place != nullptr ? place : findEffect(current.effects, EffectKind::Read);
    if (place != nullptr && !current.snapshot.config->settings.storesKeysOnly) {
        origin.source = place == host ? pageNamedBy(*host, *call.arguments) : place->text;
        origin.source = detect::maskedText(origin.source, maxSourceLength);
    }
    return origin;
}

/// The row and the agent hear of the first new destination.
std::optional<effects::EffectSummary> effectOfFlow(const policy::FlowFinding& finding) {
    if (finding.destinations.empty()) {
        return std::nullopt;
    }
    const effects::Destination& first = finding.destinations.front();
    const bool isRepo = first.kind == effects::DestinationKind::Repo;
    const EffectKind other = isRepo ? EffectKind::Repo : EffectKind::Recipient;
    return effects::EffectSummary{first.isHost() ? EffectKind::Host : other, first.text};
}

QStringList filesToTrustIn(const policy::FlowFinding& finding, const QString& ownPath) {
    QStringList paths;
    for (const policy::Layer* layer : finding.layers) {
        const QString& path = layer->kind == policy::LayerKind::Own ? ownPath : layer->path;
        if (layer->kind == policy::LayerKind::Managed || path.isEmpty()) {
            return {};
        }
        paths << path;
    }
    return paths;
}

} // namespace

Result<Next> readFlow(Case& current) {
    const Call& call = current.call;
    const Snapshot& snapshot = current.snapshot;
    const bool isInForce = policy::answerAfterUntrusted(*snapshot.layers) != policy::Answer::Allow;
    policy::Conduct conduct{.textUse = effects::TextUse::Query};
    if (isInForce && call.kind == CallKind::Tool) {
        conduct = current.state.badges.conductOf(call, *snapshot.config, current.state.storage.database());
    }
    current.judgement.origin = originOf(current, conduct.takesUntrustedContent);
    // A later round repeats arguments that have passed, and its own first answer exposed the agent.
    if (!isInForce || call.credit.wasAllowed) {
        return Next::Continue;
    }
    const policy::EvaluationContext context{.environment = current.state.access.environment,
                                            .effects = &current.effects};
    const auto objectionOf = [&](const policy::Layers& layers) -> std::optional<FlowObjection> {
        auto finding = policy::judgeFlow(layers, call.tool, *call.arguments, conduct, context);
        if (!finding) {
            return std::nullopt;
        }
        finding->decision.effect = effectOfFlow(*finding);
        return FlowObjection{finding->decision,
                             {.destinations = finding->destinations,
                              .harm = finding->harm,
                              .policyPaths = filesToTrustIn(*finding, snapshot.policyPath)}};
    };
    current.flow = objectionOf(*snapshot.layers);
    if (current.flow && snapshot.liftsDenials) {
        current.flow->isLifted = true;
        current.flow = objectionOf(snapshot.layers->onlyManaged()).value_or(*current.flow);
    }
    return Next::Continue;
}

Result<Next> applyFlows(Case& current) {
    store::Database& database = current.state.storage.database();
    const store::Agent agent = current.state.agent();
    const policy::EvaluationContext& context = current.context;
    Judgement& judgement = current.judgement;
    if (const Result<> noted = store::noteCallBy(database, agent, context.now); !noted) {
        return failure(noted.error());
    }
    if (!current.flow || judgement.decision.verdict == policy::Verdict::Deny) {
        return Next::Continue;
    }
    const auto reading = store::exposureOf(database, agent, context.now);
    if (!reading) {
        return failure(reading.error());
    }
    const policy::Decision& objection = current.flow->decision;
    const bool asks = objection.verdict == policy::Verdict::Ask;
    // Any pass that covers the call was given for the very effects that do its harm, but no effect shows
    // access.
    const link::FlowQuestion& question = current.flow->question;
    const bool isPassed = question.destinations.empty() && question.harm != policy::Harm::ChangesAccess
                              ? !context.approvedRules.isEmpty()
                              : context.approvedRules.contains(objection.rule);
    if (!*reading || (asks && (context.isApproved || isPassed))) {
        current.flow.reset();
        return Next::Continue;
    }
    if (current.flow->isLifted) {
        if (judgement.unenforcedVerdict == policy::Verdict::Allow) {
            policy::Decision lifted = objection;
            judgement.unenforcedVerdict = std::exchange(lifted.verdict, policy::Verdict::Allow);
            lifted.charges = std::move(judgement.decision.charges);
            judgement.decision = std::move(lifted);
        }
        current.flow.reset();
        return Next::Continue;
    }
    current.flow->question.reading = **reading;
    // A rule's question stands, and its prompt tells of this one too.
    if (!asks || judgement.decision.verdict == policy::Verdict::Allow) {
        judgement.decision = objection;
        judgement.unenforcedVerdict.reset();
    }
    return Next::Continue;
}

} // namespace toolsluice::engine
