#include "core/gateway/relay.h"

#include "core/gateway/first_contact.h"
#include "core/gateway/session.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

constexpr qsizetype maxOpenRequests = 50'000;
/// Long enough for a slow start, and shorter than clients wait.
constexpr std::chrono::seconds firstContactTimeout(20);

bool awaitsToolList(const OpenRequest& request) {
    return request.isHeld && !request.judgement;
}

} // namespace

Relay::Relay(Session& session, Context& context, const Access& access, const SessionOptions& options)
    : m_session(session), m_context(context), m_line(options.source, context.clock()),
      m_restartsServer(options.onServerEnd == OnServerEnd::Restart),
      m_tools(context, options.server, m_line, options.listingTimeout),
      m_enforcer(
          context, access, [this](const QString& tool) { return m_tools.categoryOf(tool); },
          engine::startingFoldersOf(options.source)),
      m_gate(m_enforcer, context, [this](const mcp::RequestId& id, link::HoldEnd end) { endHold(id, end); }),
      m_replier([&session](const Outgoing& message) { emit session.messageForClient(message); },
                [&session](Exchange exchange) { emit session.exchangeAbandoned(exchange); }),
      m_announcedPolicy(m_enforcer.currentPolicy()) {
    connect(&m_line, &ServerConnection::messageReceived, this, &Relay::fromServer);
    connect(&m_line, &ServerConnection::ended, this, &Relay::failAll);
    connect(&m_line, &ServerConnection::restarted, this,
            [this](const QString& cause) { m_enforcer.logRestart(cause); });
    m_enforcer.setVeto([this](const QString& tool) { return m_tools.vetoOf(tool); });
    connect(&m_tools, &ToolWatch::listingEnded, this, &Relay::passThoseAwaitingList);
    connect(&m_tools, &ToolWatch::withheldChanged, this, &Relay::announceListChange);
    connect(&context, &Context::filesChanged, this, &Relay::announcePolicyChange);
}

Relay::~Relay() {
    for (const OpenRequest& request : m_open.takeWhere([](const OpenRequest&) { return true; })) {
        const bool isUnsent = m_line.withdrawUnsent(request.message.id);
        logUnanswered(request, "The session ended.",
                      isUnsent ? store::Outcome::NotSent : store::Outcome::Cancelled);
    }
    m_gate.failTasks();
}

void Relay::fromClient(const mcp::ClientMessage& message, const ReplyRoute& route) {
    if (message.kind == mcp::MessageKind::Request) {
        takeRequest(message, route);
    } else if (message.kind == mcp::MessageKind::Notification) {
        takeNotification(message);
    } else if (const auto response = m_serverRequests.answer(message)) {
        m_line.send(*response);
    }
}

void Relay::refuse(const mcp::Refusal& refusal, const ReplyRoute& route) {
    // An error under an id that is in flight would pass for the answer to that request.
    mcp::Refusal answer = refusal;
    if (m_open.find(refusal.id) != nullptr) {
        answer.id = {};
    }
    m_enforcer.logRefusal(refusal);
    m_replier.reply(route, mcp::refusalReply(answer), static_cast<int>(refusal.code),
                    Outgoing::Kind::Refusal);
}

void Relay::cancel(Exchange exchange) {
    const auto isOfExchange = [&](const OpenRequest& request) {
        return request.route.exchange == exchange && request.purpose != Purpose::Initialize;
    };
    for (const OpenRequest& request : m_open.takeWhere(isOfExchange)) {
        withdraw(request, cancellationOf(request.message.id, "The client hung up."));
    }
}

void Relay::endClientInput() {
    m_hasClientInputEnded = true;
    // The client may be gone, and a later click must not run a call that nobody awaits.
    for (const mcp::RequestId& id : m_open.idsWhere(&OpenRequest::awaitsApproval)) {
        endHold(id, link::HoldEnd::Withdrawn);
    }
    for (const QByteArray& error : m_serverRequests.failAll()) {
        m_line.send(error);
    }
}

void Relay::takeRequest(const mcp::ClientMessage& message, const ReplyRoute& route) {
    if (m_open.isInUse(message.id)) {
        refuse(refusalOf(message, "This request's id is still in use by an earlier request."), route);
        return;
    }
    if (m_open.size() >= maxOpenRequests) {
        refuse(refusalOf(message, "Too many requests are awaiting an answer."), route);
        return;
    }
    OpenRequest request{.message = message, .purpose = purposeOf(message.method), .route = route};
    if (!m_takesRequests) {
        fail(request, "The session has ended.", store::Outcome::NotSent);
    } else if (m_enforcer.awaitsFirstContact(request.purpose)) {
        holdForFirstContact(std::move(request));
    } else if (m_tools.isListing() || (message.call && m_tools.holdsBack(message))) {
        holdForList(std::move(request));
    } else {
        pass(std::move(request));
    }
}

void Relay::takeNotification(const mcp::ClientMessage& notification) {
    if (dependsOnPolicy(purposeOf(notification.method))) {
        // A lenient server might act on it.
        drop(refusalOf(notification, "This method needs an id, so the message was dropped."));
        return;
    }
    const OpenRequest* cancelled =
        notification.cancelledId ? m_open.find(*notification.cancelledId) : nullptr;
    if (cancelled == nullptr && m_tools.isListing() && std::ssize(m_backlog) < maxOpenRequests) {
        m_backlog.push_back(notification);
    } else if (cancelled == nullptr) {
        m_line.forward(notification);
    } else if (cancelled->purpose != Purpose::Initialize) {
        withdraw(*m_open.take(*notification.cancelledId), notification.bytes);
    }
}

void Relay::pass(OpenRequest request) {
    const auto ownReply = m_gate.check(request);
    if (request.awaitsApproval()) {
        const Exchange exchange = request.route.exchange;
        request.isHeld = true;
        m_open.add(std::move(request));
        emit m_session.exchangeHeld(exchange);
        return;
    }
    if (request.judgement) {
        emit m_session.judged(*request.judgement);
    }
    if (ownReply) {
        m_replier.reply(request.route, ownReply->bytes, ownReply->errorCode);
        return;
    }
    if (const auto running = m_line.ensureRunningFor(request.message); !running) {
        fail(request, running.error().message, store::Outcome::NotSent);
        return;
    }
    if (request.purpose == Purpose::ToolList) {
        m_line.forwardUnderOwnId(request.message,
                                 [this, asked = request.message](const mcp::ServerMessage& page) {
                                     relayToolPage(asked.id, asked.bytes, page, 0);
                                 });
    } else {
        m_line.forward(request.message);
    }
    if (request.purpose == Purpose::Initialize) {
        m_protocolVersion = request.message.protocolVersion;
    }
    m_open.add(std::move(request));
}

void Relay::endHold(const mcp::RequestId& id, link::HoldEnd end) {
    if (auto request = m_open.take(id)) {
        request->isHeld = false;
        request->holdEnd = m_takesRequests ? end : link::HoldEnd::Withdrawn;
        pass(std::move(*request));
    }
}

void Relay::holdForFirstContact(OpenRequest request) {
    if (const auto running = m_line.ensureRunningFor(request.message); !running) {
        fail(request, running.error().message, store::Outcome::NotSent);
        return;
    }
    if (!std::exchange(m_isListingForFirstContact, true)) {
        listToolsFor(request.message, m_line, [this](const auto& tools) { finishFirstContact(tools); });
        // A list that comes later still gives the policy.
        m_context.callLater(firstContactTimeout, this, [this, attempt = ++m_firstContactAttempts] {
            if (m_isListingForFirstContact && attempt == m_firstContactAttempts) {
                finishFirstContact(std::vector<Tool>());
            }
        });
    }
    holdForList(std::move(request));
}

void Relay::holdForList(OpenRequest request) {
    m_backlog.push_back(request.message);
    request.isHeld = true;
    m_open.add(std::move(request));
}

void Relay::finishFirstContact(const Result<std::vector<Tool>>& tools) {
    m_isListingForFirstContact = false;
    m_tools.takeList(tools);
    m_enforcer.adoptRecommendedPolicy(tools);
    m_announcedPolicy = m_enforcer.currentPolicy();
    passThoseAwaitingList();
}

void Relay::passThoseAwaitingList() {
    // One at a time, so that the session never seems to have nothing left to answer.
    for (const mcp::ClientMessage& message : std::exchange(m_backlog, {})) {
        if (message.kind == mcp::MessageKind::Notification) {
            m_line.forward(message);
            continue;
        }
        const OpenRequest* open = m_open.find(message.id);
        if (open == nullptr || !awaitsToolList(*open)) {
            continue;
        }
        OpenRequest request = *m_open.take(message.id);
        request.isHeld = false;
        if (m_takesRequests) {
            pass(std::move(request));
        } else {
            fail(request, "The session has ended.", store::Outcome::NotSent);
        }
    }
    if (m_hasClientInputEnded) {
        endClientInput();
    }
}

void Relay::withdraw(const OpenRequest& request, const QByteArray& cancellation) {
    const bool isUnsent = request.isHeld || m_line.withdrawUnsent(request.message.id);
    if (!isUnsent && !m_line.cancelUnderOwnId(request.message.id, cancellation)) {
        m_open.rememberCancelled(request);
        m_line.send(cancellation);
    }
    m_news.forget(request.message.id);
    logUnanswered(request, "The client cancelled it.",
                  isUnsent ? store::Outcome::NotSent : store::Outcome::Cancelled);
    m_replier.leaveUnanswered(request.route);
}

void Relay::logUnanswered(const OpenRequest& request, const QString& cause, store::Outcome outcome) {
    if (request.message.call && !request.judgement) {
        drop(refusalOf(request.message, "The call was neither judged nor sent. " + cause));
    } else {
        m_gate.logUnanswered(request, outcome);
    }
}

void Relay::fail(const OpenRequest& request, const QString& cause, store::Outcome outcome) {
    constexpr auto code = mcp::ErrorCode::InternalError;
    m_news.forget(request.message.id);
    logUnanswered(request, cause, outcome);
    m_replier.reply(request.route, mcp::errorReply(request.message.id, code, cause), static_cast<int>(code));
}

void Relay::failAll(const QString& cause, ServerConnection::Delivery delivery) {
    // The gateway's own request for the list may be what ended the server, and must not cost the client a
    // call.
    const bool retries = m_restartsServer && m_takesRequests && m_line.hasAnswered() &&
                         !m_isListingForFirstContact && !m_backlog.empty();
    if (retries) {
        QTimer::singleShot(0, this, &Relay::passThoseAwaitingList);
    } else {
        m_backlog.clear();
    }
    m_isListingForFirstContact = false;
    m_open.forgetAllCancelled();
    m_gate.failTasks();
    const auto requests =
        m_open.takeWhere([&](const OpenRequest& each) { return !retries || !awaitsToolList(each); });
    for (const QByteArray& cancellation : m_serverRequests.cancelAll()) {
        send(Outgoing::Kind::Notification, cancellation);
    }
    const bool wasSent = delivery == ServerConnection::Delivery::MaybeSent;
    for (const OpenRequest& request : requests) {
        const bool mayHaveRun = wasSent && request.message.call && !request.isHeld;
        fail(request, mayHaveRun ? cause + " The call may or may not have taken effect." : cause,
             wasSent ? store::Outcome::Failed : store::Outcome::NotSent);
    }
}

void Relay::announcePolicyChange() {
    const policy::CompiledPolicy current = m_enforcer.currentPolicy();
    if (&current.policy() == &m_announcedPolicy.policy() || current.policy() == m_announcedPolicy.policy()) {
        return;
    }
    m_announcedPolicy = current;
    announceListChange();
}

void Relay::announceListChange() {
    for (const Outgoing& notification : m_news.notifications(m_open)) {
        emit m_session.messageForClient(notification);
    }
}

void Relay::send(Outgoing::Kind kind, const QByteArray& bytes, Exchange exchange) {
    emit m_session.messageForClient({.kind = kind, .bytes = bytes, .exchange = exchange});
}

} // namespace toolsluice::gateway
