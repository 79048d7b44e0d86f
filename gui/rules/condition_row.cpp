#include "gui/rules/condition_row.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/model/names.h"
#include "gui/rules/argument_picker.h"
#include "gui/rules/operand_editor.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QString errorIn(const policy::Condition& condition) {
    if (const auto path = policy::parsePath(policy::formatPath(condition.path)); !path) {
        return path.error().message;
    }
    if (policy::specOf(condition.op).operand.kind == policy::OperandKind::Number &&
        !condition.value->is_number()) {
        return ConditionRow::tr("Type a number, such as 100 or 2.5.");
    }
    const Result<policy::Predicate> predicate = policy::Predicate::compile(condition);
    return predicate ? QString() : predicate.error().message;
}

} // namespace

ConditionRow::ConditionRow(QWidget* opening, policy::Condition condition, const ArgumentSchema& schema)
    : m_condition(std::move(condition)), m_schema(schema), m_flow(new FlowLayout),
      m_argument(new ArgumentPicker(schema, ArgumentPicker::Offer::Everything, m_condition.path)),
      m_comparison(new WordPicker("comparison", tr("Comparison"))), m_unit(makeUnitLabel()),
      m_problem(paragraph({}, TextStyle::Caption)) {
    setObjectName("condition");
    m_problem->setObjectName("problem");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    column->addLayout(m_flow);
    column->addWidget(m_problem);
    m_flow->addWidget(opening);
    m_flow->addWidget(m_argument);
    m_flow->addWidget(m_comparison);
    m_flow->addWidget(m_unit);
    showComparisons();
    showOperand();
    showProblem();

    connect(m_argument, &SentencePart::edited, this, &ConditionRow::takeArgument);
    connect(m_comparison, &QComboBox::activated, this, &ConditionRow::takeComparison);
}

void ConditionRow::takeArgument(const QObject* typedIn) {
    if (m_argument->path() == m_condition.path) {
        return;
    }
    const Argument before = argumentAt(m_schema, m_condition.path);
    const Argument argument = argumentAt(m_schema, m_argument->path());
    const std::vector<Comparison> fitting = comparisonsFor(argument);
    const Comparison comparison = comparisonOf(m_condition);
    m_condition.path = m_argument->path();
    // A path being typed passes through the names of other arguments, which must not wipe the value.
    if (!typedIn && std::ranges::find(fitting, comparison) == fitting.end()) {
        m_condition = startCondition(argument, fitting.front());
    } else if (!typedIn && choicesFor(before) != choicesFor(argument)) {
        m_condition = startCondition(argument, comparison);
    }
    showComparisons();
    showOperand();
    emitEdited(typedIn);
}

void ConditionRow::takeComparison(int index) {
    const Comparison comparison = m_comparisons.at(index);
    const policy::OperandSpec& operand = policy::specOf(comparison.op).operand;
    if (operand.kind != policy::OperandKind::Flag && operand == policy::specOf(m_condition.op).operand) {
        m_condition.op = comparison.op;
    } else {
        m_condition = startCondition(argumentAt(m_schema, m_condition.path), comparison);
    }
    showOperand();
    emitEdited(nullptr);
}

void ConditionRow::showComparisons() {
    m_comparisons = comparisonsFor(argumentAt(m_schema, m_condition.path));
    const Comparison current = comparisonOf(m_condition);
    const auto index = std::ranges::find(m_comparisons, current) - m_comparisons.begin();
    if (index == std::ssize(m_comparisons)) {
        m_comparisons.push_back(current);
    }
    m_comparison->clear();
    for (const Comparison& comparison : m_comparisons) {
        m_comparison->addItem(comparison.words());
    }
    m_comparison->setCurrentIndex(static_cast<int>(index));
}

void ConditionRow::showOperand() {
    retire(m_operand);
    m_operand = makeOperandEditor(m_condition, m_schema);
    showUnit(m_unit, m_operand ? argumentAt(m_schema, m_condition.path) : Argument());
    if (m_operand) {
        m_flow->insertWidget(m_flow->indexOf(m_unit), m_operand);
        connect(m_operand, &SentencePart::edited, this, [this](const QObject* typedIn) {
            m_condition.value = m_operand->value();
            emitEdited(typedIn);
        });
    }
}

void ConditionRow::showProblem() {
    const QString error = errorIn(m_condition);
    const bool isEmptyList = m_condition.value->is_array() && m_condition.value->empty() &&
                             policy::specOf(m_condition.op).operand.kind != policy::OperandKind::Value;
    setTone(m_problem, error.isEmpty() ? Tone::Warning : Tone::Danger);
    m_problem->setText(error.isEmpty() ? tr("The list is empty.") : visibleText(error));
    m_problem->setVisible(isEmptyList || !error.isEmpty());
}

void ConditionRow::emitEdited(const QObject* typedIn) {
    showProblem();
    emit edited(typedIn);
}

} // namespace toolsluice::gui
