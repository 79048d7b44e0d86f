#include "core/gateway/server_connection.h"

#include "core/mcp/upstream/stored_secrets.h"
#include "core/mcp/wire/json_text.h"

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
    : m_source(std::move(source)), m_clock(std::move(clock)) {}

void ServerConnection::startOnce() {
    if (!std::exchange(m_wasStarted, true)) {
        launch();
    }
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
    restart(request.method != u"initialize");
    return {};
}

void ServerConnection::restartForSubscriptions() {
    if (!isRunning() && m_setup.hasSubscriptions() && m_endings < 2) {
        restart(true);
    }
}

void ServerConnection::replace(mcp::ServerSource source, const QString& cause) {
    m_source = std::move(source);
    if (m_upstream) {
        m_isBeingReplaced = true;
        end(cause);
        m_isBeingReplaced = false;
        if (!isRunning()) {
            restart(true);
        }
    }
    m_endings = 0;
}

void ServerConnection::restart(bool replaysSetup) {
    launch();
    if (const auto& initialize = m_setup.initialize(); initialize && replaysSetup) {
        m_isReplaying = true;
        const mcp::RequestId id =
            awaitReply(initialize->id, [this](const auto& reply) { finishReplay(reply); });
        m_upstream->send(mcp::withId(initialize->bytes, id));
    }
    emit restarted(m_endCause);
}

void ServerConnection::forward(const mcp::ClientMessage& message) {
    m_setup.noteSent(message);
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
    requestToolPage(std::make_shared<mcp::ToolLister>(), mcp::firstPageRequest(trigger), trigger.id,
                    std::move(handler));
}

void ServerConnection::requestToolPage(const std::shared_ptr<mcp::ToolLister>& lister,
                                       const QByteArray& request, const mcp::RequestId& like,
                                       ToolListHandler handler) {
    const auto takePage = [this, lister, request, like,
                           handler = std::move(handler)](const mcp::ServerMessage& response) {
        const auto tools = toolsOnPage(response);
        if (!tools) {
            handler(tools);
        } else if (lister->addResponse(response.bytes, *tools) == mcp::ToolLister::Status::MorePages) {
            requestToolPage(lister, request, like, handler);
        } else {
            handler(lister->tools());
        }
    };
    send(mcp::withId(lister->nextRequest(request), awaitReply(like, takePage)));
}

void ServerConnection::forwardUnderOwnId(mcp::ClientMessage request, ReplyHandler handler) {
    const mcp::RequestId clientId = request.id;
    request.id =
        awaitReply(clientId, [this, clientId, handler = std::move(handler)](const mcp::ServerMessage& reply) {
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

QStringList ServerConnection::secrets() {
    if (!m_secretsOfSource) {
        m_secretsOfSource = mcp::secretValuesOf(m_source);
    }
    return *m_secretsOfSource + (m_upstream ? m_upstream->revealedSecrets() : m_earlierSecrets);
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
    connect(m_upstream.get(), &mcp::Upstream::hostRefused, this, &ServerConnection::hostRefused);
    connect(m_upstream.get(), &mcp::Upstream::ended, this, &ServerConnection::end);
    m_upstream->start();
    m_upstream->setReadingPaused(m_isReadingPaused);
}

void ServerConnection::retire(std::unique_ptr<mcp::Upstream> upstream) {
    upstream->disconnect(this);
    connect(upstream.get(), &mcp::Upstream::ended, upstream.get(), &QObject::deleteLater);
    upstream->setReadingPaused(false);
    upstream->stop();
    upstream.release()->setParent(this);
}

mcp::RequestId ServerConnection::awaitReply(const mcp::RequestId& like, ReplyHandler handler) {
    mcp::RequestId id = mcp::RequestId::random(like);
    while (usesId(id)) {
        id = mcp::RequestId::random(like);
    }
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
    if (!m_setup.initialized().isEmpty()) {
        send(m_setup.initialized());
    }
    for (const mcp::ClientMessage& request : m_setup.requests()) {
        send(mcp::withId(request.bytes, awaitReply(request.id, [](const mcp::ServerMessage&) {})));
    }
    for (const Waiting& message : std::exchange(m_waitingForReplay, {})) {
        send(message.bytes);
    }
    emit drained();
}

void ServerConnection::receive(mcp::ServerMessage message) {
    mcp::matchId(message, [this](const mcp::RequestId& id) { return usesId(id) || m_setup.awaits(id); });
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
        m_setup.noteResponse(message);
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
    auto finished = std::move(m_upstream);
    if (m_isBeingReplaced && finished->hasStarted()) {
        retire(std::move(finished));
    }
    m_ownRequests.clear();
    m_ownIdsByClientId.clear();
    m_setup.dropUnanswered();
    m_isReplaying = false;
    m_waitingForReplay.clear();
    m_bytesWaiting = 0;
    emit ended(cause, delivery);
    emit drained();
}

} // namespace toolsluice::gateway
