#pragma once

#include "gui/rules/comparisons.h"
#include "gui/rules/words.h"

class QLabel;

namespace toolsluice::gui {

class ArgumentPicker;
class FlowLayout;
class OperandEditor;

/// One condition as a sentence, with what is wrong with it beneath.
class ConditionRow : public SentencePart {
    Q_OBJECT

public:
    /// `opening` is the sentence's first word. `schema` must outlive the row.
    ConditionRow(QWidget* opening, policy::Condition condition, const ArgumentSchema& schema);

    const policy::Condition& condition() const { return m_condition; }

private:
    void takeArgument(const QObject* typedIn);
    void takeComparison(int index);
    void showComparisons();
    void showOperand();
    void showProblem();
    void emitEdited(const QObject* typedIn);

    policy::Condition m_condition;
    const ArgumentSchema& m_schema;
    std::vector<Comparison> m_comparisons;
    FlowLayout* m_flow;
    ArgumentPicker* m_argument;
    WordPicker* m_comparison;
    OperandEditor* m_operand = nullptr;
    QLabel* m_unit;
    QLabel* m_problem;
};

} // namespace toolsluice::gui
