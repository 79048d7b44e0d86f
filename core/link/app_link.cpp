#include "core/link/app_link.h"

#include "core/platform/file_system.h"

#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QLocalSocket>

namespace toolsluice::link {

namespace {

constexpr std::chrono::milliseconds gatheringTime(100);
/// An agent can make up any number of names. The log has them all.
constexpr std::size_t maxGatheredBlocks = 100;

} // namespace

AppLink::AppLink(const store::Home& home, Reach reach)
    : m_socketPath(home.socketPath().value_or(QString())), m_socket(std::make_unique<QLocalSocket>()) {
    m_flushTimer.setSingleShot(true);
    m_flushTimer.setInterval(gatheringTime);
    connect(&m_flushTimer, &QTimer::timeout, this, &AppLink::flush);
    connect(m_socket.get(), &QLocalSocket::connected, this, &AppLink::greet);
    connect(m_socket.get(), &QLocalSocket::bytesWritten, this, &AppLink::flushSoon);
    connect(m_socket.get(), &QLocalSocket::readyRead, this, &AppLink::readAnswers);
    connect(m_socket.get(), &QLocalSocket::disconnected, this, &AppLink::appLost);
    // The next app may have made its socket before we learn that the last one has gone.
    connect(m_socket.get(), &QLocalSocket::disconnected, this, &AppLink::reachApp, Qt::QueuedConnection);
    if (reach == Reach::AnyLaterApp && !m_socketPath.isEmpty()) {
        m_folderWatcher = std::make_unique<QFileSystemWatcher>();
        connect(m_folderWatcher.get(), &QFileSystemWatcher::directoryChanged, this, &AppLink::reachApp);
        m_folderWatcher->addPath(QFileInfo(m_socketPath).path());
    }
    reachApp();
}

AppLink::~AppLink() {
    blockSignals(true);
    flush();
    m_socket->disconnect(this);
    // A write to a pipe on Windows ends only later.
    if (m_socket->bytesToWrite() > 0) {
        m_socket->waitForBytesWritten(static_cast<int>(gatheringTime.count()));
    }
    m_socket->abort();
}

void AppLink::announceLogChange() {
    m_unsent.logChange = true;
    flushSoon();
}

void AppLink::announce(const BlockedCall& call) {
    std::vector<BlockedCall>& blocked = m_unsent.blocked;
    BlockedCall gathered = call;
    const auto earlier = std::ranges::find_if(blocked, [&](const BlockedCall& each) {
        return std::tie(each.server, each.grant, each.tool) == std::tie(call.server, call.grant, call.tool);
    });
    if (earlier != blocked.end()) {
        gathered.count += earlier->count;
        blocked.erase(earlier);
    } else if (blocked.size() == maxGatheredBlocks) {
        blocked.erase(blocked.begin());
    }
    blocked.push_back(std::move(gathered));
    flushSoon();
}

void AppLink::announce(const ServerStatus& status) {
    m_serverStatuses[status.session.server] = status;
    m_unsent.serverStatuses.insert(status.session.server);
    flushSoon();
}

bool AppLink::raiseAlert(const QString& subject, const Alert& alert) {
    // Servers that share a file report the same fault.
    if (m_standingAlerts.value(subject).message == alert.message) {
        return false;
    }
    m_standingAlerts.insert(subject, alert);
    m_unsent.alerts.insert(subject, alert);
    flushSoon();
    return true;
}

void AppLink::addSession(const LiveSession& session) {
    m_sessions.push_back(session);
    m_unsent.sessions = true;
    flushSoon();
}

void AppLink::removeSession(const QString& id) {
    std::erase_if(m_sessions, [&](const LiveSession& session) { return session.id == id; });
    m_unsent.sessions = true;
    flushSoon();
}

bool AppLink::ask(const HeldCall& call) {
    reachApp();
    return sendNow(call);
}

void AppLink::stopAsking(qint64 logRowId) {
    sendNow(HoldEnded{logRowId});
}

bool AppLink::sendNow(const Notice& notice) {
    if (m_socket->state() == QLocalSocket::ConnectedState) {
        m_socket->write(encodeNotice(notice));
        m_socket->flush();
    }
    return m_socket->state() == QLocalSocket::ConnectedState;
}

void AppLink::readAnswers() {
    while (m_socket->canReadLine()) {
        const auto notice = decodeNotice(m_socket->readLine());
        if (const auto* answer = notice ? std::get_if<HoldAnswer>(&*notice) : nullptr) {
            emit answered(*answer);
        }
    }
}

void AppLink::reachApp() {
    if (m_socket->state() == QLocalSocket::UnconnectedState && !m_socketPath.isEmpty()) {
        m_socket->connectToServer(platform::localServerName(m_socketPath));
    }
}

void AppLink::greet() {
    if (!platform::isOurLocalServer(m_socket->socketDescriptor())) {
        m_socketPath.clear();
        m_socket->abort();
        return;
    }
    m_unsent.sessions = true;
    for (const auto& [server, status] : m_serverStatuses) {
        m_unsent.serverStatuses.insert(server);
    }
    m_unsent.alerts.insert(m_standingAlerts);
    flushSoon();
}

void AppLink::flushSoon() {
    if (!m_flushTimer.isActive()) {
        m_flushTimer.start();
    }
}

void AppLink::flush() {
    // The watcher is not enough: the system may have none left to give.
    reachApp();
    if (m_socket->bytesToWrite() > 0) {
        return; // The app has stalled; keep gathering until it reads again.
    }
    const Unsent unsent = std::exchange(m_unsent, {});
    if (m_socket->state() != QLocalSocket::ConnectedState) {
        return;
    }
    QByteArray lines;
    if (unsent.sessions) {
        lines += encodeNotice(SessionList{m_sessions});
    }
    for (const QString& server : unsent.serverStatuses) {
        lines += encodeNotice(m_serverStatuses.at(server));
    }
    if (unsent.logChange) {
        lines += encodeNotice(LogChanged());
    }
    for (const BlockedCall& call : unsent.blocked) {
        lines += encodeNotice(call);
    }
    for (const Alert& alert : unsent.alerts) {
        lines += encodeNotice(alert);
    }
    if (!lines.isEmpty()) {
        m_socket->write(lines);
        m_socket->flush();
    }
}

} // namespace toolsluice::link
