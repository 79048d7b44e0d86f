#include "gui/pages/policy/tools/attack_guide.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "core/policy/presets/merge.h"
#include "gui/rules/layer_words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/sheet.h"

#include <QBoxLayout>
#include <QCoreApplication>

namespace toolsluice::gui {

namespace {

struct AttackGuide {
    Q_DECLARE_TR_FUNCTIONS(AttackGuide)
};

/// One thing that contains an attack.
struct Remedy {
    QString words;
    QString action;
    QString buttonName;
    /// Says so in place of the button. Empty while it is not in force.
    QString done;
    std::function<void(policy::Policy&)> add;
};

QString containingAction(policy::AttackPattern pattern, const policy::BadgedTool& tool) {
    switch (pattern) {
    case policy::AttackPattern::ToolPoisoning:
        return AttackGuide::tr("Hide this tool");
    case policy::AttackPattern::RunawayLoop:
        return AttackGuide::tr("Limit to %1").arg(policy::describeAllowance(policy::recommendedLimit(tool)));
    case policy::AttackPattern::DataExfiltration:
        return AttackGuide::tr("Deny calls that hold a secret");
    default:
        return AttackGuide::tr("Ask before each call");
    }
}

Remedy remedyOfRule(const PolicyDraft& draft, policy::AttackPattern pattern, const policy::BadgedTool& tool) {
    const bool isDone = policy::isContained(pattern, tool, policy::settingOf(draft.policy(), tool.name));
    return {policy::guideEntryOf(pattern).containment, containingAction(pattern, tool), "containPattern",
            isDone ? AttackGuide::tr("✓ The draft already has such a rule for this tool.") : QString(),
            [pattern, tool](policy::Policy& policy) { policy::contain(policy, pattern, tool); }};
}

Remedy remedyOfDefence(const PolicyDraft& draft, policy::Defence defence, const QString& tool) {
    const bool isFlows = defence == policy::Defence::Flows;
    Remedy remedy{policy::explanationOf(defence),
                  isFlows ? AttackGuide::tr("Ask after untrusted content") : AttackGuide::tr("Mask secrets"),
                  isFlows ? "useFlows" : "useMasking",
                  {},
                  [defence, tool](policy::Policy& policy) { policy::addDefence(policy, defence, tool); }};
    for (const policy::Layer& layer : draft.layers().others()) {
        if (policy::hasDefence(layer.policy.policy(), defence, tool)) {
            remedy.done = AttackGuide::tr("✓ This is in force, from %1.").arg(originOf(layer));
        }
    }
    if (policy::hasDefence(draft.policy(), defence, tool)) {
        remedy.done = AttackGuide::tr("✓ The draft already does this.");
    }
    return remedy;
}

void addRemedy(Sheet* sheet, PolicyDraft& draft, const Remedy& remedy, ButtonStyle style) {
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    column->setContentsMargins(0, 0, 0, 6);
    column->addWidget(paragraph(remedy.words));
    sheet->body()->addLayout(column);
    if (!remedy.done.isEmpty()) {
        QLabel* done = paragraph(visibleText(remedy.done));
        setTone(done, Tone::Good);
        column->addWidget(done);
        return;
    }
    QPushButton* button = makeButton(remedy.action, remedy.buttonName, style);
    button->setAccessibleDescription(remedy.words);
    button->setAutoDefault(false);
    column->addWidget(button, 0, Qt::AlignLeft);
    QObject::connect(button, &QPushButton::clicked, sheet, [sheet, &draft, add = remedy.add] {
        sheet->accept();
        draft.edit(AttackGuide::tr("add a rule"), add);
    });
}

} // namespace

void showAttackGuide(PolicyDraft& draft, policy::AttackPattern pattern, const policy::BadgedTool& tool,
                     QWidget* parent) {
    const policy::GuideEntry guide = policy::guideEntryOf(pattern);
    std::vector<Remedy> remedies;
    for (const policy::Defence defence : policy::defencesAgainst(pattern)) {
        // A hook sees no results, and so can mask none.
        if (!tool.isBuiltIn || defence == policy::Defence::Flows) {
            remedies.push_back(remedyOfDefence(draft, defence, tool.name));
        }
    }
    remedies.push_back(remedyOfRule(draft, pattern, tool));

    auto* sheet = new Sheet(guide.title, "attackGuide", parent);
    sheet->body()->addWidget(paragraph(guide.howItHappens));
    sheet->body()->addWidget(plainLabel(AttackGuide::tr("What contains it"), TextStyle::Section));
    for (const Remedy& remedy : remedies) {
        addRemedy(sheet, draft, remedy,
                  &remedy == &remedies.front() ? ButtonStyle::Primary : ButtonStyle::Normal);
    }
    sheet->addCancelButton(AttackGuide::tr("Close"));
    sheet->open();
}

} // namespace toolsluice::gui
