#include "core/gateway/server_monitor.h"

#include "core/base/text.h"
#include "core/mcp/wire/json_text.h"

namespace toolsluice::gateway {

namespace {

constexpr std::chrono::milliseconds stderrReportDelay(250);
constexpr qsizetype maxCauseLength = 2000;

} // namespace

ServerMonitor::ServerMonitor(AppLink& app, LiveSession session, const ServerLine& line, bool mayRestart)
    : m_app(app), m_line(line), m_mayRestart(mayRestart), m_status{.session = std::move(session)} {
    m_stderrTimer.setSingleShot(true);
    m_stderrTimer.setInterval(stderrReportDelay);
    connect(&m_stderrTimer, &QTimer::timeout, this, [this] { report(m_status.state); });
    connect(&line, &ServerLine::stderrReceived, this, [this] {
        if (!m_stderrTimer.isActive()) {
            m_stderrTimer.start();
        }
    });
    connect(&line, &ServerLine::restarted, this, [this] { report(ServerState::Running); });
    connect(&line, &ServerLine::remoteResponded, this, &ServerMonitor::noteRemoteResponse);
    connect(&line, &ServerLine::ended, this, &ServerMonitor::noteEnd);
    report(ServerState::Running);
}

ServerMonitor::~ServerMonitor() {
    if (m_status.state == ServerState::Running) {
        report(ServerState::Stopped);
    } else if (m_status.state == ServerState::Restarting || m_status.state == ServerState::Unreachable) {
        report(ServerState::Failed);
    }
}

void ServerMonitor::noteRemoteResponse(const mcp::ServerMessage& response) {
    if (response.errorCode == static_cast<int>(mcp::ErrorCode::Unreachable)) {
        m_status.cause = shortened(mcp::stringAt(response.bytes, {"error", "message"}).value_or(QString()),
                                   maxCauseLength);
        report(ServerState::Unreachable);
    } else if (m_status.state == ServerState::Unreachable) {
        report(ServerState::Running);
    }
}

void ServerMonitor::noteEnd(const QString& cause) {
    if (m_line.wasStopped()) {
        report(ServerState::Stopped);
        return;
    }
    m_status.cause = shortened(cause, maxCauseLength);
    report(m_mayRestart && m_line.hasAnswered() ? ServerState::Restarting : ServerState::Failed);
}

void ServerMonitor::report(ServerState state) {
    m_stderrTimer.stop();
    m_status.state = state;
    m_status.recentStderr = m_line.recentStderr().toUtf8();
    m_app.announce(m_status);
}

} // namespace toolsluice::gateway
