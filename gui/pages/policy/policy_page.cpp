#include "gui/pages/policy/policy_page.h"

#include "core/base/text.h"
#include "core/store/config/config.h"
#include "gui/pages/policy/builder/policy_builder.h"
#include "gui/pages/policy/draft_notices.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/history_view.h"
#include "gui/pages/policy/json/json_view.h"
#include "gui/pages/policy/policy_exchange.h"
#include "gui/pages/policy/policy_header.h"
#include "gui/pages/policy/policy_picker.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDir>
#include <QHBoxLayout>
#include <QLocale>
#include <QString>

namespace toolsluice::gui {

namespace {

/// Such as "policies/sandbox/default.json · used by Cursor and Claude Desktop".
QString describePolicyUse(const store::Home& home, const store::Config& config, const QString& server,
                          const QString& path) {
    if (path.isEmpty()) {
        return QCoreApplication::translate("PolicyUse", "No policy file yet");
    }
    const store::Server* entry = config.findKnownServer(server);
    const QString serversPath = entry ? entry->policyPath.value_or(QString()) : QString();
    QStringList users;
    for (const store::Grant& grant : config.grantsOf(server)) {
        if (!grant.isRevoked && grant.policyPath.value_or(serversPath) == path) {
            users << QCoreApplication::translate("PolicyUse", "“%1”").arg(grant.label);
        }
    }
    const bool isManaged = path.startsWith(home.policiesFolder() + '/');
    const QString file =
        QDir::toNativeSeparators(isManaged ? QDir(home.configFolder()).relativeFilePath(path) : path);
    return visibleText(users.isEmpty()
                           ? QCoreApplication::translate("PolicyUse", "%1 · no client uses it yet").arg(file)
                           : QCoreApplication::translate("PolicyUse", "%1 · used by %2")
                                 .arg(file, QLocale(QLocale::English).createSeparatedList(users)));
}

} // namespace

PageTabs::PageTabs(QWidget* parent) : QStackedWidget(parent), m_strip(new QWidget(this)) {
    (new QHBoxLayout(m_strip))->setContentsMargins(0, 0, 0, 0);
}

void PageTabs::addTab(const QString& label, QWidget* view) {
    m_labels << label;
    addWidget(view);
    delete m_segments;
    m_segments = new SegmentedControl(m_labels);
    m_segments->setObjectName("tabs");
    m_segments->setAccessibleName(tr("View"));
    m_segments->setCurrentIndex(currentIndex());
    m_strip->layout()->addWidget(m_segments);
    m_segments->show();
    connect(m_segments, &SegmentedControl::activated, this, &QStackedWidget::setCurrentIndex);
    connect(this, &QStackedWidget::currentChanged, m_segments, &SegmentedControl::setCurrentIndex);
}

PolicyPage::PolicyPage(Workspace& workspace, QString server, QWidget* parent)
    : QWidget(parent), m_server(std::move(server)), m_draft(new PolicyDraft(workspace, m_server, this)),
      m_notices(new DraftNotices(*m_draft, this)),
      m_exchange(new PolicyExchange(
          *m_draft, workspace.catalog(m_server), [this] { return checkDraft(); }, this)),
      m_warnings(new DraftWarnings(*m_draft, workspace.catalog(m_server), this)),
      m_builder(new PolicyBuilder(*m_draft, workspace.catalog(m_server), *m_warnings)),
      m_json(new JsonView(*m_draft, *m_warnings)), m_tabs(new PageTabs), m_header(makeHeader(workspace)),
      m_banners(new QVBoxLayout), m_footerControls(new QHBoxLayout) {
    setObjectName("policyPage");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(m_header);
    column->addLayout(m_banners);
    column->addWidget(m_notices);
    column->addWidget(m_tabs, 1);
    column->addWidget(makeFooter(workspace));
    auto* history = new HistoryView(*m_draft);
    addTab(tr("Builder"), m_builder);
    addTab(tr("JSON"), m_json);
    addTab(tr("History"), history);

    connect(m_json, &JsonView::reported, m_notices, &DraftNotices::report);
    connect(history, &HistoryView::reported, m_notices, &DraftNotices::report);
    // The builder shows the last text that could be read, and an edit there would replace the rest.
    connect(m_tabs, &QStackedWidget::currentChanged, this, [this] {
        m_json->takeTyping();
        if (m_tabs->currentWidget() == m_builder && m_draft->hasInvalidText()) {
            m_notices->report(Tone::Warning,
                              tr("The JSON has errors, so this is its last valid version. An edit "
                                 "here replaces that text; Undo brings it back."));
        }
    });
    connect(m_builder, &PolicyBuilder::editServerRequested, this, &PolicyPage::editServerRequested);
    connect(m_notices, &DraftNotices::overwriteRequested, this, &PolicyPage::overwrite);
    connect(m_exchange, &PolicyExchange::reported, m_notices, &DraftNotices::report);
    connect(m_draft, &PolicyDraft::statusChanged, this, [this, hadDraft = false]() mutable {
        if (std::exchange(hadDraft, hasDraft()) != hasDraft()) {
            emit draftChanged(hasDraft());
        }
    });
}

QWidget* PolicyPage::makeHeader(Workspace& workspace) {
    auto* header = new PolicyHeader(m_server, *m_draft, workspace.catalog(m_server), *m_exchange);
    auto* picker = new PolicyPicker(*m_draft);
    header->addNavigation(picker);
    header->addNavigation(m_tabs->strip());
    connect(header, &PolicyHeader::applyRequested, this, [this] { apply(); });
    connect(header, &PolicyHeader::editServerRequested, this, &PolicyPage::editServerRequested);
    connect(header, &PolicyHeader::removeServerRequested, this, &PolicyPage::removeServerRequested);
    connect(picker, &PolicyPicker::reported, m_notices, &DraftNotices::report);
    // Queued, so that the dialog that named a new policy has closed before the next one asks.
    connect(
        picker, &PolicyPicker::openRequested, this, [this](const QString& path) { showPolicy(path); },
        Qt::QueuedConnection);
    return header;
}

QWidget* PolicyPage::makeFooter(Workspace& workspace) {
    auto* use = new ElidedLabel(TextStyle::Caption, Qt::ElideMiddle);
    use->setObjectName("policyUse");
    const auto describe = [this, use, &workspace] {
        use->setText(describePolicyUse(workspace.home(), workspace.config(), m_server, m_draft->path()));
    };
    connect(&workspace, &Workspace::configChanged, use, describe);
    connect(m_draft, &PolicyDraft::statusChanged, use, describe);
    describe();

    QPushButton* testCall = makeButton(tr("Send a test call…"), "sendTestCall", ButtonStyle::Link);
    QPushButton* connectClient = makeButton(tr("Connect a client…"), "connectClient", ButtonStyle::Link);
    connect(testCall, &QPushButton::clicked, this, &PolicyPage::requestTestCall);
    connect(connectClient, &QPushButton::clicked, this, &PolicyPage::connectClientRequested);

    QFrame* footer = makeSurface(Surface::Footer);
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(18, 5, 18, 5);
    row->setSpacing(16);
    row->addWidget(use, 1);
    row->addLayout(m_footerControls);
    row->addWidget(testCall);
    row->addWidget(connectClient);
    return footer;
}

QString PolicyPage::server() const {
    return m_server;
}

QString PolicyPage::policyPath() const {
    return m_draft->path();
}

void PolicyPage::addTab(const QString& label, QWidget* view) {
    m_tabs->addTab(label, view);
}

void PolicyPage::addNotice(QWidget* notice) {
    m_builder->addNotice(notice);
}

void PolicyPage::addBanner(QWidget* banner) {
    m_banners->addWidget(banner);
}

void PolicyPage::addFooterControl(QWidget* control) {
    m_footerControls->addWidget(control);
}

void PolicyPage::showPolicy(const QString& path, const std::function<void()>& shown) {
    if (m_draft->isSaving()) {
        m_draft->workspace().whenSaved(this, [this, path, shown] { showPolicy(path, shown); });
        return;
    }
    m_json->takeTyping();
    const QString wanted = path.isEmpty() ? m_draft->serverPolicyPath() : path;
    const auto open = [this, wanted, shown] {
        m_draft->open(wanted);
        if (shown) {
            shown();
        }
    };
    if (wanted == policyPath() || !hasDraft()) {
        open();
        return;
    }
    const auto applyAndOpen = [this, open] { apply(open); };
    ask(this, tr("Apply your changes first?"),
        tr("You are about to open another policy, and this one has changes that are not applied."),
        {{tr("Discard them"), "discardDraft", ButtonStyle::Danger, open},
         {tr("Apply them"), "applyDraft", ButtonStyle::Primary, applyAndOpen}});
}

void PolicyPage::editPolicy(const QString& path, const QString& title,
                            const std::function<void(policy::Policy&)>& change) {
    showPolicy(path, [this, title, change] {
        m_tabs->setCurrentWidget(m_builder);
        m_draft->edit(title, change);
        m_notices->report(Tone::Accent, hasDraft()
                                            ? tr("The change is in your draft. Apply puts it in force.")
                                            : tr("The policy in force says this already."));
    });
}

bool PolicyPage::hasDraft() const {
    return m_draft->isModified();
}

bool PolicyPage::checkDraft() {
    m_json->takeTyping();
    const std::optional<PolicyDraft::Fault> fault = m_draft->fault();
    if (m_draft->hasInvalidText()) {
        m_tabs->setCurrentWidget(m_json);
        m_notices->report(Tone::Danger,
                          tr("The JSON has errors, so nothing was written. %1").arg(fault->message));
    } else if (fault) {
        showRule(fault->pointer);
        m_notices->report(Tone::Danger,
                          tr("A rule is not finished, so nothing was written. %1").arg(fault->message));
    }
    return !fault;
}

bool PolicyPage::apply(const std::function<void()>& applied) {
    if (m_draft->isSaving() || !checkDraft()) {
        return false;
    }
    const auto finish = [this, applied](const Result<SavedPolicy>& saved) {
        if (!saved) {
            m_notices->report(Tone::Danger, saved.error().message);
        } else if (applied) {
            applied();
        }
    };
    const Result<> started = m_draft->apply({this, finish});
    if (!started) {
        m_notices->report(Tone::Danger, started.error().message);
    }
    return started.has_value();
}

void PolicyPage::overwrite() {
    if (m_draft->isSaving() || !checkDraft()) {
        return;
    }
    const auto finish = [this](const Result<SavedPolicy>& saved) {
        if (saved) {
            m_notices->report(Tone::Good,
                              tr("Applied. The file as it was is kept as %1.").arg(saved->backup));
        } else {
            m_notices->report(Tone::Danger, saved.error().message);
        }
    };
    m_draft->overwrite({this, finish});
}

void PolicyPage::discard() {
    m_draft->discard();
}

QUndoStack* PolicyPage::undoStack() const {
    return m_draft->undoStack();
}

QList<QAction*> PolicyPage::fileActions() const {
    return {m_exchange->openAction(), m_exchange->pasteAction(), m_exchange->exportAction(),
            m_exchange->portableAction()};
}

void PolicyPage::showRule(const QString& pointer, const QString& path) {
    if (!path.isEmpty() && path != policyPath() && !QFileInfo::exists(path)) {
        m_notices->report(Tone::Warning, tr("That rule was in %1, which has since been renamed or deleted.")
                                             .arg(QDir::toNativeSeparators(path)));
        return;
    }
    showPolicy(path.isEmpty() ? policyPath() : path, [this, pointer] {
        m_tabs->setCurrentWidget(m_builder);
        m_builder->showRule(pointer);
    });
}

void PolicyPage::requestTestCall() {
    emit testCallRequested(m_builder->currentTool().value_or(QString()));
}

void PolicyPage::showTool(const QString& name) {
    m_tabs->setCurrentWidget(m_builder);
    m_builder->showTool(name);
}

} // namespace toolsluice::gui
