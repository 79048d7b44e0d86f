#include "core/gateway/filters/tool_list_filter.h"

#include "core/store/config/grants.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::gateway {

namespace {

/// Long enough for a slow start, and shorter than clients wait.
constexpr std::chrono::seconds firstContactTimeout(20);

} // namespace

ToolListFilter::ToolListFilter(SessionState& state) : Filter(state) {
    connect(&state.tools, &ToolWatch::listingEnded, this, &ToolListFilter::resumeAll);
}

Result<Step> ToolListFilter::onRequest(OpenRequest& request) {
    if (request.state != RequestState::New) {
        return Step();
    }
    const mcp::ClientMessage& message = request.message;
    if (needsFirstContact(request.purpose)) {
        if (const auto running = state().server.ensureRunningFor(message); !running) {
            return failure(running.error());
        }
        startFirstContact(message);
    } else if (!state().tools.isListing() && !(message.call && state().tools.needsListFor(message))) {
        return Step();
    }
    m_queue.push_back(message);
    request.state = RequestState::AwaitingToolList;
    return Step{.kind = Step::Kind::Pause};
}

void ToolListFilter::onNotification(mcp::ServerMessage& notification) {
    if (notification.method == u"notifications/tools/list_changed") {
        state().tools.invalidateList();
    }
}

bool ToolListFilter::queues(const mcp::ClientMessage& notification) {
    if (!state().tools.isListing() || std::ssize(m_queue) >= OpenRequests::capacity) {
        return false;
    }
    m_queue.push_back(notification);
    return true;
}

bool ToolListFilter::outlastsServer(bool mayRestart) {
    // The gateway's own request for the list may be what ended the server, and must not cost the client a
    // call.
    const bool goesOn = !std::exchange(m_isInFirstContact, false) && mayRestart && state().takesRequests &&
                        state().server.hasAnswered() && !m_queue.empty();
    if (goesOn) {
        QTimer::singleShot(0, this, &ToolListFilter::resumeAll);
    } else {
        m_queue.clear();
    }
    return goesOn;
}

bool ToolListFilter::needsFirstContact(Purpose purpose) {
    const engine::PolicySource source = state().engine.policySource();
    const bool concernsTools = purpose == Purpose::ToolList || purpose == Purpose::ToolCall;
    if (source == engine::PolicySource::File || !dependsOnPolicy(purpose) ||
        (source == engine::PolicySource::StandIn && !concernsTools)) {
        return false;
    }
    const auto config = state().context.config().current();
    const engine::Access& access = state().engine.access();
    const store::Server* server = config ? (*config)->findServer(access.server) : nullptr;
    return server != nullptr && server->recommendsOnFirstContact &&
           !store::policyPathFor(**config, access.server, access.grant, access.policyPath);
}

void ToolListFilter::startFirstContact(const mcp::ClientMessage& trigger) {
    if (std::exchange(m_isInFirstContact, true)) {
        return;
    }
    state().server.listTools(trigger, [this](const auto& tools) { finishFirstContact(tools); });
    // A list that comes later still gives the policy.
    state().context.callLater(firstContactTimeout, this, [this, attempt = ++m_firstContactAttempts] {
        if (m_isInFirstContact && attempt == m_firstContactAttempts) {
            finishFirstContact(std::vector<Tool>());
        }
    });
}

/// A failure to list the tools, or to write the policy, raises an alert and leaves the server without one.
void ToolListFilter::finishFirstContact(const Result<std::vector<Tool>>& tools) {
    m_isInFirstContact = false;
    state().tools.takeList(tools);
    Context& context = state().context;
    const QString& server = state().identity.server;
    if (tools && tools->empty()) {
        state().engine.useStandInPolicy();
    } else {
        // The tools come first, so that the app has them when it sees the config change.
        const auto saveTools = [&](const std::vector<Tool>& listed) {
            return store::saveToolSnapshot(context.database(), server, {context.now(), listed});
        };
        const auto saved = tools.and_then(saveTools).and_then(
            [&] { return store::ensureRecommendedPolicy(context.home(), server, *tools); });
        context.updateAlerts({engine::alertAfter(
            saved.map([](const QString&) {}), "first policy of " + server,
            {link::AlertKind::PolicyNotWritten, server, "The recommended policy could not be written."})});
    }
    // The client has seen no list yet, so it is not told of a change.
    state().announcedPolicy = state().listedPolicy();
    resumeAll();
}

void ToolListFilter::resumeAll() {
    // One at a time, so that the session never seems to have nothing left to answer.
    for (const mcp::ClientMessage& message : std::exchange(m_queue, {})) {
        if (message.kind == mcp::MessageKind::Notification) {
            state().server.forward(message);
        } else {
            emit resumed(message.id, RequestState::AwaitingToolList);
        }
    }
}

} // namespace toolsluice::gateway
