#include "core/gateway/server_monitor.h"

#include "core/base/text.h"
#include "core/mcp/wire/json_text.h"

namespace toolsluice::gateway {

namespace {

constexpr std::chrono::milliseconds stderrReportDelay(250);
constexpr qsizetype maxCauseLength = 2000;

} // namespace

ServerMonitor::ServerMonitor(link::AppLink& app, link::LiveSession session, const ServerConnection& line,
                             bool mayRestart)
    : m_app(app), m_line(line), m_mayRestart(mayRestart), m_status{.session = std::move(session)} {
    m_stderrTimer.setSingleShot(true);
    m_stderrTimer.setInterval(stderrReportDelay);
    connect(&m_stderrTimer, &QTimer::timeout, this, [this] { report(m_status.state); });
    connect(&line, &ServerConnection::stderrReceived, this, [this] {
        if (!m_stderrTimer.isActive()) {
            m_stderrTimer.start();
        }
    });
    connect(&line, &ServerConnection::restarted, this, [this] { report(link::ServerState::Running); });
    connect(&line, &ServerConnection::remoteResponded, this, &ServerMonitor::noteRemoteResponse);
    connect(&line, &ServerConnection::ended, this, &ServerMonitor::noteEnd);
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
    if (m_line.wasStopped()) {
        report(link::ServerState::Stopped);
        return;
    }
    m_status.cause = shortened(cause, maxCauseLength);
    report(m_mayRestart && m_line.hasAnswered() ? link::ServerState::Restarting : link::ServerState::Failed);
}

void ServerMonitor::report(link::ServerState state) {
    m_stderrTimer.stop();
    m_status.state = state;
    m_status.recentStderr = m_line.recentStderr().toUtf8();
    m_app.announce(m_status);
}

} // namespace toolsluice::gateway
