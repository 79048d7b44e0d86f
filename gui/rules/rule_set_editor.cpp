#include "gui/rules/rule_set_editor.h"

#include "core/base/text.h"
#include "core/policy/lint/suggestions.h"
#include "gui/rules/check_card.h"
#include "gui/rules/comparisons.h"
#include "gui/rules/limit_card.h"
#include "gui/rules/rule_card.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QMenu>

namespace toolsluice::gui {

std::optional<policy::CheckAddress> addressAround(const QString& pointer) {
    return policy::addressOf(pointer.section('/', 0, pointer.startsWith("/tools/") ? 4 : 3));
}

RuleSetEditor::RuleSetEditor(RuleSubject subject, const policy::Policy& policy)
    : m_subject(std::move(subject)), m_policy(policy), m_cards(new QVBoxLayout),
      m_warnings(makeWarningLabel()) {
    setObjectName("ruleSet");
    QPushButton* newRule = makeButton(tr("+ Rule"), "addRule");
    QPushButton* newLimit = makeButton(tr("+ Limit"), "addLimit");
    QPushButton* suggestions = makeMenuButton(tr("Suggestions"), "suggestions");
    QMenu* menu = suggestions->menu();
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(newRule);
    buttons->addWidget(newLimit);
    buttons->addWidget(suggestions);
    buttons->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(7);
    column->addWidget(m_warnings);
    column->addLayout(m_cards);
    column->addLayout(buttons);
    setFocusProxy(newRule);

    connect(newRule, &QPushButton::clicked, this, [this] {
        start(addRule(policy::RuleKind::Require, {.conditions = {startCondition(m_subject.arguments)}}));
    });
    connect(newLimit, &QPushButton::clicked, this, [this] {
        const QString counter = unusedCounter(m_policy, m_subject.rateCounter());
        start(addLimit({.counter = counter, .max = m_subject.tool ? startingRate : 6 * startingRate}));
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { listSuggestions(menu); });
}

policy::RuleSet RuleSetEditor::checks() const {
    policy::RuleSet checks;
    for (const LimitCard* card : m_limits) {
        checks.limits.push_back(card->limit());
    }
    for (const RuleCard* card : m_rules) {
        checks.rules(card->kind()).push_back(card->rule());
    }
    return checks;
}

void RuleSetEditor::setChecks(const policy::RuleSet& checks) {
    if (checks == this->checks()) {
        return;
    }
    std::ranges::for_each(std::exchange(m_limits, {}), retire);
    std::ranges::for_each(std::exchange(m_rules, {}), retire);
    for (const policy::Limit& limit : checks.limits) {
        addLimit(limit);
    }
    for (const policy::RuleKind kind : policy::ruleKinds) {
        for (const policy::Rule& rule : checks.rules(kind)) {
            addRule(kind, rule);
        }
    }
}

CheckCard* RuleSetEditor::addRule(policy::RuleKind kind, const policy::Rule& rule) {
    auto* card = new RuleCard(kind, rule, m_subject.arguments);
    const bool isState = m_subject.tool && policy::isStateRule(kind, rule);
    if (isState) {
        card->showAsState();
    } else if (m_subject.tool) {
        card->offerCopy();
    }
    connect(card, &CheckCard::copyRequested, this, [this, card] {
        policy::RuleSet alone;
        alone.rules(card->kind()).push_back(card->rule());
        emit copyRequested(alone);
    });
    adopt(card, isState ? 0 : m_cards->count());
    m_rules.push_back(card);
    return card;
}

CheckCard* RuleSetEditor::addLimit(const policy::Limit& limit) {
    auto* card = new LimitCard(limit, m_subject, m_policy);
    if (m_subject.tool) {
        card->offerCopy();
    }
    connect(card, &CheckCard::copyRequested, this,
            [this, card] { emit copyRequested({.limits = {card->limit()}}); });
    const int firstRule = findChild<QWidget*>("stateCard") == nullptr ? 0 : 1;
    adopt(card, firstRule + static_cast<int>(m_limits.size()));
    m_limits.push_back(card);
    return card;
}

void RuleSetEditor::adopt(CheckCard* card, int position) {
    m_cards->insertWidget(position, card);
    card->show();
    connect(card, &SentencePart::edited, this, &SentencePart::edited);
    connect(card, &CheckCard::removeRequested, this, [this, card] { remove(card); });
}

void RuleSetEditor::remove(CheckCard* card) {
    std::erase(m_limits, card);
    std::erase(m_rules, card);
    if (card->isAncestorOf(focusWidget())) {
        setFocus();
    }
    retire(card);
    emit edited(nullptr);
}

void RuleSetEditor::start(CheckCard* card) {
    emit edited(nullptr);
    card->setFocus(Qt::TabFocusReason);
}

CheckCard* RuleSetEditor::cardAt(const policy::CheckAddress& address) const {
    std::vector<CheckCard*> cards;
    if (address.kind) {
        std::ranges::copy_if(m_rules, std::back_inserter(cards),
                             [&](const RuleCard* card) { return card->kind() == address.kind; });
    } else {
        cards.assign(m_limits.begin(), m_limits.end());
    }
    return address.tool == m_subject.tool && address.index < cards.size() ? cards[address.index] : nullptr;
}

QWidget* RuleSetEditor::highlight(const std::optional<policy::CheckAddress>& address) {
    CheckCard* chosen = address ? cardAt(*address) : nullptr;
    for (CheckCard* card : findChildren<CheckCard*>(Qt::FindDirectChildrenOnly)) {
        card->setHighlighted(card == chosen);
    }
    return chosen;
}

void RuleSetEditor::setWarnings(const QStringList& messages) {
    showWarningsIn(m_warnings, messages);
}

void RuleSetEditor::listSuggestions(QMenu* menu) {
    constexpr qsizetype maxTitleLength = 100;
    menu->clear();
    for (const policy::Suggestion& suggestion : policy::suggestRules(m_subject.arguments, checks())) {
        const QString title = withoutMnemonics(visibleText(shortened(suggestion.title, maxTitleLength)));
        menu->addAction(title, this, [this, suggestion] {
            CheckCard* card = addRule(suggestion.kind, suggestion.rule);
            start(card);
            for (const char* toFillIn : {"newItem", "value"}) {
                if (auto* field = card->findChild<QWidget*>(toFillIn)) {
                    field->setFocus(Qt::TabFocusReason);
                }
            }
        });
    }
    if (menu->isEmpty()) {
        menu->addAction(tr("Nothing more to suggest"))->setEnabled(false);
    }
}

} // namespace toolsluice::gui
