#include "core/engine/result_review.h"

#include "core/detect/masking.h"
#include "core/engine/engine.h"
#include "core/json/json.h"
#include "core/json/json_scanner.h"
#include "core/policy/eval/result_check.h"
#include "core/store/policies/policy_watch.h"

namespace toolsluice::engine {

namespace {

void withhold(Review& review, policy::Decision denial) {
    review.content.clear();
    review.denial = std::move(denial);
}

const detect::Redactor& redactorFor(EngineState& state, const detect::RedactionRules& rules) {
    // Tools differ only by the exceptions that name them.
    constexpr std::size_t maxRedactors = 8;
    std::vector<detect::Redactor>& known = state.redactors;
    if (const auto found = std::ranges::find(known, rules, &detect::Redactor::rules); found != known.end()) {
        return *found;
    }
    if (known.size() >= maxRedactors) {
        known.clear();
    }
    return known.emplace_back(rules);
}

/// An exposure matters to the flows of any server that the agent uses. What cannot be read may have some.
bool mayAnyPolicyHaveFlows(EngineState& state) {
    const auto config = state.storage.config().current();
    if (!config || policy::answerAfterUntrusted(state.lastPolicy.value().layers) != policy::Answer::Allow) {
        return true;
    }
    const store::PolicyReader read = state.storage.policyReader();
    return std::ranges::any_of(store::policiesInUse(**config).keys(), [&](const QString& path) {
        const auto layers = read(path).and_then([&](const policy::CompiledPolicy& own) {
            return store::layersAround(state.storage.home(), path, own, read);
        });
        return !layers || policy::answerAfterUntrusted(*layers) != policy::Answer::Allow;
    });
}

Result<> recordHits(EngineState& state, qint64 rowId, const detect::HitCounts& hits, bool areGiven) {
    QStringList marks;
    for (const auto& [kind, count] : hits) {
        if (areGiven && detect::groupOfKind(kind) != detect::HitGroup::HiddenText) {
            marks << kind;
        }
    }
    store::Database& database = state.storage.database();
    return database.write([&] {
        return store::noteMarksGiven(database, state.agent(), marks, state.storage.now()).and_then([&] {
            return store::addMasked(database, rowId, hits);
        });
    });
}

} // namespace

Inspection inspectResult(EngineState& state, const Judgement& allowed, const CallResult& result,
                         Review& review) {
    if (!state.lastPolicy) {
        // No call has been allowed, but a server may still hold the result of an earlier task.
        if (result.hasContent) {
            withhold(review,
                     denialBy(builtin::noPolicy, "The result was withheld, since no policy can be read."));
        }
        return {};
    }
    const QString& tool = allowed.origin.tool;
    const policy::Layers& layers = state.lastPolicy->layers;
    detect::RedactionRules rules = policy::redactionRulesOf(layers, tool);
    if (rules.isEmpty()) {
        return {};
    }
    if (rules.masksSecrets && result.secrets) {
        rules.knownSecrets = result.secrets();
    }
    const detect::Redactor& redactor = redactorFor(state, rules);
    Result<detect::Redaction> redaction = redactor.redactJson(review.content, result.layout);
    if (!redaction) {
        withhold(review, denialBy(builtin::unreadableResult,
                                  "The call ran, but its result was withheld because it cannot be checked. " +
                                      redaction.error().message));
        return {&redactor};
    }
    if (redaction->bytes) {
        review.content = std::move(*redaction->bytes);
        // Observe mode lifts a block, which is a denial, and still masks.
        const bool isLifted = state.lastPolicy->liftsDenials;
        if (auto denial =
                policy::judgeHits(isLifted ? layers.onlyManaged() : layers, tool, redaction->counts)) {
            withhold(review, std::move(*denial));
        }
    }
    return {&redactor, std::move(redaction->counts)};
}

Result<> recordExposure(EngineState& state, const ResultOrigin& origin) {
    constexpr qsizetype maxToolNameLength = 120;
    if (!state.lastPolicy || policy::isTrustedTool(state.lastPolicy->layers, origin.tool)) {
        return {};
    }
    const QString name = origin.tool.isEmpty() ? origin.method : origin.tool;
    const store::Reading reading{state.access.server, detect::maskedText(name, maxToolNameLength),
                                 origin.source, state.storage.now()};
    const Result<> marked =
        store::markExposed(state.storage.database(), state.agent(), reading, origin.isIncidental);
    return marked || mayAnyPolicyHaveFlows(state) ? marked : Result<>();
}

void recordResult(EngineState& state, const Judgement& allowed, const CallResult& result,
                  const detect::HitCounts& hits, Review& review) {
    const bool isGiven = result.goesToAgent && !review.denial;
    Result<> recorded = isGiven && result.hasContent ? recordExposure(state, allowed.origin) : Result<>();
    if (recorded && !hits.empty()) {
        recorded = recordHits(state, allowed.logRowId, hits, isGiven);
        review.isRowChanged = true;
    }
    if (!recorded) {
        review.alerts.push_back(alertAfterLogWrite(recorded, state.access.server));
        withhold(review, denialBy(builtin::storeFailure,
                                  "The call ran, but its result was withheld because it cannot be logged. " +
                                      recorded.error().message));
    }
}

QString redactedError(const QString& error, const Inspection& inspection) {
    if (inspection.redactor == nullptr) {
        return error;
    }
    const QByteArray json = compactJson(Json(error));
    const Result<detect::Redaction> redaction = inspection.redactor->redactJson(json);
    return redaction ? decodeJsonString(redaction->bytes.value_or(json)).value_or(QString()) : QString();
}

} // namespace toolsluice::engine
