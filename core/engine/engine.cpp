#include "core/engine/engine.h"

#include "core/base/text.h"
#include "core/engine/result_review.h"
#include "core/engine/stages/pass.h"
#include "core/engine/unapproved.h"
#include "core/json/json.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/explain/describe.h"
#include "core/policy/explain/flow_messages.h"
#include "core/store/state/ledger.h"

#include <array>
#include <span>

namespace toolsluice::engine {

namespace {

/// The path of a call, from top to bottom. Whatever they decide is then recorded.
constexpr std::array<Stage, 12> stages{
    resolve,               // one snapshot of the config, the grant and the layers
    readEffects,           // the files, commands, SQL, hosts and recipients that the call names
    guardBlockAll,         // "Block all calls"
    guardOwnFiles,         // paths to policies, clients' configs and our own folders
    guardMaskedValues,     // a mark that stands for a secret is not written over it
    identifyPolicyAndTool, // the policy's version, and the badge that observe mode needs
    readFlow,              // what flows would say of the call
    applyRules,            // rules, guardrails and limits of every layer; the transaction starts here
    withholdChangedTool,   // a definition that the user has not accepted
    observe,               // observe mode lifts questions, but asks before the riskiest tools
    applyFlows,            // that answer, if the agent has read untrusted content
    applyConsent,          // what a person has allowed already
};

/// From this stage on, no other gateway can change a total or use up an approval.
constexpr std::size_t firstStageInTransaction = 7;
static_assert(stages.at(firstStageInTransaction) == applyRules);

Result<Next> runStages(std::span<const Stage> list, Case& current) {
    Result<Next> next = Next::Continue;
    for (auto stage = list.begin(); stage != list.end() && next == Next::Continue; ++stage) {
        next = (*stage)(current);
    }
    return next;
}

Result<Next> runStagesInTransaction(Case& current, Instant now) {
    const Access& access = current.state.access;
    const store::Ledger totals(current.state.storage.database(), access.server);
    current.context = {
        .caller = {.grant = access.grant, .session = access.hasOwnLimits ? access.session : QString()},
        .now = now,
        .totals = current.call.credit.wasCharged ? nullptr : &totals,
        .environment = access.environment,
        .effects = &current.effects};
    Result<Next> next = Next::Repeat;
    while (next == Next::Repeat) {
        next = runStages(std::span(stages).subspan(firstStageInTransaction), current);
    }
    current.context.totals = nullptr;
    return next;
}

/// Commits the row and the charges, together with the remaining stages unless `next` is Stop.
Result<> commit(Case& current, Next next) {
    const auto& config = current.snapshot.config;
    // Settings that cannot be read may be ones that ask for less to be kept.
    current.row.storesKeysOnly = !config || config->settings.storesKeysOnly;
    const store::CallRow row(current.row);
    store::Database& database = current.state.storage.database();
    Judgement& judgement = current.judgement;
    return database.write([&] {
        const Instant now = current.state.storage.now();
        const Result<Next> judged = next == Next::Stop ? next : runStagesInTransaction(current, now);
        return judged
            .and_then([&](Next) {
                return row.write(database, judgement.decision, now, judgement.approval,
                                 judgement.unenforcedVerdict);
            })
            .map([&](qint64 id) { judgement.logRowId = id; });
    });
}

/// A rule of a guardrail says less than its message, which names the effect.
QString reasonToAsk(const Case& current) {
    const policy::Decision& decision = current.judgement.decision;
    if (current.flow && current.flow->decision.rule == decision.rule) {
        const link::FlowQuestion& flow = current.flow->question;
        return QString("The agent has read content that others could have written, and this call %1.")
            .arg(policy::describeFlow(flow.destinations, flow.harm));
    }
    const std::optional<policy::LayerRule> rule =
        decision.effect ? std::nullopt : current.snapshot.layers->findRule(decision.rule);
    return (rule ? policy::describePointer(rule->layer->policy.policy(), rule->pointer) : std::nullopt)
        .value_or(decision.message);
}

Hold holdFor(const Case& current) {
    constexpr qsizetype maxEffectLength = 4096;
    const bool isToolCall = current.call.kind == CallKind::Tool;
    const Snapshot& snapshot = current.snapshot;
    const policy::Decision& decision = current.judgement.decision;
    EngineState& state = current.state;
    std::optional<effects::EffectSummary> effect = decision.effect;
    if (effect) {
        effect->text = shortened(effect->text, maxEffectLength);
    }
    const PassOffer offer = passFor(current);
    return {.prompt = {.logRowId = current.judgement.logRowId,
                       .server = state.access.server,
                       .grant = state.access.grant,
                       .tool = isToolCall ? current.call.tool : current.call.method,
                       .category = badgeOfCase(current),
                       .arguments = current.call.argumentsText,
                       .rule = decision.rule,
                       .reason = reasonToAsk(current),
                       .policyPath = current.row.policyPath,
                       .deadline = state.storage.now() + snapshot.config->settings.approvalTime,
                       .effect = effect,
                       .project = state.access.environment.project,
                       .isToolCall = isToolCall,
                       .argument = shortened(decision.argument, maxEffectLength),
                       .pass = offer.lines,
                       .flow = current.flow ? std::optional(current.flow->question) : std::nullopt},
            .pass = offer.pass,
            .policyVersion = current.row.policyVersion,
            .effectsForClient = snapshot.config->settings.asksThroughClient
                                    ? std::optional(policy::describeEffects(current.effects))
                                    : std::nullopt};
}

policy::Decision denialOfUnloggedCall(const Error& cause) {
    return denialBy(builtin::storeFailure,
                    "The call was not sent, since it cannot be logged. " + cause.message);
}

/// `next` is the result of the stages before the transaction.
Judgement record(Case& current, const Result<Next>& next) {
    Judgement& judgement = current.judgement;
    const Result<> written = next.and_then([&](Next each) { return commit(current, each); });
    if (!written) {
        judgement = {.decision = denialOfUnloggedCall(written.error())};
    }
    judgement.time = current.state.storage.now();
    const bool isCharged = judgement.isAllowed() && !judgement.decision.charges.empty();
    judgement.credit = {.wasApproved = current.isApproved() || current.context.isApproved,
                        .wasCharged = current.call.credit.wasCharged || isCharged,
                        .wasAllowed = current.call.credit.wasAllowed || judgement.isAllowed()};
    if (judgement.approval == store::Approval::Waiting) {
        judgement.hold = std::make_shared<const Hold>(holdFor(current));
    }
    judgement.alerts = std::move(current.snapshot.alerts);
    judgement.alerts.push_back(alertAfterLogWrite(written, current.state.access.server));
    return std::move(judgement);
}

Judgement judgeCase(Case current) {
    return record(current, runStages(std::span(stages).first(firstStageInTransaction), current));
}

} // namespace

Judgement Engine::judge(const Call& call) {
    return judgeCase(openCase(call, 0));
}

Judgement Engine::endHold(const Call& call, const Judgement& held, link::HoldEnd end, const QString& reason) {
    Storage& storage = m_state.storage;
    const Access& access = m_state.access;
    Case current = openCase(call, held.logRowId);
    const std::optional<Unapproved> unapproved =
        unapprovedAfter(end, reason, held.hold->prompt, held.decision);
    // If a pass or an offer cannot be stored, the user is only asked again.
    if (end == link::HoldEnd::AllowedForAWhile) {
        std::ignore = store::addPass(storage.database(), held.hold->pass, storage.now());
    } else if (unapproved && unapproved->offersRetry) {
        std::ignore =
            store::offerRetry(storage.database(), held.logRowId, digestOfCall(access, call), storage.now());
    }
    if (!unapproved) {
        current.judgement.approval = store::Approval::Approved;
        return judgeCase(std::move(current));
    }
    current.snapshot.config = storage.config().current().value_or(nullptr);
    current.row.policyPath = held.hold->prompt.policyPath;
    current.row.policyVersion = held.hold->policyVersion;
    current.judgement = {.decision = held.decision, .approval = unapproved->approval};
    current.judgement.decision.message = unapproved->message;
    return record(current, Next::Stop);
}

Review Engine::review(const Judgement& allowed, CallResult result) {
    Review review{.content = std::move(result.content)};
    Inspection inspection;
    if (!review.content.isEmpty()) {
        // A call's results follow the policy that judged it, or a later one.
        if (allowed.origin.method.isEmpty() || !m_state.lastPolicy) {
            review.alerts = takeSnapshot(m_state).alerts;
        }
        inspection = inspectResult(m_state, allowed, result, review);
        recordResult(m_state, allowed, result, inspection.hits, review);
    }
    const auto keepsText = [this] {
        const auto config = m_state.storage.config().current();
        return config && !(*config)->settings.storesKeysOnly;
    };
    QString error;
    if (review.denial && result.outcome && result.outcome != store::Outcome::NotSent) {
        result.outcome = store::Outcome::Withheld;
        error = review.denial->message;
    } else if (!result.error.isEmpty() && keepsText()) {
        error = store::maskedError(redactedError(result.error, inspection), *result.arguments,
                                   result.secrets ? result.secrets() : QStringList());
    }
    if (result.outcome == store::Outcome::NotSent) {
        // At once, since the client's next call may need the charges that it gives back.
        const Result<> refunded = store::refundCall(m_state.storage.database(), allowed.logRowId, error);
        review.isRowChanged = true;
        review.alerts.push_back(alertAfterLogWrite(refunded, m_state.access.server));
    } else if (result.outcome) {
        const Duration duration = std::max(Duration::zero(), m_state.storage.now() - allowed.time);
        review.end = store::CallEnd{allowed.logRowId, *result.outcome, duration, error};
    }
    return review;
}

Judgement Engine::expose(Judgement allowed) {
    if (const Result<> recorded = recordExposure(m_state, allowed.origin); !recorded) {
        allowed.decision = denialOfUnloggedCall(recorded.error());
        allowed.alerts.push_back(alertAfterLogWrite(recorded, m_state.access.server));
        std::ignore =
            store::refundCall(m_state.storage.database(), allowed.logRowId, allowed.decision.message);
    }
    return allowed;
}

Judgement Engine::logUnderPolicy(const Call& call, const policy::Decision& decision) {
    Case current = openCase(call, 0);
    current.snapshot = takeSnapshot(m_state);
    return record(current,
                  identifyPolicyAndTool(current).map([&](Next) { return stopWith(current, decision); }));
}

Judgement Engine::log(const Call& call, const policy::Decision& decision) {
    Case current = openCase(call, 0);
    return record(current, stopWith(current, decision));
}

std::optional<policy::Decision> Engine::denialOfEverything() {
    const auto config = m_state.storage.config().current();
    if (std::optional<policy::Decision> denial = denialOfAccess(config, m_state.access)) {
        return denial;
    }
    return denialOfAllCalls(**config);
}

Case Engine::openCase(const Call& call, qint64 heldRowId) {
    const Access& access = m_state.access;
    return {.state = m_state,
            .call = call,
            .row = {.server = access.server,
                    .grant = access.grant,
                    .session = access.session,
                    .method = call.method,
                    .tool = call.tool,
                    .arguments = call.arguments->is_null() ? nullptr : &*call.arguments,
                    .heldRowId = heldRowId,
                    .project = access.environment.project,
                    .outcomeIfAllowed =
                        access.seesResults ? store::Outcome::Pending : store::Outcome::LeftToClient}};
}

AlertUpdate alertAfterLogWrite(const Result<>& written, const QString& server) {
    return alertAfter(written, QStringLiteral("log"),
                      {link::AlertKind::LogNotWritten, server, QStringLiteral("The log cannot be written.")});
}

} // namespace toolsluice::engine
