#include "core/gateway/server_connection.h"

#include "core/mcp/upstream/stored_secrets.h"
#include "core/mcp/wire/json_text.h"

#include <QRandomGenerator>

#include <algorithm>

namespace toolsluice::gateway {

namespace {

constexpr qsizetype keptStderrLength = 8192;

/// None after a single ending, then 1, 2, 4 ... 32 seconds.
std::chrono::seconds backoffAfter(int endings) {
    return std::chrono::seconds(endings < 2 ? 0 : 1 << std::min(endings - 2, 5));
}

Result<std::vector<Tool>> toolsOnPage(const mcp::ServerMessage& response) {
    if (response.errorCode == static_cast<int>(mcp::ErrorCode::MethodNotFound)) {
        return std::vector<Tool>(); // A server of resources or prompts alone.
    }
    if (auto tools = mcp::toolsInResponse(response.bytes)) {
        return std::move(*tools);
    }
    return failure(mcp::stringAt(response.bytes, {"error", "message"}).value_or("The server gave no list."));
}

} // namespace

ServerConnection::ServerConnection(mcp::ServerSource source, Clock clock)
    : m_source(std::move(source)), m_clock(std::move(clock)),
      m_ownIdPrefix(QString("toolsluice-%1-").arg(QRandomGenerator::system()->generate(), 0, 16)) {
    launch();
}

Result<> ServerConnection::ensureRunningFor(const mcp::ClientMessage& request) {
    if (isRunning()) {
        return {};
    }
    const Instant now = m_clock();
    m_endedAt = std::min(m_endedAt, now);
    if (const Duration backoff = m_endedAt + backoffAfter(m_endings) - now; backoff > Duration::zero()) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(backoff).count();
        return failure(QString("%1 It has ended %2 times in a row. Try again in %3 s.")
                           .arg(m_endCause, QString::number(m_endings), QString::number(seconds)));
    }
    launch();
    if (!m_initialize.isEmpty() && request.method != u"initialize") {
        m_isReplaying = true;
        m_upstream->send(
            mcp::withId(m_initialize, awaitReply([this](const auto& reply) { finishReplay(reply); })));
    }
    emit restarted(m_endCause);
    return {};
}

void ServerConnection::forward(const mcp::ClientMessage& message) {
    if (message.method == u"initialize") {
        m_unansweredInitialize = message;
    } else if (message.method == u"notifications/initialized") {
        m_initialized = message.bytes;
    }
    if (m_isReplaying) {
        send(message.bytes);
        if (message.kind == mcp::MessageKind::Request) {
            m_waitingForReplay.back().id = message.id;
        }
    } else if (m_upstream) {
        m_upstream->forward(message);
    }
}

void ServerConnection::send(const QByteArray& message) {
    if (m_isReplaying) {
        m_waitingForReplay.push_back({.bytes = message});
        m_bytesWaiting += message.size();
    } else if (m_upstream) {
        m_upstream->send(message);
    }
}

void ServerConnection::listTools(const mcp::ClientMessage& trigger, ToolListHandler handler) {
    requestToolPage(std::make_shared<mcp::ToolLister>(), mcp::firstPageRequest(trigger), std::move(handler));
}

void ServerConnection::requestToolPage(const std::shared_ptr<mcp::ToolLister>& lister,
                                       const QByteArray& request, ToolListHandler handler) {
    const auto takePage = [this, lister, request,
                           handler = std::move(handler)](const mcp::ServerMessage& response) {
        const auto tools = toolsOnPage(response);
        if (!tools) {
            handler(tools);
        } else if (lister->addResponse(response.bytes, *tools) == mcp::ToolLister::Status::MorePages) {
            requestToolPage(lister, request, handler);
        } else {
            handler(lister->tools());
        }
    };
    send(mcp::withId(lister->nextRequest(request), awaitReply(takePage)));
}

void ServerConnection::forwardUnderOwnId(mcp::ClientMessage request, ReplyHandler handler) {
    const mcp::RequestId clientId = request.id;
    request.id = awaitReply([this, clientId, handler = std::move(handler)](const mcp::ServerMessage& reply) {
        m_ownIdsByClientId.remove(clientId);
        noteAnswer();
        handler(reply);
    });
    request.bytes = mcp::withId(request.bytes, request.id);
    m_ownIdsByClientId.insert(clientId, request.id);
    forward(request);
}

bool ServerConnection::cancelUnderOwnId(const mcp::RequestId& clientId, const QByteArray& cancellation) {
    const mcp::RequestId ownId = m_ownIdsByClientId.take(clientId);
    if (!m_ownRequests.remove(ownId)) {
        return false;
    }
    send(mcp::withValueAt(cancellation, {"params", "requestId"}, ownId.json()));
    return true;
}

bool ServerConnection::withdrawUnsent(const mcp::RequestId& id) {
    const auto found =
        std::ranges::find_if(m_waitingForReplay, [&](const Waiting& each) { return each.id == id; });
    if (found == m_waitingForReplay.end()) {
        return false;
    }
    m_bytesWaiting -= found->bytes.size();
    m_waitingForReplay.erase(found);
    return true;
}

QString ServerConnection::recentStderr() const {
    return m_upstream ? QString(m_earlierStderr + m_upstream->recentStderr()).right(keptStderrLength)
                      : m_earlierStderr;
}

QStringList ServerConnection::secrets() const {
    return mcp::secretValuesOf(m_source) + (m_upstream ? m_upstream->revealedSecrets() : m_earlierSecrets);
}

qint64 ServerConnection::bytesToSend() const {
    return m_upstream ? m_bytesWaiting + m_upstream->bytesToSend() : 0;
}

void ServerConnection::setReadingPaused(bool isPaused) {
    if (std::exchange(m_isReadingPaused, isPaused) != isPaused && m_upstream) {
        m_upstream->setReadingPaused(isPaused);
    }
}

void ServerConnection::stop() {
    m_wasStopped = true;
    m_upstream->stop();
}

void ServerConnection::launch() {
    m_isStarting = true;
    m_upstream = mcp::makeUpstream(m_source);
    connect(m_upstream.get(), &mcp::Upstream::messageReceived, this, &ServerConnection::receive);
    connect(m_upstream.get(), &mcp::Upstream::stderrReceived, this, &ServerConnection::stderrReceived);
    connect(m_upstream.get(), &mcp::Upstream::drained, this, &ServerConnection::drained);
    connect(m_upstream.get(), &mcp::Upstream::ended, this, &ServerConnection::end);
    m_upstream->start();
    m_upstream->setReadingPaused(m_isReadingPaused);
}

mcp::RequestId ServerConnection::awaitReply(ReplyHandler handler) {
    auto id = mcp::RequestId::fromString(m_ownIdPrefix + QString::number(++m_ownRequestCount));
    m_ownRequests[id] = std::move(handler);
    return id;
}

void ServerConnection::noteAnswer() {
    m_endings = 0;
    m_hasAnswered = true;
}

void ServerConnection::finishReplay(const mcp::ServerMessage& reply) {
    if (reply.errorCode) {
        const QString reason = mcp::stringAt(reply.bytes, {"error", "message"}).value_or(QString());
        end(QString("The server was restarted, and refused the client's handshake. " + reason).trimmed());
        return;
    }
    m_isReplaying = false;
    m_bytesWaiting = 0;
    if (!m_initialized.isEmpty()) {
        send(m_initialized);
    }
    for (const Waiting& message : std::exchange(m_waitingForReplay, {})) {
        send(message.bytes);
    }
    emit drained();
}

void ServerConnection::receive(const mcp::ServerMessage& message) {
    if (message.kind == mcp::MessageKind::Response) {
        m_isStarting = false;
        if (std::holds_alternative<mcp::UrlSource>(m_source)) {
            emit remoteResponded(message);
        }
        if (const ReplyHandler handler = m_ownRequests.take(message.id)) {
            handler(message);
            return;
        }
        noteAnswer();
        if (m_unansweredInitialize && m_unansweredInitialize->id == message.id) {
            if (!message.errorCode) {
                m_initialize = m_unansweredInitialize->bytes;
            }
            m_unansweredInitialize.reset();
        }
    }
    emit messageReceived(message);
}

void ServerConnection::end(const QString& cause) {
    const Delivery delivery = m_isReplaying ? Delivery::NeverSent : Delivery::MaybeSent;
    m_endCause = cause;
    m_endedAt = m_clock();
    ++m_endings;
    m_earlierStderr = recentStderr();
    m_earlierSecrets = m_upstream ? m_upstream->revealedSecrets() : m_earlierSecrets;
    // The message being handled, or `cause`, may belong to the upstream.
    const auto finished = std::move(m_upstream);
    m_ownRequests.clear();
    m_ownIdsByClientId.clear();
    m_unansweredInitialize.reset();
    m_isReplaying = false;
    m_waitingForReplay.clear();
    m_bytesWaiting = 0;
    emit ended(cause, delivery);
    emit drained();
}

} // namespace toolsluice::gateway
