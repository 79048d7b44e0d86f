#include "core/gateway/server_monitor.h"

#include "core/base/text.h"
#include "core/gateway/context.h"
#include "core/mcp/wire/json_text.h"
#include "core/platform/diagnostics.h"

namespace toolsluice::gateway {

namespace {

constexpr std::chrono::milliseconds stderrReportDelay(250);
constexpr qsizetype maxCauseLength = 2000;

} // namespace

ServerMonitor::ServerMonitor(link::AppLink& app, link::LiveSession session,
                             const ServerConnection& connection, bool mayRestart)
    : m_app(app), m_connection(connection),
      m_mayRestart(mayRestart), m_status{.session = std::move(session)} {
    m_stderrTimer.setSingleShot(true);
    m_stderrTimer.setInterval(stderrReportDelay);
    connect(&m_stderrTimer, &QTimer::timeout, this, [this] { report(m_status.state); });
    connect(&connection, &ServerConnection::stderrReceived, this, [this] {
        if (!m_stderrTimer.isActive()) {
            m_stderrTimer.start();
        }
    });
    connect(&connection, &ServerConnection::restarted, this, [this] { report(link::ServerState::Running); });
    connect(&connection, &ServerConnection::remoteResponded, this, &ServerMonitor::noteRemoteResponse);
    connect(&connection, &ServerConnection::ended, this, &ServerMonitor::noteEnd);
    report(link::ServerState::Running);
}

ServerMonitor::~ServerMonitor() {
    if (m_status.state == link::ServerState::Running) {
        report(link::ServerState::Stopped);
    } else if (m_status.state == link::ServerState::Restarting ||
               m_status.state == link::ServerState::Unreachable) {
        report(link::ServerState::Failed);
    }
}

void ServerMonitor::noteRemoteResponse(const mcp::ServerMessage& response) {
    if (response.errorCode == static_cast<int>(mcp::ErrorCode::Unreachable)) {
        m_status.cause = shortened(mcp::stringAt(response.bytes, {"error", "message"}).value_or(QString()),
                                   maxCauseLength);
        report(link::ServerState::Unreachable);
    } else if (m_status.state == link::ServerState::Unreachable) {
        report(link::ServerState::Running);
    }
}

void ServerMonitor::noteEnd(const QString& cause) {
    if (m_connection.isBeingReplaced()) {
        return;
    }
    if (m_connection.wasStopped()) {
        report(link::ServerState::Stopped);
        return;
    }
    m_status.cause = shortened(cause, maxCauseLength);
    report(m_mayRestart && m_connection.hasAnswered() ? link::ServerState::Restarting
                                                      : link::ServerState::Failed);
}

void ServerMonitor::report(link::ServerState state) {
    m_stderrTimer.stop();
    if (std::exchange(m_status.state, state) != state) {
        qCDebug(gatewayLog).noquote() << m_status.session.server << "is now" << link::nameOf(state);
    }
    m_status.recentStderr = m_connection.recentStderr().toUtf8();
    m_app.announce(m_status);
}

} // namespace toolsluice::gateway
