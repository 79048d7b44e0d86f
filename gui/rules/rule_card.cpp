#include "gui/rules/rule_card.h"

#include "core/policy/explain/describe.h"
#include "gui/rules/argument_picker.h"
#include "gui/rules/condition_row.h"
#include "gui/rules/words.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QToolButton>

namespace toolsluice::gui {

RuleCard::RuleCard(policy::RuleKind kind, const policy::Rule& rule, const ArgumentSchema& schema)
    : CheckCard("ruleCard", tr("Remove this rule"), rule.onDeny), m_kind(kind), m_conditions(rule.conditions),
      m_schema(schema), m_addCondition(addLink({}, "addCondition")) {
    showConditions();
    connect(m_addCondition, &QPushButton::clicked, this, &RuleCard::addCondition);
}

void RuleCard::showConditions() {
    std::ranges::for_each(m_lines, retire);
    m_lines.clear();
    if (m_conditions.empty()) {
        m_lines.push_back(makeUnconditionalLine());
    }
    for (std::size_t index = 0; index < m_conditions.size(); ++index) {
        m_lines.push_back(makeConditionLine(index));
    }
    for (QWidget* line : m_lines) {
        sentences()->addWidget(line);
    }
    updateArgumentWording();
    m_addCondition->setText(m_conditions.empty() ? tr("+ condition") : tr("+ and…"));
}

void RuleCard::showAsState() {
    setObjectName("stateCard");
    m_addCondition->hide();
    findChild<QWidget*>("removeCheck")->hide();
}

void RuleCard::updateArgumentWording() {
    for (ArgumentPicker* picker : findChildren<ArgumentPicker*>()) {
        picker->updateWording(m_kind);
    }
}

QWidget* RuleCard::makeKindPicker() {
    auto* picker = new WordPicker("kind", tr("Kind of rule"));
    for (const policy::RuleKind kind : policy::ruleKinds) {
        picker->addItem(policy::describe(kind));
    }
    picker->setCurrentIndex(static_cast<int>(m_kind));
    connect(picker, &QComboBox::activated, this, [this](int index) {
        m_kind = policy::ruleKinds.at(index);
        updateArgumentWording();
        emit edited(nullptr);
    });
    setFocusProxy(picker);
    return picker;
}

QWidget* RuleCard::makeUnconditionalLine() {
    auto* line = new QWidget;
    auto* flow = new FlowLayout(line);
    const QStringList sentences{tr("This rule requires nothing."), tr("Every call is denied."),
                                tr("This rule never asks."), tr("Every call asks you first.")};
    flow->addWidget(plainLabel(sentences.at(static_cast<qsizetype>(m_kind))));
    return line;
}

QWidget* RuleCard::makeConditionLine(std::size_t index) {
    auto* row = new ConditionRow(index == 0 ? makeKindPicker() : plainLabel(tr("and")),
                                 m_conditions.at(index), m_schema);
    connect(row, &SentencePart::edited, this, [this, row, index](const QObject* typedIn) {
        m_conditions.at(index) = row->condition();
        emit edited(typedIn);
    });
    if (m_conditions.size() == 1) {
        return row;
    }
    auto* line = new QWidget;
    auto* layout = new QHBoxLayout(line);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(row, 1);
    QToolButton* remove = makeRemoveButton("removeCondition", tr("Remove this condition"));
    remove->setText(QStringLiteral("−"));
    layout->addWidget(remove, 0, Qt::AlignTop);
    connect(remove, &QToolButton::clicked, this, [this, index] { removeCondition(index); });
    return line;
}

void RuleCard::addCondition() {
    m_conditions.push_back(startCondition(m_schema));
    showConditions();
    emit edited(nullptr);
}

void RuleCard::removeCondition(std::size_t index) {
    m_conditions.erase(m_conditions.begin() + static_cast<std::ptrdiff_t>(index));
    m_addCondition->setFocus();
    showConditions();
    emit edited(nullptr);
}

} // namespace toolsluice::gui
