#include "gui/servers/server_status.h"

#include "core/base/text.h"
#include "core/link/app_link.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <algorithm>

namespace toolsluice::gui {

namespace {

ServerStatusDialog::Location locationOf(const store::Config& config, const QString& name) {
    const store::Server* server = config.findServer(name);
    const bool isRemote = server != nullptr && server->isRemote();
    return isRemote ? ServerStatusDialog::Location::Remote : ServerStatusDialog::Location::Local;
}

} // namespace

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
        return {
            Tone::Danger, "▲", tr("Server failed"),
            tr("%1 Fix the cause, then reconnect the client “%2”.").arg(status.cause, status.session.grant),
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

ServerStatusDialog::ServerStatusDialog(const ServerStatus& status, Location location, QWidget* parent)
    : Sheet(tr("State of %1").arg(visibleText(status.server())), "serverStatusDialog", parent, 680),
      m_status(status), m_location(location), m_state(new Banner),
      m_stderr(makeCodeBox("serverStderr", tr("Recent output"))), m_stderrSection(new QWidget) {
    m_state->setObjectName("serverState");
    m_stderr->setMinimumHeight(280);
    m_stderr->setPlaceholderText(tr("Nothing yet. What the server writes to stderr appears here."));
    m_stderrSection->setLayout(
        location == Location::Local
            ? labelledField(tr("Recent output"), m_stderr, tr("the end of its stderr; never saved"))
            : labelledField(tr("Recent warnings"), m_stderr, tr("from the gateway; never saved")));
    m_stderrSection->layout()->setContentsMargins(0, 0, 0, 0);
    body()->addWidget(m_state);
    body()->addWidget(m_stderrSection, 1);
    addCancelButton(tr("Close"))->setFocus();

    connect(&status, &ServerStatus::changed, this, &ServerStatusDialog::refresh);
    refresh();
}

void ServerStatusDialog::refresh() {
    const ServerStatus::Summary summary = m_status.summary();
    m_state->showMessage(summary.tone, tr("%1. %2").arg(summary.headline, summary.explanation));
    showStderr(visibleText(QString(summary.recentStderr).replace("\r\n", "\n").trimmed(), LineBreaks::Keep));
    m_stderrSection->setVisible(m_location == Location::Local || !summary.recentStderr.isEmpty());
}

/// Follows the end, unless the reader has scrolled away from it.
void ServerStatusDialog::showStderr(const QString& text) {
    if (text == m_stderr->toPlainText()) {
        return;
    }
    QScrollBar* bar = m_stderr->verticalScrollBar();
    const int position = bar->value();
    const bool wasAtEnd = position == bar->maximum();
    m_stderr->setPlainText(text);
    if (wasAtEnd) {
        m_stderr->moveCursor(QTextCursor::End);
    } else {
        bar->setValue(position);
    }
}

ServerStatusLink::ServerStatusLink(Workspace& workspace, const QString& server, QWidget* parent)
    : QWidget(parent) {
    auto* status = new ServerStatus(workspace.link(), server, this);
    QLabel* mark = plainLabel();
    QPushButton* link = makeButton({}, "serverStatus", ButtonStyle::Link);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(mark);
    row->addWidget(link);

    const auto refresh = [status, mark, link] {
        const ServerStatus::Summary summary = status->summary();
        mark->setText(summary.mark);
        setTone(mark, summary.tone);
        link->setText(summary.headline);
        link->setAccessibleName(summary.headline);
        link->setToolTip(plainToolTip(visibleText(summary.explanation)));
    };
    connect(status, &ServerStatus::changed, this, refresh);
    connect(link, &QPushButton::clicked, this, [this, status, &workspace] {
        (new ServerStatusDialog(*status, locationOf(workspace.config(), status->server()), this))->open();
    });
    refresh();
}

} // namespace toolsluice::gui
