#include "gui/shell/alert_bar.h"

#include "core/store/db/corruption.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/prompts.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

AlertBar::AlertBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_configProblem(new Banner), m_corruption(new Banner),
      m_alert(new Banner), m_dismiss(m_alert->addButton(tr("Dismiss"), "dismissAlert")) {
    m_corruption->setObjectName("corruptDatabase");
    m_configProblem->setObjectName("configProblem");
    m_alert->setObjectName("alert");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 12, 18, 0);
    column->addWidget(m_configProblem);
    column->addWidget(m_corruption);
    column->addWidget(m_alert);

    connect(m_dismiss, &QPushButton::clicked, this, [this] {
        m_unread = m_unread.mid(1);
        refresh();
    });
    connect(&workspace, &Workspace::alertRaised, this, &AlertBar::showAlert);
    connect(m_corruption->addButton(tr("Set it aside…"), "offerSetAside"), &QPushButton::clicked, this,
            &AlertBar::askToSetAside);
    connect(&workspace, &Workspace::configChanged, this, &AlertBar::refresh);
    refresh();
    workspace.background().run(this, store::failsToOpenAsCorrupt, [this](bool fails) {
        if (fails) {
            checkDatabase();
        }
    });
}

void AlertBar::setShownServer(const QString& name) {
    m_shownServer = name;
    if (m_unread.removeIf([this](const QString& message) { return isSaidByPage(message); }) > 0) {
        refresh();
    }
}

bool AlertBar::isSaidByPage(const QString& message) const {
    return message.startsWith(m_shownServer + ": Withheld after a change:");
}

void AlertBar::showAlert(const QString& message) {
    if (isSaidByPage(message)) {
        return;
    }
    constexpr qsizetype mostUnread = 20;
    m_unread.removeAll(message);
    m_unread = (QStringList{message} + m_unread).mid(0, mostUnread);
    refresh();
    // An alert may quote a server, so it is only a reason to look.
    if (message.contains(store::corruptionCause)) {
        checkDatabase();
    }
}

void AlertBar::checkDatabase() {
    m_workspace.background().run(this, store::isCorrupt, [this](bool isCorrupt) {
        m_corruption->hide();
        if (isCorrupt) {
            m_corruption->showMessage(Tone::Danger,
                                      tr("The database %1 is corrupt.\nCalls that cannot be logged "
                                         "are denied until you set it aside.")
                                          .arg(m_workspace.home().databasePath()));
            m_unread.removeIf(
                [](const QString& message) { return message.contains(store::corruptionCause); });
        }
        refresh();
    });
}

void AlertBar::askToSetAside() {
    ask(this, tr("Set the corrupt database aside?"),
        tr("The file is renamed, not deleted, and a new one is started.\n\nAll budgets and rate limits reset "
           "to "
           "unused. The log and the policy history start empty, and each server's tools are accepted as it "
           "next "
           "lists them. Your servers, grants and policies stay."),
        {{tr("Set aside"), "setAside", ButtonStyle::Danger, [this] { setAside(); }}});
}

void AlertBar::setAside() {
    const auto move = [now = m_workspace.now()](store::Database& database) {
        return store::setAsideIfCorrupt(database, now);
    };
    m_workspace.background().run(this, move, [this](const Result<QString>& kept) {
        showAlert(
            kept ? tr("A new database is in use, and all budgets have reset. The corrupt one is kept as %1.")
                       .arg(*kept)
                 : kept.error().message);
        checkDatabase();
        emit m_workspace.link().logChanged();
    });
}

void AlertBar::refresh() {
    if (const std::optional<Error>& problem = m_workspace.configProblem()) {
        m_configProblem->showMessage(
            Tone::Danger, tr("%1\nCalls are denied until the file is mended.").arg(problem->message));
    } else {
        m_configProblem->hide();
    }
    if (m_unread.isEmpty()) {
        m_alert->hide();
    } else {
        m_dismiss->setText(m_unread.size() == 1 ? tr("Dismiss")
                                                : tr("Dismiss (%1 more)").arg(m_unread.size() - 1));
        m_alert->showMessage(Tone::Warning, m_unread.first());
    }
    setHidden(m_configProblem->isHidden() && m_corruption->isHidden() && m_alert->isHidden());
}

} // namespace toolsluice::gui
