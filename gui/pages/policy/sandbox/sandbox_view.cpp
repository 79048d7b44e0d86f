#include "gui/pages/policy/sandbox/sandbox_view.h"

#include "core/base/text.h"
#include "core/platform/sandbox.h"
#include "core/policy/explain/describe.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/coverage.h"
#include "gui/pages/policy/sandbox/sandbox_panel.h"
#include "gui/pages/policy/sandbox/sandbox_row.h"
#include "gui/pages/policy/sandbox/sandbox_status.h"
#include "gui/rules/layer_words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/sandbox_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

/// `beside` follows the title, and ends at the right edge.
QFrame* makeSandboxCard(const QString& title, const QWidgetList& beside, const QWidgetList& below) {
    QFrame* card = makeSurface(Surface::Card);
    card->setAccessibleName(title);
    auto* heading = new QHBoxLayout;
    heading->setSpacing(12);
    heading->addWidget(plainLabel(title, TextStyle::Strong), 1);
    for (QWidget* widget : beside) {
        heading->addWidget(widget);
    }
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(14, 10, 14, 12);
    column->setSpacing(6);
    column->addLayout(heading);
    for (QWidget* widget : below) {
        column->addWidget(widget);
    }
    return card;
}

sandbox::ToolNeeds needsOf(const ToolCatalog& catalog, const PolicyDraft& draft) {
    const std::vector<ToolArgument> arguments = argumentsOf(catalog, draft.policy());
    const auto takes = [&](policy::GuardrailKind kind) {
        return std::ranges::any_of(arguments,
                                   [kind](const ToolArgument& each) { return covers(kind, each.role); });
    };
    return {takes(policy::GuardrailKind::Files) && !takesOnlyRepositoryFiles(arguments),
            takes(policy::GuardrailKind::Hosts)};
}

} // namespace

SandboxView::SandboxView(PolicyDraft& draft, const ToolCatalog& catalog)
    : m_draft(draft), m_catalog(catalog), m_sandbox(new SandboxDraft(draft, this)),
      m_switch(new SegmentedControl({tr("Off"), tr("On")})), m_state(paragraph()),
      m_otherLayers(paragraph({}, TextStyle::Caption)),
      m_try(makeButton(tr("Try it"), "trySandbox", ButtonStyle::Link)),
      m_status(new SandboxStatus(draft, *m_sandbox)),
      m_rows{new SandboxRow(*m_sandbox, &policy::SandboxRules::read, "read", tr("Read")),
             new SandboxRow(*m_sandbox, &policy::SandboxRules::write, "write", tr("Read and change")),
             new SandboxRow(*m_sandbox, &policy::SandboxRules::hosts, "hosts", tr("Reach"))},
      m_foldersNote(paragraph({}, TextStyle::Caption)), m_warnings(paragraph({}, TextStyle::Caption)),
      m_exposed(new Banner), m_hostsChoice(new SegmentedControl({tr("Listed hosts"), tr("All hosts")})),
      m_hostsNote(paragraph({}, TextStyle::Caption)), m_panel(new SandboxPanel(draft, *m_sandbox)) {
    setObjectName("sandbox");
    m_localParts = {makeFoldersCard(), makeHostsCard()};
    alignRowTitles({m_rows.begin(), m_rows.end()});
    auto* cards = new QWidget;
    auto* column = new QVBoxLayout(cards);
    column->setContentsMargins(18, 16, 18, 16);
    column->setSpacing(12);
    for (QWidget* card : QWidgetList{makeSwitchCard()} + m_localParts) {
        column->addWidget(card);
    }
    column->addStretch(1);
    m_localParts << layOutCardsAndPanel(this, makeColumnScroller(cards), m_panel);

    connect(m_sandbox, &SandboxDraft::changed, this, &SandboxView::refresh);
    connect(&draft, &PolicyDraft::statusChanged, this, &SandboxView::refresh);
    connect(&draft, &PolicyDraft::changed, this, &SandboxView::reconsider);
    connect(&draft.layers(), &DraftLayers::changed, this, &SandboxView::reconsider);
    connect(&draft.projects(), &ClientProjects::changed, this, &SandboxView::reconsider);
    connect(&catalog, &ToolCatalog::toolsChanged, this, &SandboxView::reconsider);
    connect(m_panel, &SandboxPanel::packagesDropped, this, &SandboxView::reconsider);
    connect(m_status, &SandboxStatus::applyRequested, this, &SandboxView::applyRequested);
}

QWidget* SandboxView::makeSwitchCard() {
    m_switch->setObjectName("sandboxSwitch");
    m_switch->setAccessibleName(tr("Sandbox"));
    m_switch->setTones({Tone::Neutral, Tone::Good});
    m_state->setObjectName("sandboxState");
    connect(m_switch, &SegmentedControl::activated, this,
            [this](int index) { index == 1 ? turnOn() : m_sandbox->setOn(false); });
    connect(m_try, &QPushButton::clicked, this, [this] {
        if (takeTyping()) {
            m_sandbox->startTrial();
        }
    });
    return makeSandboxCard(tr("Sandbox"), {m_try, m_switch}, {m_state, m_otherLayers, m_warnings, m_status});
}

QWidget* SandboxView::makeFoldersCard() {
    m_exposed->setObjectName("exposedFiles");
    connect(m_exposed->addButton(tr("Hide them"), "hideExposed"), &QPushButton::clicked, m_sandbox,
            &SandboxDraft::hideExposed);
    return makeSandboxCard(tr("Folders"), {}, {m_rows[0], m_rows[1], m_foldersNote, m_exposed});
}

QWidget* SandboxView::makeHostsCard() {
    m_hostsChoice->setObjectName("sandboxHosts");
    m_hostsChoice->setAccessibleName(tr("Hosts"));
    m_hostsChoice->setTones({Tone::Neutral, Tone::Warning});
    connect(m_hostsChoice, &SegmentedControl::activated, this,
            [this](int index) { chooseAllHosts(index == 1); });
    return makeSandboxCard(tr("Hosts"), {m_hostsChoice}, {m_rows[2], m_hostsNote});
}

void SandboxView::chooseAllHosts(bool reachesAll) {
    if (reachesAll != m_sandbox->rules().reachesAllHosts) {
        m_sandbox->edit([&](policy::SandboxRules& rules) {
            rules.reachesAllHosts = reachesAll;
            m_formerHosts = std::exchange(rules.hosts, reachesAll ? QStringList() : m_formerHosts);
        });
    }
}

void SandboxView::turnOn() {
    if (!m_sandbox->isOn() && takeTyping()) {
        m_sandbox->turnOnAfterTrial();
    }
    refresh();
}

bool SandboxView::takeTyping() {
    return std::ranges::all_of(m_rows, &SandboxRow::takeTyping);
}

void SandboxView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    reconsider();
}

void SandboxView::reconsider() {
    if (isVisible()) {
        m_sandbox->refresh(needsOf(m_catalog, m_draft));
        refresh();
    }
}

QString SandboxView::describeState() const {
    if (platform::whyNoSandbox()) {
        return tr("The sandbox exists only on Linux. Here the policy limits what a server is asked to do, "
                  "but its code "
                  "runs with all of your rights.");
    }
    if (m_draft.isForEveryServer()) {
        return tr(
            "Confines every server that runs as a command. Each then gets only what both this and its own "
            "sandbox allow, so these lists must cover them all.");
    }
    if (m_sandbox->command() == nullptr) {
        return tr("This server runs elsewhere, so there is nothing here to confine.");
    }
    if (m_sandbox->isOn()) {
        return tr("The server itself sees only these folders and reaches only these hosts, whatever its code "
                  "does.");
    }
    if (m_sandbox->outlook().obstacle) {
        return tr("The policy limits what the server is asked to do, and not what its code does.");
    }
    return describeOtherLayers().isEmpty()
               ? tr("The policy limits what the server is asked to do, but its code runs with all of your "
                    "rights. Check the lists below and turn this on. The server is tried first.")
               : tr("Another policy confines this server. Turn this on to narrow that further.");
}

QString SandboxView::describeOtherLayers() const {
    QStringList lines;
    for (const policy::Layer& layer : m_draft.layers().others()) {
        if (const auto& rules = layer.policy.policy().sandbox) {
            lines << tr("On, from %1: %2, at most.").arg(originOf(layer), policy::describe(*rules));
        }
    }
    return lines.join('\n');
}

QString SandboxView::describeHosts() const {
    const policy::SandboxRules& rules = m_sandbox->rules();
    if (rules.reachesAllHosts) {
        return tr(
            "It can send what it reads anywhere, and reach the services of this computer and its network.");
    }
    return (rules.hosts.isEmpty()
                ? tr("It has no network. A tool that uses an online service fails until you add its host, "
                     "which Activity then offers. ")
                : tr("Any other host is refused, and Activity offers to allow it. ")) +
           tr("For a database or a local service, add its port, as in localhost:5432.");
}

void SandboxView::refresh() {
    if (!isVisible()) {
        return;
    }
    const bool isPossible = !platform::whyNoSandbox();
    const bool isLocal = isPossible && (m_draft.isForEveryServer() || m_sandbox->command() != nullptr);
    const policy::SandboxRules& rules = m_sandbox->rules();
    for (QWidget* part : std::as_const(m_localParts)) {
        part->setVisible(isLocal);
    }
    m_switch->setVisible(isLocal || m_sandbox->isOn());
    m_switch->setCurrentIndex(m_sandbox->isOn() || m_sandbox->isTurningOn() ? 1 : 0);
    m_try->setVisible(isPossible && m_sandbox->isOn() && m_sandbox->canTry());
    m_try->setEnabled(!m_sandbox->isTrying());
    m_state->setText(describeState());
    showCardNote(m_otherLayers, Tone::Accent, isLocal || !isPossible ? describeOtherLayers() : QString());
    std::ranges::for_each(m_rows, &SandboxRow::refresh);
    m_foldersNote->setText((m_sandbox->isSuggested()
                                ? tr("Filled in from the server's command line and the guardrails. ")
                                : QString()) +
                           tr("What the guardrails deny by its path stays hidden or read-only in them."));
    showCardWarnings(m_warnings, isPossible ? m_sandbox->outlook().warnings : QStringList());
    if (const QStringList& exposed = m_sandbox->outlook().exposed; exposed.isEmpty()) {
        m_exposed->hide();
    } else {
        m_exposed->showMessage(Tone::Warning,
                               tr("The server itself could still read %1. The sandbox hides only what is "
                                  "denied by its whole path.")
                                   .arg(firstFew(exposed)));
    }
    m_hostsChoice->setCurrentIndex(rules.reachesAllHosts ? 1 : 0);
    m_rows[2]->setHidden(rules.reachesAllHosts);
    m_hostsNote->setText(describeHosts());
    m_status->refresh();
    if (!isPossible && !m_sandbox->isOn() && !m_draft.applied().sandbox) {
        m_status->hide();
    }
    m_panel->refresh();
}

} // namespace toolsluice::gui
