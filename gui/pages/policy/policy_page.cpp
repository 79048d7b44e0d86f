#include "gui/pages/policy/policy_page.h"

#include "gui/pages/policy/builder/policy_builder.h"
#include "gui/pages/policy/draft_applier.h"
#include "gui/pages/policy/draft_notices.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/guardrails_view.h"
#include "gui/pages/policy/history_view.h"
#include "gui/pages/policy/json/json_view.h"
#include "gui/pages/policy/page_tabs.h"
#include "gui/pages/policy/policy_exchange.h"
#include "gui/pages/policy/policy_header.h"
#include "gui/pages/policy/policy_picker.h"
#include "gui/pages/policy/policy_use.h"
#include "gui/pages/policy/sandbox/sandbox_view.h"
#include "gui/pages/policy/tools/changes_dialog.h"
#include "gui/rules/layer_words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QDir>
#include <QHBoxLayout>
#include <QString>

namespace toolsluice::gui {

PolicyPage::PolicyPage(Workspace& workspace, QString server, QWidget* parent)
    : QWidget(parent), m_server(std::move(server)), m_draft(new PolicyDraft(workspace, m_server, this)),
      m_notices(new DraftNotices(*m_draft, this)), m_applier(new DraftApplier(
                                                       *m_draft, [this] { return checkDraft(); }, this)),
      m_exchange(new PolicyExchange(
          *m_draft, workspace.catalog(m_server), [this] { return checkDraft(); }, this)),
      m_warnings(new DraftWarnings(*m_draft, workspace.catalog(m_server), this)),
      m_guardrails(new GuardrailsView(*m_draft, workspace.catalog(m_server), *m_warnings)),
      m_builder(m_server.isEmpty() ? nullptr
                                   : new PolicyBuilder(*m_draft, workspace.catalog(m_server), *m_warnings)),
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
    addTab(tr("Guardrails"), m_guardrails);
    if (m_builder != nullptr) {
        addTab(tr("Tools"), m_builder);
        connect(m_builder, &PolicyBuilder::editServerRequested, this, &PolicyPage::editServerRequested);
        connect(m_builder, &PolicyBuilder::ruleRequested, this,
                [this](const QString& pointer) { showRule(pointer); });
        connect(m_guardrails, &GuardrailsView::toolsRequested, this,
                [this] { m_tabs->setCurrentWidget(m_builder); });
    }
    if (!m_draft->isBuiltIn()) {
        m_sandboxTab = new QWidget;
        (new QVBoxLayout(m_sandboxTab))->setContentsMargins(0, 0, 0, 0);
        addTab(tr("Sandbox"), m_sandboxTab);
    }
    addTab(tr("JSON"), m_json);
    addTab(tr("History"), history);

    connect(m_json, &JsonView::reported, m_notices, &DraftNotices::report);
    connect(history, &HistoryView::reported, m_notices, &DraftNotices::report);
    connect(m_tabs, &QStackedWidget::currentChanged, this, &PolicyPage::followTab);
    connect(m_guardrails, &GuardrailsView::editServerRequested, this, &PolicyPage::editServerRequested);
    connect(m_guardrails, &GuardrailsView::serverRequested, this, &PolicyPage::serverRequested);
    connect(m_guardrails, &GuardrailsView::everyServerAdditionRequested, this,
            &PolicyPage::everyServerAdditionRequested);
    connect(&workspace.link(), &link::AppListener::logChanged, this, [this] {
        if (isVisible()) {
            m_draft->projects().refresh();
        }
    });
    connect(m_notices, &DraftNotices::overwriteRequested, m_applier, &DraftApplier::overwrite);
    connect(m_applier, &DraftApplier::reported, m_notices, &DraftNotices::report);
    connect(m_warnings, &DraftWarnings::guardrailRequested, this,
            [this](const QString& pointer) { showRule(pointer); });
    connect(m_exchange, &PolicyExchange::reported, m_notices, &DraftNotices::report);
    connect(m_draft, &PolicyDraft::statusChanged, this, [this, hadDraft = false]() mutable {
        if (std::exchange(hadDraft, hasDraft()) != hasDraft()) {
            emit draftChanged(hasDraft());
        }
    });
}

void PolicyPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    m_draft->projects().refresh();
}

void PolicyPage::followTab() {
    m_json->takeTyping();
    const QWidget* tab = m_tabs->currentWidget();
    if (tab == m_sandboxTab && m_sandbox == nullptr) {
        m_sandbox = new SandboxView(*m_draft, m_draft->workspace().catalog(m_server));
        connect(m_sandbox, &SandboxView::applyRequested, this, [this] { apply(); });
        m_sandboxTab->layout()->addWidget(m_sandbox);
        m_sandbox->show();
    }
    if (tab != m_builder && tab != m_guardrails && tab != m_sandboxTab) {
        return;
    }
    for (Banner* notice : tab == m_sandboxTab ? QList<Banner*>() : m_addedNotices) {
        const bool wasHidden = notice->isHidden();
        if (tab == m_builder) {
            m_builder->addNotice(notice);
        } else {
            m_guardrails->addNotice(notice);
        }
        notice->setHidden(wasHidden);
    }
    // These tabs show the last text that could be read, and an edit there would replace the rest.
    if (m_draft->hasInvalidText()) {
        m_notices->report(Tone::Warning, tr("The JSON has errors, so this is its last valid version. An edit "
                                            "here replaces that text; Undo brings it back."));
    }
}

QWidget* PolicyPage::makeHeader(Workspace& workspace) {
    auto* header = new PolicyHeader(m_server, *m_draft, workspace.catalog(m_server), *m_exchange);
    auto* picker = new PolicyPicker(*m_draft);
    header->addNavigation(picker);
    picker->setHidden(m_draft->isForEveryServer());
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
    const auto describe = [this, use] { use->setText(describePolicyUse(*m_draft)); };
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
    testCall->setHidden(m_draft->isBuiltIn());
    connectClient->setHidden(m_draft->isForEveryServer() || m_draft->isBuiltIn());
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

void PolicyPage::addNotice(Banner* notice) {
    m_addedNotices << notice;
    m_guardrails->addNotice(notice);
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

bool PolicyPage::hasDraft() const {
    return m_draft->isModified();
}

bool PolicyPage::checkDraft() {
    m_json->takeTyping();
    QWidget* unfinished = nullptr;
    if (!m_draft->hasInvalidText() && !m_guardrails->takeTyping()) {
        unfinished = m_guardrails;
    } else if (!m_draft->hasInvalidText() && m_sandbox != nullptr && !m_sandbox->takeTyping()) {
        unfinished = m_sandboxTab;
    }
    if (unfinished != nullptr) {
        m_tabs->setCurrentWidget(unfinished);
        m_notices->report(Tone::Danger, tr("An entry is not finished, so nothing was written."));
        return false;
    }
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
    return m_applier->apply(applied);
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
        if (!pointer.startsWith('/')) {
            showLayerRule(pointer);
        } else if (isOfSandbox(pointer)) {
            m_tabs->setCurrentWidget(m_sandboxTab);
        } else if (m_guardrails->hasCardFor(pointer)) {
            m_tabs->setCurrentWidget(m_guardrails);
            m_guardrails->showRule(pointer);
        } else if (m_builder != nullptr) {
            m_tabs->setCurrentWidget(m_builder);
            m_builder->showRule(pointer);
        } else {
            m_tabs->setCurrentWidget(m_json);
        }
    });
}

void PolicyPage::showLayerRule(const QString& name) {
    const policy::Layers layers(policy::CompiledPolicy(), m_draft->layers().others());
    const std::optional<policy::LayerRule> rule = layers.findRule(name);
    if (!rule) {
        m_notices->report(Tone::Warning, tr("That rule is not in force here any more: %1").arg(name));
        return;
    }
    if (isOfSandbox(rule->pointer)) {
        m_tabs->setCurrentWidget(m_sandboxTab);
    } else {
        m_tabs->setCurrentWidget(m_guardrails);
        m_guardrails->showRule(rule->pointer);
    }
    m_notices->report(Tone::Accent,
                      tr("%1. It can be changed only in %2.")
                          .arg(ruleInWords(layers, name), QDir::toNativeSeparators(rule->layer->path)));
}

void PolicyPage::addEntries(const ListAddition& addition) {
    m_tabs->setCurrentWidget(m_guardrails);
    m_guardrails->addEntries(addition);
    m_notices->report(Tone::Accent,
                      hasDraft() ? tr("Added to this draft: %1. Apply puts it in force for every server.")
                                       .arg(firstFew(addition.entries))
                                 : tr("Already in force here: %1.").arg(firstFew(addition.entries)));
}

void PolicyPage::requestTestCall() {
    emit testCallRequested(m_builder ? m_builder->currentTool().value_or(QString()) : QString());
}

void PolicyPage::showGuardrails(const QString& path) {
    showPolicy(path, [this] { m_tabs->setCurrentWidget(m_guardrails); });
}

void PolicyPage::turnOnSandbox(const QString& path) {
    // The tools tell which guardrails to fill it in from.
    m_draft->workspace().whenToolsAreRead(m_server, this, [this, path] {
        showPolicy(path, [this] {
            if (m_sandboxTab != nullptr) {
                m_tabs->setCurrentWidget(m_sandboxTab);
                m_sandbox->turnOn();
            }
        });
    });
}

bool PolicyPage::isOfSandbox(const QString& pointer) const {
    return m_sandboxTab != nullptr && pointer.section('/', 1, 1) == u"sandbox";
}

void PolicyPage::showToolChanges() {
    m_tabs->setCurrentWidget(m_builder);
    // Whoever asks may have seen the changes before the catalog has.
    m_draft->workspace().whenToolsAreRead(m_server, this, [this] {
        ToolCatalog& catalog = m_draft->workspace().catalog(m_server);
        if (isVisible() && !catalog.unreviewed().changes.empty()) {
            (new ChangesDialog(catalog, std::nullopt, this))->open();
        }
    });
}

void PolicyPage::showTool(const QString& name) {
    if (m_builder != nullptr) {
        m_tabs->setCurrentWidget(m_builder);
        m_builder->showTool(name);
    }
}

} // namespace toolsluice::gui
