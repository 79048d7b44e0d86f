#include "gui/pages/policy/guardrails/results_card.h"

#include "gui/pages/policy/guardrails/guardrail_edits.h"
#include "gui/pages/policy/guardrails/pattern_row.h"
#include "gui/pages/policy/guardrails/result_trial.h"
#include "gui/pages/policy/guardrails/switch_row.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>

namespace toolsluice::gui {

ResultsCard::ResultsCard(GuardrailEdits& edits)
    : SectionCard(edits, "results", tr("Results")), m_patterns(new PatternRow(edits)) {
    auto* caption = new ElidedLabel(TextStyle::Caption);
    caption->setText(edits.draft().isBuiltIn() ? tr("Not for these tools: a hook sees no results")
                                               : tr("Before the agent reads them"));
    heading()->addWidget(caption, 1);
    addSwitches();
    body()->addWidget(m_patterns);
    alignTitleOf(m_patterns);
    addList(PolicyList::ExceptKinds);
    addList(PolicyList::ExceptTools);
    addTrial();
}

void ResultsCard::addSwitches() {
    using policy::ResultRules;
    const auto add = [this](const SwitchChoices& choices, const QString& caption, const auto& choose) {
        m_switches.push_back(new SwitchRow(edits().draft(), choices, caption));
        body()->addWidget(m_switches.back());
        alignTitleOf(m_switches.back());
        connect(m_switches.back(), &SwitchRow::chosen, this, [this, choose](int index) {
            edits().changeResults([&](ResultRules& rules) { choose(rules, index); });
        });
    };
    const auto addHandling = [&](const QString& key, const QString& title, const QString& caption,
                                 policy::Handling ResultRules::*handling) {
        add({key,
             title,
             {tr("Leave"), tr("Mask"), tr("Block")},
             {Tone::Neutral, Tone::Accent, Tone::Danger},
             [handling](const policy::Policy& each) { return static_cast<int>(each.results.*handling); }},
            caption,
            [handling](ResultRules& rules, int index) { rules.*handling = policy::allHandlings.at(index); });
    };
    addHandling("secrets", tr("Secrets"), tr("Keys, tokens, passwords"), &ResultRules::secrets);
    addHandling("personal", tr("Personal data"), tr("Cards, IBANs, US SSNs"), &ResultRules::personal);
    add({"hidden_text",
         tr("Hidden text"),
         {tr("Leave"), tr("Strip")},
         {Tone::Neutral, Tone::Accent},
         [](const policy::Policy& each) { return each.results.stripsHiddenText ? 1 : 0; }},
        tr("Characters that you cannot see"),
        [](ResultRules& rules, int index) { rules.stripsHiddenText = index == 1; });
}

void ResultsCard::addTrial() {
    QPushButton* toggle = makeButton(tr("Try it on a text ▾"), "tryResults", ButtonStyle::Link);
    toggle->setFont(smallFont());
    heading()->addWidget(toggle);
    toggle->setHidden(edits().draft().isBuiltIn());
    connect(toggle, &QPushButton::clicked, this, [this, toggle] {
        const bool opens = m_trial == nullptr || m_trial->isHidden();
        if (m_trial == nullptr) {
            m_trial = new ResultTrial(edits().draft());
            body()->addWidget(m_trial);
        }
        toggle->setText(opens ? tr("Hide the trial ▴") : tr("Try it on a text ▾"));
        m_trial->setVisible(opens);
        if (opens) {
            m_trial->setFocus();
        }
    });
}

void ResultsCard::refresh() {
    // Rules that do not apply show only if the draft has some, so that they can be taken out.
    const PolicyDraft& draft = edits().draft();
    const bool showsRules = !draft.isBuiltIn() || draft.policy().results != policy::ResultRules() ||
                            draft.applied().results != policy::ResultRules();
    for (SwitchRow* row : m_switches) {
        row->setVisible(showsRules);
    }
    m_patterns->setVisible(showsRules);
    if (!showsRules) {
        return;
    }
    SectionCard::refresh();
    std::ranges::for_each(m_switches, &SwitchRow::refresh);
    m_patterns->refresh();
}

} // namespace toolsluice::gui
