#include "core/gateway/enforcer.h"

#include "core/base/text.h"
#include "core/gateway/call_ruling.h"
#include "core/json/json.h"
#include "core/policy/presets/recommend.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxLoggedMethodLength = 200;
constexpr qsizetype maxNoticeTextLength = 500;

const QString configSubject = QStringLiteral("config");

policy::Decision denialBy(const QString& rule, const QString& message) {
    return {.verdict = policy::Verdict::Deny, .rule = rule, .message = message};
}

const policy::CompiledPolicy& closedPolicy() {
    static const policy::CompiledPolicy closed(policy::Policy{
        .hide = {"*"}, .resources = policy::Permission::Deny, .prompts = policy::Permission::Deny});
    return closed;
}

const policy::CompiledPolicy& openPolicy() {
    static const policy::CompiledPolicy open(policy::Policy{.unlisted = policy::Permission::Allow});
    return open;
}

const policy::CompiledPolicy& standInPolicy() {
    static const policy::CompiledPolicy standIn(policy::recommendedPolicy({}));
    return standIn;
}

bool isNewsToUser(store::Approval approval) {
    return approval != store::Approval::Waiting && approval != store::Approval::Denied &&
           approval != store::Approval::Withdrawn;
}

policy::Decision decideFetch(const policy::CompiledPolicy& policy, Enforcer::Content content) {
    if (content == Enforcer::Content::Resources && !policy.allowsResources()) {
        return denialBy("/resources", "This server's resources are not available.");
    }
    if (content == Enforcer::Content::Prompts && !policy.allowsPrompts()) {
        return denialBy("/prompts", "This server's prompts are not available.");
    }
    return {.verdict = policy::Verdict::Allow};
}

} // namespace

Enforcer::Enforcer(Context& context, Access access, Classifier classifier, QStringList startingFolders)
    : m_context(context), m_access(std::move(access)), m_classifier(std::move(classifier)),
      m_startingFolders(std::move(startingFolders)) {}

policy::CompiledPolicy Enforcer::currentPolicy() {
    const auto inForce = findPolicy();
    if (!inForce) {
        return closedPolicy();
    }
    return inForce->isObserving ? openPolicy() : inForce->policy;
}

bool Enforcer::awaitsFirstContact(Purpose purpose) {
    const bool concernsTools = purpose == Purpose::ToolList || purpose == Purpose::ToolCall;
    if (m_hasHadPolicy || !dependsOnPolicy(purpose) || (m_hasStandIn && !concernsTools)) {
        return false;
    }
    const auto config = m_context.config().current();
    const link::LiveSession& session = m_access.session;
    const store::Server* server = config ? (*config)->findServer(session.server) : nullptr;
    return server != nullptr && server->recommendsOnFirstContact &&
           !store::policyPathFor(**config, session.server, session.grant, m_access.policyPath);
}

void Enforcer::adoptRecommendedPolicy(const Result<std::vector<Tool>>& tools) {
    if (tools && tools->empty()) {
        m_hasStandIn = true;
        return;
    }
    const QString& server = m_access.session.server;
    // The snapshot comes first, so that the app has it when it sees the config change.
    const auto saveSnapshot = [&](const std::vector<Tool>& listed) {
        return store::saveToolSnapshot(m_context.database(), server,
                                       {.seenAt = m_context.now(), .tools = listed});
    };
    const auto saved = tools.and_then(saveSnapshot).and_then([&] {
        return store::ensureRecommendedPolicy(m_context.home(), server, *tools);
    });
    if (!saved) {
        raiseAlert(server, "The recommended policy could not be written. " + saved.error().message);
    }
}

Judgement Enforcer::judgeFetch(const mcp::ClientMessage& request, Content content) {
    Json params = request.params->is_object() ? *request.params : Json::object();
    // A later round carries what the user typed for the server, and the server's own state.
    for (const char* key : {"_meta", "inputResponses", "requestState"}) {
        params.erase(key);
    }
    store::Call logged = callFor(request.method);
    logged.arguments = &params;
    const auto inForce = admit(logged);
    if (!inForce) {
        return inForce.error();
    }
    const policy::Decision decision = decideFetch(inForce->policy, content);
    return record(logged, [&](const policy::Totals&, Instant) {
        return inForce->isObserving ? notEnforced(decision) : store::Ruling(decision);
    });
}

void Enforcer::logRefusal(const mcp::Refusal& refusal) {
    store::Call logged = callFor(shortened(refusal.method, maxLoggedMethodLength));
    logged.tool = refusal.tool;
    recordDecision(logged, denialBy(builtin::refusedMessage, refusal.message));
}

void Enforcer::logRestart(const QString& cause) {
    const Judgement row = recordDecision(
        callFor("toolsluice/restart"),
        {.verdict = policy::Verdict::Allow, .message = cause + " It was restarted, and has lost its state."});
    if (row.isAllowed()) {
        logOutcome(row, store::Outcome::Succeeded);
    }
}

void Enforcer::logOutcome(const Judgement& judgement, store::Outcome outcome) {
    if (outcome == store::Outcome::NotSent) {
        // At once, since the next call may need the charges that it gives back.
        m_context.noteLogWrite(store::refundCall(m_context.database(), judgement.logRowId),
                               m_access.session.server);
    } else {
        const Duration duration = std::max(Duration::zero(), m_context.now() - judgement.time);
        m_context.outcomes().add({judgement.logRowId, outcome, duration});
    }
}

tl::expected<Enforcer::InForce, policy::Decision> Enforcer::findPolicy() {
    const auto config = m_context.config().current();
    if (!config) {
        raiseAlert(configSubject, "All calls are denied. " + config.error().message);
        return tl::unexpected(denialBy(builtin::storeFailure,
                                       "Toolsluice cannot read its settings. " + config.error().message));
    }
    m_context.clearAlert(configSubject);

    const link::LiveSession& session = m_access.session;
    const store::Grant* grant = (*config)->findGrant(session.server, session.grant);
    if (grant != nullptr && grant->isRevoked) {
        return tl::unexpected(
            denialBy(builtin::revokedGrant, "This client's access to the server was revoked."));
    }
    const auto path = store::policyPathFor(**config, session.server, session.grant, m_access.policyPath);
    if (!path && (m_hasHadPolicy || !m_hasStandIn)) {
        return tl::unexpected(denialBy(
            builtin::noPolicy, "This server has no policy. Ask the user to give it one in Toolsluice."));
    }
    auto inForce = path ? policyInFile(*path) : InForce{.policy = standInPolicy()};
    if (!inForce) {
        return inForce;
    }
    inForce->config = *config;
    inForce->isObserving = grant != nullptr && store::isObserving(*grant, m_context.now());
    if (inForce->isObserving) {
        m_context.recheckAt(*grant->observesUntil);
    }
    return inForce;
}

tl::expected<Enforcer::InForce, policy::Decision> Enforcer::policyInFile(const QString& path) {
    m_hasHadPolicy = true;
    store::LivePolicy& file = m_context.policyAt(path);
    auto policy = file.current();
    if (!policy) {
        raiseAlert(path, "All calls are denied until the policy can be read. " + policy.error().message);
        return tl::unexpected(
            denialBy(builtin::noPolicy,
                     "This server's policy cannot be read. Ask the user to check it in Toolsluice."));
    }
    if (file.problem()) {
        raiseAlert(path, "The last good version of the policy stays in force. " + file.problem()->message);
    } else {
        m_context.clearAlert(path);
    }
    return InForce{.policy = std::move(*policy), .file = &file};
}

store::Call Enforcer::callFor(const QString& method) const {
    const link::LiveSession& session = m_access.session;
    store::Call call{
        .server = session.server, .grant = session.grant, .session = session.id, .method = method};
    // Settings that cannot be read may be ones that ask for less to be kept.
    const auto config = m_context.config().current();
    call.storesKeysOnly = !config || (*config)->settings.storesKeysOnly;
    return call;
}

tl::expected<Enforcer::InForce, Judgement> Enforcer::admit(store::Call& call) {
    auto inForce = findPolicy();
    if (!inForce) {
        return tl::unexpected(recordDecision(call, inForce.error()));
    }
    if (const auto denial = builtinDenial(*inForce, call)) {
        return tl::unexpected(recordDecision(call, *denial));
    }
    if (inForce->file == nullptr) {
        return std::move(*inForce);
    }
    const auto version = inForce->file->version(m_context.database(), m_context.now());
    if (!version) {
        return tl::unexpected(denyUnlogged(call, version.error()));
    }
    call.policyPath = inForce->file->path();
    call.policyVersion = *version;
    return std::move(*inForce);
}

std::optional<policy::Decision> Enforcer::builtinDenial(const InForce& inForce, const store::Call& call) {
    if (inForce.config->settings.blocksAll) {
        return denialBy(builtin::blockAll,
                        "The user has blocked all calls in Toolsluice. Stop, and ask the user "
                        "before you try again.");
    }
    if (std::exchange(m_configOfOwnFiles, inForce.config) != inForce.config) {
        m_ownFiles.emplace(m_context.home(), *inForce.config, m_access.policyPath, m_startingFolders);
    }
    const std::optional<QString> argument = m_ownFiles->findIn(*call.arguments);
    if (!argument) {
        return std::nullopt;
    }
    policy::Decision denial = denialBy(
        builtin::ownFiles, "An argument is a path to a policy, a client's config or Toolsluice's own "
                           "folder, which no call may touch. Ask the user to do this themselves.");
    denial.argument = *argument;
    return denial;
}

Judgement Enforcer::record(const store::Call& call, const store::Judge& judge) {
    auto recorded = store::recordCall(m_context.database(), call, m_context.clock(), judge);
    if (!recorded) {
        return denyUnlogged(call, recorded.error());
    }
    m_context.noteLogWrite({});
    m_context.logKeeper().noteRow(m_context.now());
    Judgement judgement{
        .decision = std::move(recorded->decision), .logRowId = recorded->id, .time = m_context.now()};
    if (!judgement.isAllowed() && isNewsToUser(recorded->approval)) {
        announceBlocked(call, judgement);
    }
    return judgement;
}

Judgement Enforcer::recordDecision(const store::Call& call, const policy::Decision& decision) {
    const auto approval = call.heldRowId == 0 ? store::Approval::None : store::Approval::Approved;
    return record(call, [&](const policy::Totals&, Instant) { return store::Ruling(decision, approval); });
}

Judgement Enforcer::denyUnlogged(const store::Call& call, const Error& cause) {
    m_context.noteLogWrite(failure(cause), m_access.session.server);
    Judgement judgement{.decision =
                            denialBy(builtin::storeFailure,
                                     "The call was not sent, since it cannot be logged. " + cause.message)};
    announceBlocked(call, judgement);
    return judgement;
}

void Enforcer::announceBlocked(const store::Call& call, const Judgement& judgement) {
    m_context.app().announce(link::BlockedCall{
        .logRowId = judgement.logRowId,
        .server = call.server,
        .grant = call.grant,
        .tool = shortened(call.tool.isEmpty() ? call.method : call.tool, maxNoticeTextLength),
        .message = shortened(judgement.decision.message, maxNoticeTextLength),
        .front = m_access.session.front});
}

void Enforcer::raiseAlert(const QString& subject, const QString& message) {
    m_context.raiseAlert(subject, {.server = m_access.session.server, .message = message});
}

} // namespace toolsluice::gateway
