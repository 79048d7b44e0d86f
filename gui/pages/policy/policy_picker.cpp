#include "gui/pages/policy/policy_picker.h"

#include "core/base/text.h"
#include "gui/review/change_review.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/sheet.h"

#include <QLineEdit>
#include <QMenu>
#include <QStyleOptionButton>
#include <QStylePainter>
#include <QVBoxLayout>

namespace toolsluice::gui {

PolicyPicker::PolicyPicker(PolicyDraft& draft) : m_draft(draft) {
    setObjectName("policyPicker");
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &PolicyPicker::fillMenu);
    connect(&draft, &PolicyDraft::statusChanged, this, &PolicyPicker::showName);
    showName();
}

std::vector<store::NamedPolicy> PolicyPicker::policies() const {
    return m_draft.workspace().policies().list(m_draft.serverName());
}

store::NamedPolicy PolicyPicker::current() const {
    const std::vector<store::NamedPolicy> all = policies();
    const auto found = std::ranges::find(all, m_draft.path(), &store::NamedPolicy::path);
    return found != all.end()
               ? *found
               : store::NamedPolicy{QFileInfo(m_draft.path()).completeBaseName(), m_draft.path()};
}

void PolicyPicker::showName() {
    constexpr int widestName = 100;
    const QString name =
        m_draft.path().isEmpty() ? tr("none yet") : visibleText(QFileInfo(m_draft.path()).completeBaseName());
    setAccessibleName(tr("Policy: %1").arg(name));
    setToolTip(plainToolTip(name));
    setText(withRoomForArrow(
        tr("Policy: %1").arg(withoutMnemonics(fontMetrics().elidedText(name, Qt::ElideMiddle, widestName)))));
}

QSize PolicyPicker::minimumSizeHint() const {
    constexpr int narrowest = 84;
    return sizeHint().boundedTo({narrowest, QWIDGETSIZE_MAX});
}

/// In a narrow window it gives way to the tabs, and keeps the end of its text, which is the name.
void PolicyPicker::paintEvent(QPaintEvent* /*event*/) {
    QStyleOptionButton option;
    initStyleOption(&option);
    if (const int lacking = sizeHint().width() - width(); lacking > 0) {
        option.text = fontMetrics().elidedText(text(), Qt::ElideLeft,
                                               fontMetrics().horizontalAdvance(text()) - lacking);
    }
    QStylePainter(this).drawControl(QStyle::CE_PushButton, option);
}

void PolicyPicker::fillMenu() {
    menu()->clear();
    for (const store::NamedPolicy& named : policies()) {
        const QString name = visibleText(named.isManaged ? named.name : QDir::toNativeSeparators(named.path));
        const QString text =
            named.path == m_draft.serverPolicyPath() ? tr("%1 (the server's)").arg(name) : name;
        QAction* action = menu()->addAction(withoutMnemonics(text), this,
                                            [this, named] { emit openRequested(named.path); });
        action->setCheckable(true);
        action->setChecked(named.path == m_draft.path());
    }
    menu()->addSeparator();
    addFileActions();
    menu()->addSeparator();
    addAssignments();
}

void PolicyPicker::addCommand(const QString& text, const QString& objectName, bool isEnabled,
                              void (PolicyPicker::*run)()) {
    QAction* action = menu()->addAction(text, this, run);
    action->setObjectName(objectName);
    action->setEnabled(isEnabled);
}

void PolicyPicker::addFileActions() {
    const bool exists = m_draft.fileState() != PolicyDraft::FileState::Missing;
    const bool isOurs = exists && current().isManaged;
    addCommand(tr("New policy…"), "newPolicy", true, &PolicyPicker::create);
    addCommand(tr("Duplicate…"), "duplicatePolicy", exists, &PolicyPicker::duplicate);
    addCommand(tr("Rename…"), "renamePolicy", isOurs, &PolicyPicker::rename);
    addCommand(tr("Delete…"), "deletePolicy", isOurs, &PolicyPicker::confirmDeletion);
}

void PolicyPicker::addAssignments() {
    const store::Config& config = m_draft.workspace().config();
    const bool isServers = m_draft.path() == m_draft.serverPolicyPath();
    const bool isUsable = m_draft.fileState() == PolicyDraft::FileState::Good;
    addCommand(tr("Make it the server's policy"), "assignToServer",
               isUsable && !isServers && config.findServer(m_draft.serverName()),
               &PolicyPicker::giveToServer);
    for (const store::Grant& grant : config.grantsOf(m_draft.serverName())) {
        if (grant.isRevoked) {
            continue;
        }
        const bool isUsed = grant.policyPath.value_or(m_draft.serverPolicyPath()) == m_draft.path();
        QAction* action =
            menu()->addAction(withoutMnemonics(tr("Use for “%1”").arg(visibleText(grant.label))), this,
                              [this, label = grant.label, isUsed] { setUsedBy(label, !isUsed); });
        action->setCheckable(true);
        action->setChecked(isUsed);
        // A grant leaves the server's policy only by being given another.
        action->setEnabled(isUsed ? !isServers : isUsable);
    }
}

void PolicyPicker::askForName(const QString& title, const QString& text, const QString& proposal,
                              const std::function<void(const QString& name, const PathReply&)>& command) {
    auto* sheet = new Sheet(title, "policyNameDialog", parentWidget());
    auto* field = new QLineEdit(proposal);
    field->setObjectName("policyName");
    field->selectAll();
    QLabel* problem = paragraph();
    problem->setObjectName("nameProblem");
    setTone(problem, Tone::Danger);
    sheet->body()->addWidget(paragraph(text, TextStyle::Muted));
    sheet->body()->addLayout(labelledField(tr("Name"), field));
    sheet->body()->addWidget(problem);
    problem->hide();
    sheet->addCancelButton(tr("Cancel"));
    QPushButton* confirm = sheet->addButton(tr("Save"), "confirmName", ButtonStyle::Primary);
    confirm->setDefault(true);
    const auto finish = [this, sheet, problem](const Result<QString>& path) {
        sheet->endCommand(path.has_value());
        if (!path) {
            problem->setText(visibleText(path.error().message));
            problem->show();
            return;
        }
        sheet->accept();
        if (*path != m_draft.path()) {
            emit openRequested(*path);
        }
    };
    connect(confirm, &QPushButton::clicked, sheet, [sheet, field, command, finish] {
        sheet->beginCommand();
        command(field->text().trimmed(), {sheet, finish});
    });
    sheet->open();
    field->setFocus();
}

void PolicyPicker::create() {
    askForName(tr("New policy"),
               tr("It starts as the recommended policy. No client uses it until you assign it."), {},
               [this](const QString& name, const PathReply& reply) {
                   Workspace& workspace = m_draft.workspace();
                   const QString server = m_draft.serverName();
                   workspace.whenToolsAreRead(server, this, [&workspace, server, name, reply] {
                       const auto tools = workspace.catalog(server).badgedTools();
                       workspace.policies().create(server, name, policy::recommendedPolicy(tools), reply);
                   });
               });
}

void PolicyPicker::duplicate() {
    askForName(tr("Duplicate the policy"), tr("The copy is of the version last applied."),
               tr("%1 copy").arg(current().name), [this](const QString& name, const PathReply& reply) {
                   m_draft.workspace().policies().duplicate(m_draft.serverName(), m_draft.path(), name,
                                                            reply);
               });
}

void PolicyPicker::rename() {
    const QString oldName = current().name;
    askForName(tr("Rename the policy"), tr("Its grants and its history follow it."), oldName,
               [this, oldName](const QString& name, const PathReply& reply) {
                   if (name == oldName) {
                       reply.done(m_draft.path());
                   } else {
                       m_draft.rename(name, reply);
                   }
               });
}

void PolicyPicker::confirmDeletion() {
    const store::NamedPolicy named = current();
    const auto finish = [this, named](const Result<>& deleted) {
        if (deleted && m_draft.path() == named.path) {
            m_draft.open({});
        }
        reporting(tr("Deleted “%1”.").arg(named.name)).done(deleted);
    };
    const auto remove = [this, named, finish] {
        m_draft.workspace().policies().remove(m_draft.serverName(), named.path, {this, finish});
    };
    ask(parentWidget(), tr("Delete this policy?"),
        tr("The file of “%1” is deleted, along with any changes that are not applied.").arg(named.name),
        {{tr("Delete"), "confirmDelete", ButtonStyle::Danger, remove}});
}

void PolicyPicker::giveToServer() {
    const QString success =
        tr("“%1” now holds for every client that has no policy of its own.").arg(current().name);
    const auto assign = [this, success, path = m_draft.path()] {
        m_draft.workspace().policies().assign(m_draft.serverName(), path, reporting(success));
    };
    confirmLoosening(m_draft.workspace(),
                     switchOfPolicy(m_draft.workspace(), m_draft.serverName(), std::nullopt, m_draft.path()),
                     parentWidget(), assign);
}

void PolicyPicker::setUsedBy(const QString& grant, bool isUsed) {
    const bool followsServer = !isUsed || m_draft.path() == m_draft.serverPolicyPath();
    const QString success = followsServer ? tr("“%1” now follows the server's policy.").arg(grant)
                                          : tr("“%1” now uses “%2”.").arg(grant, current().name);
    const QString path = followsServer ? m_draft.serverPolicyPath() : m_draft.path();
    const auto assign = [this, grant, success, followsServer, path] {
        m_draft.workspace().grants().setPolicy(m_draft.serverName(), grant,
                                               followsServer ? std::nullopt : std::optional(path),
                                               reporting(success));
    };
    confirmLoosening(m_draft.workspace(),
                     switchOfPolicy(m_draft.workspace(), m_draft.serverName(), grant, path), parentWidget(),
                     assign);
}

Reply<> PolicyPicker::reporting(const QString& success) {
    const auto report = [this, success](const Result<>& outcome) {
        emit reported(outcome ? Tone::Good : Tone::Danger, outcome ? success : outcome.error().message);
    };
    return {this, report};
}

} // namespace toolsluice::gui
