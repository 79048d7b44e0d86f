#include "gui/servers/server_status.h"

#include "core/base/text.h"
#include "core/link/app_link.h"

#include <algorithm>

namespace toolsluice::gui {

ServerStatus::ServerStatus(const link::AppListener& link, QString server, QObject* parent)
    : QObject(parent), m_link(link), m_server(std::move(server)) {
    connect(&link, &link::AppListener::liveSessionsChanged, this, &ServerStatus::changed);
    connect(&link, &link::AppListener::serverStatusChanged, this, [this](const link::ServerStatus& status) {
        if (status.session.server == m_server) {
            emit changed();
        }
    });
}

// A gateway that is killed sends no last report, so the live sessions decide whether anything still runs.
ServerStatus::Summary ServerStatus::summary() const {
    using State = link::ServerState;
    const auto status = m_link.serverStatus(m_server).value_or(link::ServerStatus{.state = State::Stopped});
    const std::vector<link::LiveSession> sessions = m_link.liveSessions();
    const auto liveCount = std::ranges::count(sessions, m_server, &link::LiveSession::server);
    const QString output = toQString(status.recentStderr);

    if (status.state == State::Restarting && std::ranges::count(sessions, status.session) > 0) {
        return {
            Tone::Warning, "◐", tr("Server restarting"),
            tr("%1 It starts again with the next request from “%2”.").arg(status.cause, status.session.grant),
            output};
    }
    if (status.state == State::Unreachable) {
        return {Tone::Danger, "▲", tr("Server unreachable"),
                tr("%1 The next request tries again.").arg(status.cause), output};
    }
    if (status.state == State::Restarting || status.state == State::Failed) {
        return {Tone::Danger, "▲", tr("Server failed"),
                tr("%1 Put the cause right, then reconnect the client “%2”.")
                    .arg(status.cause, status.session.grant),
                output};
    }
    const QString earlierEnd = status.cause.isEmpty() ? QString() : ' ' + tr("Earlier: %1").arg(status.cause);
    if (liveCount == 0) {
        return {Tone::Neutral, "○", tr("Server idle"), tr("It starts when a client connects.") + earlierEnd,
                output};
    }
    const QString use = liveCount == 1 ? tr("1 session uses it.") : tr("%1 sessions use it.").arg(liveCount);
    return {Tone::Good, "●", tr("Server running"), use + earlierEnd, output};
}

} // namespace toolsluice::gui
