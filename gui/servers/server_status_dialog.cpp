#include "gui/servers/server_status_dialog.h"

#include "core/base/text.h"
#include "gui/servers/server_status.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/labelled_field.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QScrollBar>

namespace toolsluice::gui {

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

} // namespace toolsluice::gui
