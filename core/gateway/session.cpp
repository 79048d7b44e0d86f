#include "core/gateway/session.h"

#include "core/gateway/relay.h"
#include "core/gateway/server_monitor.h"
#include "core/mcp/wire/json_text.h"

#include <QRandomGenerator>

namespace toolsluice::gateway {

namespace {

constexpr qint64 maxBytesAheadOfServer = qint64(4) << 20;

using ParsedMessage = tl::expected<mcp::ClientMessage, mcp::Refusal>;

/// Nothing may answer a notification, not even an error. A `tools/call` with no id is one.
bool isRefusedNotification(const QByteArray& bytes, const mcp::Refusal& refusal) {
    return refusal.code != mcp::ErrorCode::ParseError && refusal.id.isNull() && !refusal.method.isEmpty() &&
           !mcp::valueAt(bytes, {"id"});
}

} // namespace

Session::Session(Context& context, const SessionOptions& options, QObject* parent)
    : QObject(parent), m_context(context),
      m_id(QString("%1").arg(QRandomGenerator::system()->generate64(), 16, 16, QChar('0'))),
      m_onServerEnd(options.onServerEnd) {
    const Access access{
        .session = {.id = m_id, .server = options.server, .grant = options.grant, .front = options.front},
        .policyPath = options.policyPath,
        .hasOwnLimits = options.hasOwnLimits,
        .isServerLocal = std::holds_alternative<mcp::CommandSource>(options.source)};
    m_relay = std::make_unique<Relay>(*this, context, access, options);
    m_monitor = std::make_unique<ServerMonitor>(context.app(), access.session, m_relay->line(),
                                                m_onServerEnd == OnServerEnd::Restart);
    connect(&m_relay->line(), &ServerConnection::stderrReceived, this, &Session::serverStderr);
    connect(&m_relay->line(), &ServerConnection::drained, this, &Session::serverCaughtUp);
    connect(&m_relay->line(), &ServerConnection::ended, this, &Session::handleServerEnd);
    context.app().addSession(access.session);
}

Session::~Session() {
    m_context.app().removeSession(m_id);
}

QString Session::id() const {
    return m_id;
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
        m_relay->drop(message.error());
        return Receipt::Accepted;
    }
    refuse(message.error(), exchange);
    return Receipt::Answered;
}

Session::Receipt Session::receive(const mcp::ClientMessage& message, Exchange exchange) {
    m_relay->fromClient(message, {.exchange = exchange});
    return message.kind == mcp::MessageKind::Request ? Receipt::Answered : Receipt::Accepted;
}

void Session::refuse(const mcp::Refusal& refusal, Exchange exchange) {
    m_relay->refuse(refusal, {.exchange = exchange});
}

void Session::cancel(Exchange exchange) {
    m_relay->cancel(exchange);
}

bool Session::isAwaitingReplies() const {
    return m_relay->isAwaitingReplies();
}

bool Session::hasServerAnswered() const {
    return m_relay->line().hasAnswered();
}

void Session::endClientInput() {
    m_relay->endClientInput();
}

bool Session::isServerBehind() const {
    return m_relay->line().bytesToSend() > maxBytesAheadOfServer;
}

void Session::setClientBehind(bool isBehind) {
    m_relay->line().setReadingPaused(isBehind);
}

void Session::close() {
    m_onServerEnd = OnServerEnd::EndSession;
    m_relay->stopTakingRequests();
    if (m_relay->line().isRunning()) {
        m_relay->line().stop();
    } else {
        QTimer::singleShot(0, this, [this] { finish("The session was closed."); });
    }
}

Session::Receipt Session::receiveBatch(const QByteArray& bytes, Exchange exchange) {
    auto items = mcp::splitBatch(bytes);
    if (!m_relay->takesBatches()) {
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
            m_relay->drop(message.error());
            continue;
        }
        route.batch->missing += !message || message->kind == mcp::MessageKind::Request ? 1 : 0;
        messages.push_back(std::move(message));
    }
    const Receipt receipt = route.batch->missing > 0 ? Receipt::Answered : Receipt::Accepted;
    for (const ParsedMessage& message : messages) {
        if (message) {
            m_relay->fromClient(*message, route);
        } else {
            m_relay->refuse(message.error(), route);
        }
    }
    return receipt;
}

void Session::handleServerEnd(const QString& cause) {
    emit serverEnded(cause);
    if (m_onServerEnd == OnServerEnd::EndSession) {
        finish(cause);
    }
}

void Session::finish(const QString& cause) {
    if (!std::exchange(m_hasEnded, true)) {
        m_relay->stopTakingRequests();
        m_context.app().removeSession(m_id);
        emit ended(cause);
    }
}

void logRefusal(Context& context, const QString& server, const QString& grant, const mcp::Refusal& refusal) {
    Enforcer(context, {.session = {.server = server, .grant = grant, .front = link::Front::Http}})
        .logRefusal(refusal);
}

} // namespace toolsluice::gateway
