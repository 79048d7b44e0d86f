#include "gui/shell/alert_bar.h"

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
    const auto confirm = [this](bool failsToOpen) {
        if (failsToOpen) {
            checkDatabase();
        }
    };
    workspace.log().checkForCorruption(LogCommands::Check::OnOpening, {this, confirm});
}

void AlertBar::setShownServer(const QString& name) {
    m_shownServer = name;
    if (m_unread.removeIf([this](const link::Alert& alert) { return isShownByPage(alert); }) > 0) {
        refresh();
    }
}

bool AlertBar::isShownByPage(const link::Alert& alert) const {
    return alert.kind == link::AlertKind::ToolsWithheld && alert.server == m_shownServer;
}

void AlertBar::showAlert(const link::Alert& alert) {
    if (isShownByPage(alert)) {
        return;
    }
    constexpr qsizetype mostUnread = 20;
    m_unread.removeAll(alert);
    m_unread.prepend(alert);
    // A harmless edit must not cover one that loosened a policy.
    std::stable_partition(m_unread.begin(), m_unread.end(), [](const link::Alert& each) {
        return each.kind == link::AlertKind::PolicyLoosened;
    });
    m_unread = m_unread.mid(0, mostUnread);
    refresh();
    // The file may have been set aside since, so the alert is only a reason to check.
    if (alert.cause == ErrorKind::CorruptStore) {
        checkDatabase();
    }
}

void AlertBar::checkDatabase() {
    const auto show = [this](bool isCorrupt) {
        m_corruption->hide();
        if (isCorrupt) {
            m_corruption->showMessage(Tone::Danger,
                                      tr("The database %1 is corrupt.\nCalls that cannot be logged "
                                         "are denied until you set it aside.")
                                          .arg(m_workspace.home().databasePath()));
            m_unread.removeIf(
                [](const link::Alert& alert) { return alert.cause == ErrorKind::CorruptStore; });
        }
        refresh();
    };
    m_workspace.log().checkForCorruption(LogCommands::Check::WholeFile, {this, show});
}

void AlertBar::askToSetAside() {
    ask(this, tr("Set the corrupt database aside?"),
        tr("The file is renamed, not deleted, and a new one is started.\n\nAll budgets and rate limits reset "
           "to unused. The log and the policy history start empty, and each server's tools are accepted as "
           "it next lists them. Your servers, grants and policies stay."),
        {{tr("Set aside"), "setAside", ButtonStyle::Danger, [this] { setAside(); }}});
}

void AlertBar::setAside() {
    const auto report = [this](const Result<QString>& kept) {
        const QString done =
            tr("A new database is in use, and all budgets have reset. The corrupt one is kept as %1.");
        showAlert({.message = kept ? done.arg(*kept) : kept.error().message});
        checkDatabase();
        emit m_workspace.link().logChanged();
    };
    m_workspace.log().setAside({this, report});
}

void AlertBar::refresh() {
    if (const std::optional<Error>& problem = m_workspace.configProblem()) {
        m_configProblem->showMessage(
            Tone::Danger, tr("%1\nCalls are denied until the file is fixed.").arg(problem->message));
    } else {
        m_configProblem->hide();
    }
    if (m_unread.isEmpty()) {
        m_alert->hide();
    } else {
        m_dismiss->setText(m_unread.size() == 1 ? tr("Dismiss")
                                                : tr("Next (%1 more)").arg(m_unread.size() - 1));
        const link::Alert& alert = m_unread.first();
        m_alert->showMessage(alert.kind == link::AlertKind::PolicyLoosened ? Tone::Danger : Tone::Warning,
                             alert.server.isEmpty() ? alert.message : alert.server + ": " + alert.message);
    }
    setHidden(m_configProblem->isHidden() && m_corruption->isHidden() && m_alert->isHidden());
}

} // namespace toolsluice::gui
