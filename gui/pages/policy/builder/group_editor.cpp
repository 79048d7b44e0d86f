#include "gui/pages/policy/builder/group_editor.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/rules/literals.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace toolsluice::gui {

GroupEditor::GroupEditor(PolicyDraft& draft, const ToolCatalog& catalog, const QStringList& tools)
    : m_draft(draft), m_edits(draft, catalog), m_group(catalog, tools),
      m_editor(new RuleSetEditor(m_group.subject(), draft.policy())),
      m_leftOut(paragraph({}, TextStyle::Caption)) {
    setObjectName("groupEditor");
    m_leftOut->setObjectName("leftOut");
    setTone(m_leftOut, Tone::Warning);
    auto* rate = new QWidget;
    fillWithCard(rate)->addLayout(makeRateLine());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(7);
    column->addWidget(paragraph(tr("These are the rules that they share. What you add or change here goes to "
                                   "each, and their other rules stay."),
                                TextStyle::Muted));
    column->addWidget(m_editor);
    column->addWidget(m_leftOut);
    column->addSpacing(9);
    column->addWidget(plainLabel(tr("Replace their rate limits"), TextStyle::Section));
    column->addWidget(rate);
    connect(m_editor, &SentencePart::edited, this, &GroupEditor::takeEdit);
    connect(&draft, &PolicyDraft::changed, this, &GroupEditor::followDraft);
    followDraft();
}

QLayout* GroupEditor::makeRateLine() {
    auto* max = new WordField("bulkMax", tr("Most calls for each tool"), showNumber(startingRate));
    auto* window = new WordPicker("bulkWindow", tr("Window"));
    for (const Duration length : policy::namedWindows) {
        window->addItem(policy::describeWindow(length));
    }
    QPushButton* set = makeButton(tr("Set limit"), "bulkSetRate");
    QPushButton* remove = makeButton(tr("Remove limit"), "bulkRemoveRate", ButtonStyle::Link);
    connect(max, &QLineEdit::textChanged, this, [max, set](const QString& text) {
        set->setEnabled(readNumber(text).value_or(-1) >= 0);
        setInvalid(max, !set->isEnabled());
    });
    connect(max, &QLineEdit::returnPressed, set, &QPushButton::click);
    connect(set, &QPushButton::clicked, this, [this, max, window] {
        m_edits.setRate(m_group.tools(), policy::Rate{readNumber(max->text()).value_or(0),
                                                      policy::namedWindows.at(window->currentIndex())});
    });
    connect(remove, &QPushButton::clicked, this, [this] { m_edits.setRate(m_group.tools(), std::nullopt); });

    auto* line = new FlowLayout;
    for (QWidget* word :
         QWidgetList{plainLabel(tr("Each at most")), max, plainLabel(tr("calls per")), window, set, remove}) {
        line->addWidget(word);
    }
    return line;
}

void GroupEditor::takeEdit(const QObject* typedIn) {
    const QScopedValueRollback editing(m_isEditing, true);
    const policy::RuleSet before = std::exchange(m_shown, m_editor->checks());
    m_draft.edit(
        tr("edit a rule of %L1 tools").arg(m_group.tools().size()),
        [&](policy::Policy& policy) { m_group.replaceChecks(policy, before, m_shown); }, typedIn);
}

void GroupEditor::followDraft() {
    constexpr qsizetype longestNames = 400;
    // The cards must stay as they are under the user's hands.
    if (!m_isEditing) {
        m_shown = m_group.sharedChecks(m_draft.policy());
        m_editor->setChecks(m_shown);
    }
    const QStringList leftOut = m_group.toolsLeftOut(m_shown);
    m_leftOut->setText(visibleText(tr("▲ A rule goes only to tools that take its argument. These do not: %1")
                                       .arg(shortened(leftOut.join(", "), longestNames))));
    m_leftOut->setHidden(leftOut.isEmpty());
}

} // namespace toolsluice::gui
