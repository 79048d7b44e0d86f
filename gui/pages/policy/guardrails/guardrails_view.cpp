#include "gui/pages/policy/guardrails/guardrails_view.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/model/names.h"
#include "core/policy/presets/protections.h"
#include "gui/pages/policy/builder/discovery_views.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/pages/policy/guardrails/draft_gaps.h"
#include "gui/pages/policy/guardrails/effect_trial.h"
#include "gui/pages/policy/guardrails/flows_card.h"
#include "gui/pages/policy/guardrails/guardrail_card.h"
#include "gui/pages/policy/guardrails/guardrail_words.h"
#include "gui/pages/policy/guardrails/results_card.h"
#include "gui/pages/policy/guardrails/roles_notice.h"
#include "gui/pages/policy/guardrails/shared_policies.h"
#include "gui/pages/policy/tools/tool_notices.h"
#include "gui/state/built_in.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QScrollArea>

#include <set>

namespace toolsluice::gui {

namespace {

/// It is disabled while the draft has all of them.
QPushButton* makeRecommendButton(PolicyDraft& draft) {
    QPushButton* button =
        makeButton(GuardrailsView::tr("Add the recommended guardrails"), "recommendGuardrails");
    const auto add = [](policy::Policy& rules) {
        const policy::Policy wanted = policy::recommendedMachinePolicy();
        policy::tighten(rules.guardrails, wanted.guardrails);
        policy::tighten(rules.results, wanted.results);
        rules.flows.afterUntrusted = std::max(rules.flows.afterUntrusted, wanted.flows.afterUntrusted);
    };
    const auto follow = [&draft, button, add] {
        policy::Policy added = draft.policy();
        add(added);
        button->setEnabled(added != draft.policy());
    };
    QObject::connect(button, &QPushButton::clicked, button, [&draft, add] {
        draft.edit(GuardrailsView::tr("add the recommended guardrails"), add);
    });
    QObject::connect(&draft, &PolicyDraft::changed, button, follow);
    follow();
    return button;
}

} // namespace

GuardrailsView::GuardrailsView(PolicyDraft& draft, ToolCatalog& catalog, const DraftWarnings& warnings)
    : m_draft(draft), m_warnings(warnings), m_edits(draft, catalog), m_noCards(new Banner),
      m_roles(new RolesNotice(m_edits)), m_blocked(new Banner), m_beyond(new Banner),
      m_hiddenCards(new ElidedLabel(TextStyle::Caption)),
      m_showAll(makeButton(tr("Show them anyway"), "showAllCards", ButtonStyle::Link)),
      m_trial(new EffectTrial(draft)), m_notices(new QVBoxLayout), m_gaps(paragraph()) {
    setObjectName("guardrails");
    m_scroller = makeColumnScroller(makeCardColumn(catalog));
    m_panel = layOutCardsAndPanel(this, m_scroller, makePanel());

    connect(&draft, &PolicyDraft::changed, this, &GuardrailsView::refresh);
    connect(&draft.layers(), &DraftLayers::changed, this, &GuardrailsView::refresh);
    connect(&draft.projects(), &ClientProjects::changed, this, &GuardrailsView::refresh);
    connect(&catalog, &ToolCatalog::toolsChanged, this, &GuardrailsView::refresh);
    connect(&catalog, &ToolCatalog::stateChanged, this, &GuardrailsView::refresh);
    connect(&warnings, &DraftWarnings::changed, this, &GuardrailsView::showWarnings);
    connect(m_beyond->addButton(tr("Ask first"), "askBeyond"), &QPushButton::clicked, this,
            [this] { m_edits.askBeforeToolsBeyond(); });
    connect(m_roles, &RolesNotice::serverRequested, this, &GuardrailsView::serverRequested);
}

QWidget* GuardrailsView::makeCardColumn(ToolCatalog& catalog) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(18, 16, 18, 16);
    column->setSpacing(12);

    // The banner shows and hides itself, inside a widget that is hidden while the placeholder speaks.
    m_scanNotice = new QWidget;
    auto* scanColumn = new QVBoxLayout(m_scanNotice);
    scanColumn->setContentsMargins(0, 0, 0, 0);
    scanColumn->addWidget(new DiscoveryBanner(catalog, m_scanNotice));
    auto* discovery = new DiscoveryPlaceholder(catalog);
    m_discovery = discovery;
    m_blocked->setObjectName("blockedNotice");
    m_beyond->setObjectName("beyondNotice");
    m_noCards->setObjectName("noCards");
    connect(m_noCards->addButton(tr("Open Tools"), "openTools"), &QPushButton::clicked, this,
            &GuardrailsView::toolsRequested);
    connect(discovery, &DiscoveryPlaceholder::editServerRequested, this,
            &GuardrailsView::editServerRequested);

    if (m_draft.isForEveryServer()) {
        column->addWidget(paragraph(tr("These hold for every server, on top of its own policy. Where they "
                                       "differ, the stricter answer stands."),
                                    TextStyle::Muted));
        column->addWidget(makeRecommendButton(m_draft), 0, Qt::AlignLeft);
    } else if (const auto client = builtInClientName(m_draft.workspace().config(), m_draft.serverName())) {
        column->addWidget(
            paragraph(tr("For the shell, file and web tools of %1. A call that passes here still "
                         "meets the client's own permission prompts.")
                          .arg(visibleText(*client)),
                      TextStyle::Muted));
    }
    for (QWidget* notice :
         QWidgetList{m_scanNotice, makeChangesBanner(catalog, content), m_blocked, m_roles}) {
        column->addWidget(notice);
    }
    column->addWidget(m_discovery, 100);
    column->addWidget(m_noCards);
    for (const policy::GuardrailKind kind : policy::guardrailKinds) {
        m_cards.push_back(new GuardrailCard(m_edits, kind));
        column->addWidget(m_cards.back());
        m_cards.back()->hide();
    }
    column->addWidget(m_beyond);
    m_sections = {new ResultsCard(m_edits), new FlowsCard(m_edits)};
    for (SectionCard* card : m_sections) {
        column->addWidget(card);
        connect(card, &SectionCard::everyServerAdditionRequested, this,
                &GuardrailsView::everyServerAdditionRequested);
    }
    column->addWidget(makeHiddenCardsRow());
    column->addWidget(new SharedPolicies(m_edits));
    column->addStretch(1);
    return content;
}

QWidget* GuardrailsView::makeHiddenCardsRow() {
    m_hiddenCards->setObjectName("hiddenCards");
    m_showAll->setFont(smallFont());
    connect(m_showAll, &QPushButton::clicked, this, [this] {
        m_showsAll = true;
        refresh();
    });
    auto* row = new QWidget;
    auto* flow = new FlowLayout(row, 7);
    flow->addWidget(m_hiddenCards);
    flow->addWidget(m_showAll);
    return row;
}

QWidget* GuardrailsView::makePanel() {
    m_gaps->setObjectName("notCovered");
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(18, 16, 18, 18);
    column->setSpacing(8);
    column->addWidget(m_trial);
    column->addSpacing(6);
    column->addLayout(m_notices);
    column->addSpacing(6);
    column->addWidget(plainLabel(tr("Not covered"), TextStyle::Section));
    column->addWidget(m_gaps);
    column->addStretch(1);
    return content;
}

void GuardrailsView::addNotice(QWidget* notice) {
    m_notices->addWidget(notice);
}

void GuardrailsView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void GuardrailsView::refresh() {
    // Edits on the other tabs should not pay for a walk through every tool's arguments.
    if (!isVisible()) {
        return;
    }
    const std::vector<ToolArgument> arguments = argumentsOf(m_edits.catalog(), m_draft.policy());
    const bool filesAreElsewhere =
        m_draft.projects().environment().isRemote || takesOnlyRepositoryFiles(arguments);
    std::set<policy::GuardrailKind> wanted;
    for (GuardrailCard* card : m_cards) {
        card->refresh(arguments, m_showsAll);
        card->showPlaceNote(filesAreElsewhere);
        if (card->isWanted()) {
            wanted.insert(card->kind());
        }
    }
    std::ranges::for_each(m_sections, &SectionCard::refresh);
    showAroundCards();
    m_roles->refresh();
    showBlockedNotice();
    showToolsBeyond(arguments);
    m_gaps->setText(DraftGaps(m_draft).notCovered(wanted));
    showWarnings();
    m_trial->setSubject(wanted, filesAreElsewhere);
}

void GuardrailsView::showAroundCards() {
    QStringList hidden;
    for (GuardrailCard* card : m_cards) {
        if (card->isHidden()) {
            hidden << wordsFor(card->kind()).taken;
        }
    }
    const ToolCatalog& catalog = m_edits.catalog();
    const bool hasCards = hidden.size() < std::ssize(m_cards);
    const bool hasTools = !catalog.tools().empty();
    const bool isScanDone =
        catalog.state() == ToolCatalog::State::Ready || catalog.state() == ToolCatalog::State::Loading;
    m_discovery->setVisible(!hasCards && !hasTools);
    if (!hasCards && hasTools) {
        m_noCards->showMessage(Tone::Neutral,
                               tr("No tool here takes a file, a command, a URL, SQL, a repository or a "
                                  "recipient. Decide tool by tool what may run."));
    } else {
        m_noCards->hide();
    }
    m_scanNotice->setVisible(!isScanDone && m_discovery->isHidden() && !m_draft.isForEveryServer());
    m_panel->setVisible(hasCards || hasTools);
    m_trial->setVisible(hasCards);

    m_showAll->parentWidget()->setVisible(!hidden.isEmpty());
    if (!hasTools || !hasCards) {
        m_hiddenCards->setText(tr("Other guardrails show here once a tool calls for them."));
    } else if (!hidden.isEmpty()) {
        const QString last = hidden.takeLast();
        m_hiddenCards->setText(
            tr("No tool here takes %1.")
                .arg(hidden.isEmpty() ? last : tr("%1 or %2").arg(hidden.join(", "), last)));
    }
}

void GuardrailsView::showBlockedNotice() {
    if (const QString reason = DraftGaps(m_draft).whyNoCallPasses(); reason.isEmpty()) {
        m_blocked->hide();
    } else {
        m_blocked->showMessage(Tone::Warning, reason);
    }
}

void GuardrailsView::showToolsBeyond(const std::vector<ToolArgument>& arguments) {
    const QStringList tools = toolsBeyondGuardrails(m_edits.catalog(), m_draft.policy(), arguments);
    if (tools.isEmpty() || m_draft.isForEveryServer()) {
        m_beyond->hide();
    } else {
        m_beyond->showMessage(
            Tone::Warning,
            tr("These guardrails do not judge %1, which can change things unasked.").arg(firstFew(tools)));
    }
}

GuardrailCard* GuardrailsView::cardFor(const QString& pointer) const {
    const auto firstCard = [this](const auto& fits) {
        const auto found = std::ranges::find_if(m_cards, fits);
        return found == m_cards.end() ? nullptr : *found;
    };
    if (pointer.startsWith(u"/guardrails/")) {
        return firstCard([&](const GuardrailCard* card) {
            return policy::nameOf(card->kind()) == pointer.section('/', 2, 2);
        });
    }
    if (!pointer.startsWith(u"/roles/")) {
        return nullptr;
    }
    // The card of the role that is assigned there, or else of the one that the argument's name gives.
    const auto unescaped = [&](int index) { return keyOfSegment(pointer.section('/', index, index)); };
    const QString tool = unescaped(2);
    const effects::ToolRoles& roles = m_draft.policy().rolesOf(tool);
    const QStringList path =
        policy::parsePath(unescaped(3))
            .value_or(policy::ArgumentPath{roles.empty() ? QStringList() : roles.front().path})
            .segments;
    for (const std::optional<effects::Role> role :
         {effects::roleAtCall(tool, path, roles), effects::roleAtCall(tool, path)}) {
        const auto fits = [&](const GuardrailCard* card) {
            return role == effects::Role::Command ? card->kind() == policy::GuardrailKind::Commands
                                                  : covers(card->kind(), role);
        };
        if (GuardrailCard* card = firstCard(fits); card != nullptr && card->isWanted()) {
            return card;
        }
    }
    return firstCard([](const GuardrailCard* card) { return card->isWanted(); });
}

SectionCard* GuardrailsView::sectionFor(const QString& pointer) const {
    const auto found =
        std::ranges::find_if(m_sections, [&](const SectionCard* card) { return card->holds(pointer); });
    return found == m_sections.end() ? nullptr : *found;
}

bool GuardrailsView::hasCardFor(const QString& pointer) const {
    return pointer.startsWith(u"/guardrails/") || pointer.startsWith(u"/roles/") ||
           sectionFor(pointer) != nullptr;
}

void GuardrailsView::showWarnings() {
    QHash<const QWidget*, QStringList> byCard;
    for (const policy::Warning& warning : m_warnings.all()) {
        if (const SectionCard* section = sectionFor(warning.pointer)) {
            byCard[section] << warning.message;
            continue;
        }
        // The card itself says that such a list stops nothing, in the words of its controls.
        const std::optional<policy::GuardrailAddress> address = policy::guardrailAddressOf(warning.pointer);
        if (!address || address->list != policy::Answer::Allow ||
            m_draft.policy().guardrails[address->kind].otherwise != policy::Answer::Allow) {
            byCard[cardFor(warning.pointer)] << warning.message;
        }
    }
    for (GuardrailCard* card : m_cards) {
        card->showWarnings(byCard.value(card));
    }
    for (SectionCard* card : m_sections) {
        card->showWarnings(byCard.value(card));
    }
}

void GuardrailsView::showRule(const QString& pointer) {
    const auto bringUp = [this](auto* card) {
        card->highlight();
        refresh();
        // Queued, since the cards may not have been laid out yet.
        QTimer::singleShot(0, card, [this, card] { m_scroller->ensureWidgetVisible(card); });
    };
    if (SectionCard* section = sectionFor(pointer)) {
        bringUp(section);
    } else if (GuardrailCard* card = cardFor(pointer)) {
        bringUp(card);
    }
}

void GuardrailsView::addEntries(const ListAddition& addition) {
    m_edits.addToList(addition);
    showRule(pointerTo(addition.list));
}

bool GuardrailsView::takeTyping() {
    return std::ranges::all_of(m_cards, &GuardrailCard::takeTyping) &&
           std::ranges::all_of(m_sections, &SectionCard::takeTyping);
}

} // namespace toolsluice::gui
