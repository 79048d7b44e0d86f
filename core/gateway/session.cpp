#include "core/gateway/session.h"

#include "core/base/text.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

constexpr qint64 maxBytesAheadOfServer = qint64(4) << 20;
constexpr qsizetype maxLoggedMethodLength = 200;

using ParsedMessage = tl::expected<mcp::ClientMessage, mcp::Refusal>;

/// Nothing may answer a notification, not even an error. A `tools/call` with no id is one.
bool isRefusedNotification(const QByteArray& bytes, const mcp::Refusal& refusal) {
    return refusal.code != mcp::ErrorCode::ParseError && refusal.id.isNull() && !refusal.method.isEmpty() &&
           !mcp::valueAt(bytes, {"id"});
}

void recordRefusal(Context& context, const link::LiveSession& session, const mcp::Refusal& refusal) {
    const QString method = shortened(refusal.method, maxLoggedMethodLength);
    engine::Engine engine(context, {.server = session.server, .grant = session.grant, .session = session.id});
    context.publish(session, refusal.tool.isEmpty() ? method : refusal.tool,
                    engine.log({.method = method, .tool = refusal.tool},
                               engine::denialBy(engine::builtin::refusedMessage, refusal.message)));
}

} // namespace

Session::Session(Context& context, const SessionOptions& options, QObject* parent)
    : QObject(parent), m_state(context, options), m_onServerEnd(options.onServerEnd),
      m_chooseGrant(options.chooseGrant),
      m_monitor(context.app(), m_state.identity, m_state.server, m_onServerEnd == OnServerEnd::Restart) {
    connect(&m_state.server, &ServerConnection::messageReceived, this, &Session::takeFromServer);
    connect(&m_state.server, &ServerConnection::stderrReceived, this, &Session::serverStderr);
    connect(&m_state.server, &ServerConnection::drained, this, &Session::serverCaughtUp);
    connect(&m_state.server, &ServerConnection::restarted, this, &Session::logRestart);
    connect(&m_state.server, &ServerConnection::ended, this, &Session::handleServerEnd);
    for (const Filter* filter : m_filters) {
        connect(filter, &Filter::resumed, this, &Session::resume);
        connect(filter, &Filter::messageForClient, this, &Session::messageForClient);
    }
    context.app().addSession(m_state.identity);
    if (!m_chooseGrant || !m_sandbox.mayDependOnGrant()) {
        m_state.server.startOnce();
    }
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a broken invariant throws, which ends the process.
Session::~Session() {
    // The front may be partly destroyed.
    m_judge.blockSignals(true);
    for (OpenRequest& request : m_state.open.takeWhere([](const OpenRequest&) { return true; })) {
        const bool isUnsent = m_state.server.withdrawUnsent(request.message.id);
        logUnanswered(request, "The session ended.",
                      isUnsent ? store::Outcome::NotSent : store::Outcome::Cancelled);
    }
    m_judge.withdrawHolds();
    m_review.failTasks();
    m_state.context.app().removeSession(id());
}

Session::Receipt Session::receive(const QByteArray& bytes, Exchange exchange) {
    if (mcp::isBatch(bytes)) {
        return receiveBatch(bytes, exchange);
    }
    const ParsedMessage message = mcp::parseClientMessage(bytes);
    if (message) {
        return receive(*message, exchange);
    }
    if (isRefusedNotification(bytes, message.error())) {
        drop(message.error());
        return Receipt::Accepted;
    }
    refuse(message.error(), exchange);
    return Receipt::Answered;
}

Session::Receipt Session::receive(const mcp::ClientMessage& message, Exchange exchange) {
    takeFromClient(message, {.exchange = exchange});
    return message.kind == mcp::MessageKind::Request ? Receipt::Answered : Receipt::Accepted;
}

void Session::refuse(const mcp::Refusal& refusal, Exchange exchange) {
    refuseOn({.exchange = exchange}, refusal);
}

void Session::cancel(Exchange exchange) {
    const auto isOfExchange = [&](const OpenRequest& request) {
        return request.route.exchange == exchange && request.purpose != Purpose::Initialize;
    };
    for (OpenRequest& request : m_state.open.takeWhere(isOfExchange)) {
        withdraw(request, cancellationOf(request.message.id, "The client hung up."));
    }
}

void Session::endClientInput() {
    m_hasClientInputEnded = true;
    // The client may be gone, and a later click must not run a call that nobody awaits.
    m_judge.withdrawHolds();
    for (const QByteArray& error : m_serverRequests.failAll()) {
        m_state.server.send(error);
    }
}

bool Session::isServerBehind() const {
    return m_state.server.bytesToSend() > maxBytesAheadOfServer;
}

void Session::close() {
    m_onServerEnd = OnServerEnd::EndSession;
    m_state.takesRequests = false;
    if (m_state.server.isRunning()) {
        m_state.server.stop();
    } else {
        QTimer::singleShot(0, this, [this] { finish("The session was closed."); });
    }
}

Session::Receipt Session::receiveBatch(const QByteArray& bytes, Exchange exchange) {
    auto items = mcp::splitBatch(bytes);
    if (m_protocolVersion != QLatin1String(mcp::batchingVersion)) {
        items = tl::unexpected(mcp::Refusal{
            .message = QString("Only protocol revision %1 has batches. Send one message at a time.")
                           .arg(mcp::batchingVersion)});
    }
    if (!items) {
        refuse(items.error(), exchange);
        return Receipt::Answered;
    }
    const ReplyRoute route{.exchange = exchange, .batch = std::make_shared<Batch>()};
    std::vector<ParsedMessage> messages;
    for (const QByteArray& item : *items) {
        ParsedMessage message = mcp::parseClientMessage(item);
        if (message && purposeOf(message->method) == Purpose::Initialize) {
            message = tl::unexpected(mcp::Refusal{.message = "initialize may not be part of a batch.",
                                                  .id = message->id,
                                                  .method = message->method});
        }
        if (!message && isRefusedNotification(item, message.error())) {
            drop(message.error());
            continue;
        }
        route.batch->missing += !message || message->kind == mcp::MessageKind::Request ? 1 : 0;
        messages.push_back(std::move(message));
    }
    const Receipt receipt = route.batch->missing > 0 ? Receipt::Answered : Receipt::Accepted;
    for (const ParsedMessage& message : messages) {
        if (message) {
            takeFromClient(*message, route);
        } else {
            refuseOn(route, message.error());
        }
    }
    return receipt;
}

void Session::takeFromClient(const mcp::ClientMessage& message, const ReplyRoute& route) {
    if (message.kind == mcp::MessageKind::Notification) {
        takeClientNotification(message);
    } else if (message.kind == mcp::MessageKind::Response) {
        if (const auto response =
                m_judge.takeResponse(message) ? std::nullopt : m_serverRequests.answer(message)) {
            m_state.server.send(*response);
        }
    } else if (m_state.open.isInUse(message.id) || m_state.server.usesId(message.id)) {
        refuseOn(route, refusalOf(message, "This request's id is still in use by an earlier request."));
    } else if (m_state.open.size() >= OpenRequests::capacity) {
        refuseOn(route, refusalOf(message, "Too many requests are awaiting an answer."));
    } else {
        chooseGrant(message);
        filterRequest({.message = message, .purpose = purposeOf(message.method), .route = route});
    }
}

void Session::chooseGrant(const mcp::ClientMessage& firstRequest) {
    const auto choose = std::exchange(m_chooseGrant, nullptr);
    if (!choose) {
        return;
    }
    const auto name =
        firstRequest.era == mcp::Era::Modern
            ? mcp::stringAt(firstRequest.bytes, {"params", "_meta", mcp::meta::clientInfo, "name"})
            : mcp::stringAt(firstRequest.bytes, {"params", "clientInfo", "name"});
    if (const QString grant = choose(name.value_or(QString())); grant != m_state.identity.grant) {
        m_state.context.app().removeSession(id());
        m_state.identity.grant = grant;
        m_state.engine.setGrant(grant);
        m_state.context.app().addSession(m_state.identity);
        m_monitor.setSession(m_state.identity);
        m_sandbox.update();
    }
    m_state.server.startOnce();
}

void Session::takeClientNotification(const mcp::ClientMessage& notification) {
    const OpenRequest* cancelled =
        notification.cancelledId ? m_state.open.find(*notification.cancelledId) : nullptr;
    if (dependsOnPolicy(purposeOf(notification.method))) {
        // A lenient server might act on it.
        drop(refusalOf(notification, "This method needs an id, so the message was dropped."));
    } else if (cancelled == nullptr) {
        if (m_access.admits(notification) && !m_toolList.queues(notification)) {
            m_state.server.forward(notification);
        }
    } else if (cancelled->purpose != Purpose::Initialize) {
        OpenRequest request = m_state.open.take(*notification.cancelledId).value();
        withdraw(request, notification.bytes);
    }
}

void Session::filterRequest(OpenRequest request) {
    Result<Step> step = Step();
    if (!m_state.takesRequests && !request.judgement) {
        const QString cause = hasServerAnswered() ? QString() : m_state.server.endCause();
        step = failure(QString("The session has ended. " + cause).trimmed());
    }
    for (Filter* filter : m_filters) {
        if (step && step->kind == Step::Kind::Continue) {
            step = filter->onRequest(request);
        }
    }
    if (step && step->kind == Step::Kind::Pause) {
        pause(std::move(request));
        return;
    }
    if (request.judgement) {
        emit judged(*request.judgement);
    }
    if (!step) {
        fail(request, step.error().message, store::Outcome::NotSent);
    } else if (step->kind == Step::Kind::Reply) {
        reply(request.route,
              {.kind = Outgoing::Kind::Reply, .bytes = step->reply, .errorCode = step->errorCode});
    } else {
        forward(std::move(request));
    }
}

void Session::pause(OpenRequest request) {
    const Exchange exchange = request.route.exchange;
    const bool awaitsApproval = request.state == RequestState::AwaitingApproval;
    m_state.open.add(std::move(request));
    if (awaitsApproval) {
        emit exchangeHeld(exchange);
        if (m_hasClientInputEnded) {
            m_judge.withdrawHolds();
        }
    }
}

void Session::resume(const mcp::RequestId& id, RequestState state) {
    if (const OpenRequest* request = m_state.open.find(id); request != nullptr && request->state == state) {
        filterRequest(m_state.open.take(id).value());
    }
}

void Session::forward(OpenRequest request) {
    m_sandbox.updateBeforeRequest();
    ServerConnection& server = m_state.server;
    if (const auto running = server.ensureRunningFor(request.message); !running) {
        fail(request, running.error().message, store::Outcome::NotSent);
        return;
    }
    if (request.purpose == Purpose::ToolList) {
        server.forwardUnderOwnId(
            request.message,
            [this, id = request.message.id](const mcp::ServerMessage& page) { filterResponse(id, page); });
    } else {
        server.forward(request.message);
    }
    if (request.purpose == Purpose::Initialize) {
        m_protocolVersion = request.message.protocolVersion;
    }
    request.state = RequestState::Sent;
    m_state.open.add(std::move(request));
}

void Session::takeFromServer(mcp::ServerMessage message) {
    mcp::matchId(message, [this](const mcp::RequestId& id) { return m_state.open.isInUse(id); });
    if (message.kind == mcp::MessageKind::Notification) {
        takeServerNotification(message);
    } else if (message.kind == mcp::MessageKind::Request) {
        takeServerRequest(message);
    } else if (const OpenRequest* open = m_state.open.find(message.id);
               open != nullptr && open->state == RequestState::Sent && open->purpose != Purpose::ToolList) {
        filterResponse(message.id, message);
    } else {
        m_state.open.forgetCancelled(message.id);
        if (message.id.isNull() && message.errorCode && !m_review.reviewUnrelated(message)) {
            send(Outgoing::Kind::Notification, message.bytes);
        }
    }
}

void Session::takeServerRequest(mcp::ServerMessage request) {
    if (!m_access.admits(request)) {
        m_state.server.send(
            mcp::errorReply(request.id, mcp::ErrorCode::Blocked, "Toolsluice has stopped all calls."));
        return;
    }
    if (const auto denial = m_review.reviewUnrelated(request)) {
        m_state.server.send(mcp::errorReply(request.id, mcp::ErrorCode::Blocked, denial->message));
        return;
    }
    const QByteArray forClient = m_serverRequests.add(request);
    if (m_hasClientInputEnded) {
        endClientInput();
    } else {
        send(Outgoing::Kind::ServerRequest, forClient);
    }
}

void Session::filterResponse(const mcp::RequestId& id, mcp::ServerMessage response) {
    std::optional<OpenRequest> request = m_state.open.take(id);
    if (!request) {
        return;
    }
    if (request->purpose == Purpose::Initialize) {
        m_protocolVersion = mcp::stringAt(response.bytes, {"result", "protocolVersion"}).value_or(QString());
    }
    for (Filter* filter : m_filters) {
        if (filter->onResponse(*request, response) == ResponseStep::Resend) {
            forward(std::move(*request));
            return;
        }
    }
    reply(request->route,
          {.kind = Outgoing::Kind::Reply, .bytes = response.bytes, .errorCode = response.errorCode});
}

void Session::takeServerNotification(mcp::ServerMessage notification) {
    for (Filter* filter : m_filters) {
        filter->onNotification(notification);
    }
    if (notification.bytes.isEmpty() || !m_access.admits(notification)) {
        return;
    }
    OpenRequests& open = m_state.open;
    const auto& named = notification.subscriptionId ? notification.subscriptionId : notification.cancelledId;
    const auto& token = notification.progressToken;
    if (const OpenRequest* subscription = named ? open.find(*named) : nullptr;
        subscription != nullptr && subscription->purpose == Purpose::Listen) {
        const ReplyRoute route = subscription->route;
        const bool hasEnded = notification.cancelledId == named && open.take(*named);
        send(Outgoing::Kind::Related, notification.bytes, route.exchange);
        if (hasEnded) {
            reply(route, {});
        }
    } else if (notification.subscriptionId) {
        return; // The client has ended that subscription.
    } else if (notification.cancelledId) {
        send(Outgoing::Kind::Notification, m_serverRequests.withdraw(notification));
    } else if (const OpenRequest* request = token ? open.findByProgressToken(*token) : nullptr) {
        send(Outgoing::Kind::Related, notification.bytes, request->route.exchange);
    } else if (!token || !open.isTokenCancelled(*token)) {
        // A task's progress goes on after the call that made it has been answered.
        send(Outgoing::Kind::Notification, notification.bytes);
    }
}

void Session::handleServerEnd(const QString& cause, ServerConnection::Delivery delivery) {
    const bool isReplaced = m_state.server.isBeingReplaced();
    const bool keepsPaused = m_toolList.outlastsServer(m_onServerEnd == OnServerEnd::Restart || isReplaced);
    m_state.open.forgetAllCancelled();
    m_review.failTasks();
    auto requests = m_state.open.takeWhere([&](const OpenRequest& each) {
        return !keepsPaused || each.state != RequestState::AwaitingToolList;
    });
    for (const QByteArray& cancellation : m_serverRequests.cancelAll()) {
        send(Outgoing::Kind::Notification, cancellation);
    }
    const bool wasSent = delivery == ServerConnection::Delivery::MaybeSent;
    for (OpenRequest& request : requests) {
        // A client whose handshake fails gives the server up.
        if (isReplaced && request.purpose == Purpose::Initialize && request.state == RequestState::Sent) {
            forward(std::move(request));
            continue;
        }
        const bool mayHaveRun = wasSent && request.message.call && request.state == RequestState::Sent;
        fail(request, mayHaveRun ? cause + " The call may or may not have taken effect." : cause,
             wasSent ? store::Outcome::Failed : store::Outcome::NotSent);
    }
    if (isReplaced) {
        return;
    }
    emit serverEnded(cause);
    if (m_onServerEnd == OnServerEnd::EndSession) {
        finish(cause);
    } else {
        QTimer::singleShot(0, this, [this] {
            if (m_state.takesRequests && !m_state.engine.denialOfEverything()) {
                m_state.server.restartForSubscriptions();
            }
        });
    }
}

void Session::logRestart(const QString& cause) {
    const QString method = "toolsluice/restart";
    const engine::Judgement row = m_state.engine.log(
        {.method = method},
        {.verdict = policy::Verdict::Allow, .message = cause + " It was restarted, and has lost its state."});
    m_state.context.publish(m_state.identity, method, row);
    if (row.isAllowed()) {
        m_state.context.publish(m_state.engine.review(row, {.outcome = store::Outcome::Succeeded}));
    }
}

void Session::finish(const QString& cause) {
    if (!std::exchange(m_hasEnded, true)) {
        m_state.takesRequests = false;
        m_state.context.app().removeSession(id());
        emit ended(cause);
    }
}

void Session::drop(const mcp::Refusal& refusal) {
    recordRefusal(m_state.context, m_state.identity, refusal);
}

void Session::refuseOn(const ReplyRoute& route, mcp::Refusal refusal) {
    drop(refusal);
    // An error under an id that is in flight would pass for the answer to that request.
    if (m_state.open.find(refusal.id) != nullptr) {
        refusal.id = {};
    }
    reply(route, {.kind = Outgoing::Kind::Refusal,
                  .bytes = mcp::refusalReply(refusal),
                  .errorCode = static_cast<int>(refusal.code)});
}

void Session::withdraw(OpenRequest& request, const QByteArray& cancellation) {
    ServerConnection& server = m_state.server;
    const bool isUnsent = request.state != RequestState::Sent || server.withdrawUnsent(request.message.id);
    if (!isUnsent && !server.cancelUnderOwnId(request.message.id, cancellation)) {
        m_state.open.rememberCancelled(request);
        server.send(cancellation);
    }
    logUnanswered(request, "The client cancelled it.",
                  isUnsent ? store::Outcome::NotSent : store::Outcome::Cancelled);
    reply(request.route, {});
}

void Session::fail(OpenRequest& request, const QString& cause, store::Outcome outcome) {
    constexpr auto code = mcp::ErrorCode::InternalError;
    logUnanswered(request, cause, outcome);
    reply(request.route, {.kind = Outgoing::Kind::Reply,
                          .bytes = mcp::errorReply(request.message.id, code, cause),
                          .errorCode = static_cast<int>(code)});
}

void Session::logUnanswered(OpenRequest& request, const QString& cause, store::Outcome outcome) {
    if (request.judgement) {
        m_judge.abandon(request, outcome, cause);
    } else if (request.message.call) {
        drop(refusalOf(request.message, "The call was neither judged nor sent. " + cause));
    }
}

void Session::reply(const ReplyRoute& route, Outgoing message) {
    if (route.batch) {
        const std::optional<QByteArray> whole = route.batch->add(message.bytes);
        if (!whole) {
            return;
        }
        message = {.kind = Outgoing::Kind::Reply, .bytes = *whole};
    }
    message.exchange = route.exchange;
    if (message.bytes.isEmpty()) {
        emit exchangeAbandoned(route.exchange);
    } else {
        emit messageForClient(message);
    }
}

void Session::send(Outgoing::Kind kind, const QByteArray& bytes, Exchange exchange) {
    emit messageForClient({.kind = kind, .bytes = bytes, .exchange = exchange});
}

void logRefusal(Context& context, const QString& server, const QString& grant, const mcp::Refusal& refusal) {
    recordRefusal(context, {.server = server, .grant = grant, .front = link::Front::Http}, refusal);
}

} // namespace toolsluice::gateway
