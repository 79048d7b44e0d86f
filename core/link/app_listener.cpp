#include "core/link/app_link.h"
#include "core/mcp/wire/line_framer.h"
#include "core/platform/file_system.h"

#include <QFile>
#include <QLocalServer>
#include <QLocalSocket>
#include <QLockFile>
#include <QThread>

namespace toolsluice::link {

namespace {

/// Room for the largest held call, escaped.
constexpr qsizetype maxNoticeBytes = 8 * maxHeldCallBytes;

/// The first app may hold the lock and not be listening yet, or be about to quit.
constexpr int launchAttempts = 50;
constexpr int launchPauseMs = 100;

bool askToRaise(const QString& socketPath) {
    QLocalSocket socket;
    socket.connectToServer(platform::localServerName(socketPath));
    if (!socket.waitForConnected(launchPauseMs)) {
        return false;
    }
    socket.write(encodeNotice(RaiseWindow()));
    return socket.flush() || socket.waitForBytesWritten(launchPauseMs);
}

Result<AppListener::Launch> lockOrRaise(QLockFile& lock, const QString& socketPath) {
    for (int attempt = 0; attempt < launchAttempts; ++attempt) {
        if (lock.tryLock(0)) {
            return AppListener::Launch::First;
        }
        if (lock.error() != QLockFile::LockFailedError) {
            return failure(QString("Cannot create %1.").arg(lock.fileName()));
        }
        if (askToRaise(socketPath)) {
            return AppListener::Launch::Second;
        }
        QThread::msleep(launchPauseMs);
    }
    return failure(
        QString("Toolsluice is running already but does not answer. It holds %1.").arg(lock.fileName()));
}

} // namespace

AppListener::AppListener(store::Home home, QObject* parent) : QObject(parent), m_home(std::move(home)) {}

AppListener::~AppListener() {
    // The server destroys its sockets, which then report that they are disconnected.
    if (m_server) {
        for (QLocalSocket* socket : m_server->findChildren<QLocalSocket*>()) {
            socket->disconnect(this);
        }
    }
}

Result<AppListener::Launch> AppListener::listen() {
    const auto path = m_home.socketPath();
    if (!path) {
        return failure(path.error());
    }
    m_lock = std::make_unique<QLockFile>(*path + ".lock");
    m_lock->setStaleLockTime(0);
    auto launch = lockOrRaise(*m_lock, *path);
    if (launch != Launch::First) {
        return launch;
    }

    QFile::remove(*path);
    m_server = std::make_unique<QLocalServer>();
    m_server->setSocketOptions(QLocalServer::UserAccessOption);
    m_server->setListenBacklogSize(1024);
    connect(m_server.get(), &QLocalServer::newConnection, this, [this] {
        while (QLocalSocket* socket = m_server->nextPendingConnection()) {
            accept(socket);
        }
    });
    if (!m_server->listen(platform::localServerName(*path))) {
        return failure(QString("Cannot listen at %1: %2").arg(*path, m_server->errorString()));
    }
    // Gateways watch the folder for a new app, and a pipe leaves nothing there by itself.
    std::ignore = QFile(*path).open(QIODevice::NewOnly);
    return launch;
}

std::vector<LiveSession> AppListener::liveSessions() const {
    std::vector<LiveSession> all;
    for (const auto& [socket, sessions] : m_sessions) {
        all.insert(all.end(), sessions.begin(), sessions.end());
    }
    std::ranges::sort(all, {},
                      [](const LiveSession& each) { return std::tie(each.server, each.grant, each.id); });
    return all;
}

std::optional<ServerStatus> AppListener::serverStatus(const QString& server) const {
    const auto entry = m_serverStatuses.find(server);
    return entry == m_serverStatuses.end() ? std::nullopt : std::optional(entry->second);
}

const HeldCall* AppListener::findHeldCall(qint64 logRowId) const {
    const auto found = std::ranges::find(m_heldCalls, logRowId, &HeldCall::logRowId);
    return found == m_heldCalls.end() ? nullptr : &*found;
}

void AppListener::answer(qint64 logRowId, Answer answer, const QString& reason) {
    if (QLocalSocket* holder = m_holders.value(logRowId)) {
        holder->write(encodeNotice(HoldAnswer{logRowId, answer, reason}));
        removeHeldCall(logRowId);
    }
}

void AppListener::addHeldCall(QLocalSocket* sender, const HeldCall& call) {
    if (m_heldCalls.size() >= maxHeldCalls || m_holders.contains(call.logRowId)) {
        sender->write(encodeNotice(HoldAnswer{call.logRowId, Answer::TooManyWaiting}));
        return;
    }
    m_holders.insert(call.logRowId, sender);
    m_heldCalls.push_back(call);
    emit heldCallsChanged();
    emit callHeld(call);
}

void AppListener::removeHeldCall(qint64 logRowId) {
    m_holders.remove(logRowId);
    std::erase_if(m_heldCalls, [&](const HeldCall& call) { return call.logRowId == logRowId; });
    emit heldCallsChanged();
}

void AppListener::accept(QLocalSocket* socket) {
    connect(socket, &QLocalSocket::readyRead, this,
            [this, socket, framer = mcp::LineFramer(maxNoticeBytes)]() mutable {
                for (const mcp::Line& line : framer.feed(socket->readAll())) {
                    if (const auto notice = decodeNotice(line.bytes)) {
                        handle(socket, *notice);
                    }
                }
            });
    connect(socket, &QLocalSocket::disconnected, this, [this, socket] { forget(socket); });
}

void AppListener::handle(QLocalSocket* sender, const Notice& notice) {
    if (const auto* call = std::get_if<BlockedCall>(&notice)) {
        emit callBlocked(*call);
    } else if (const auto* alert = std::get_if<Alert>(&notice)) {
        emit alertRaised(*alert);
    } else if (const auto* list = std::get_if<SessionList>(&notice)) {
        m_sessions[sender] = list->sessions;
        emit liveSessionsChanged();
    } else if (const auto* status = std::get_if<ServerStatus>(&notice)) {
        m_serverStatuses[status->session.server] = *status;
        emit serverStatusChanged(*status);
    } else if (const auto* held = std::get_if<HeldCall>(&notice)) {
        addHeldCall(sender, *held);
    } else if (const auto* end = std::get_if<HoldEnded>(&notice)) {
        if (m_holders.value(end->logRowId) == sender) {
            removeHeldCall(end->logRowId);
        }
    } else if (std::holds_alternative<RaiseWindow>(notice)) {
        emit raiseRequested();
    } else if (std::holds_alternative<LogChanged>(notice)) {
        emit logChanged();
    }
}

void AppListener::forget(QLocalSocket* socket) {
    socket->deleteLater();
    for (const qint64 logRowId : m_holders.keys(socket)) {
        removeHeldCall(logRowId);
        emit heldCallAbandoned(logRowId);
    }
    if (m_sessions.erase(socket) > 0) {
        emit liveSessionsChanged();
        // A gateway that was killed may have logged rows that it never announced.
        emit logChanged();
    }
}

} // namespace toolsluice::link
