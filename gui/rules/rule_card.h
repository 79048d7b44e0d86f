#pragma once

#include "core/policy/model/policy.h"
#include "core/tool/argument_schema.h"
#include "gui/rules/check_card.h"

namespace toolsluice::gui {

/// One rule: its kind and its conditions, a line each.
class RuleCard : public CheckCard {
    Q_OBJECT

public:
    /// `schema` must outlive the card.
    RuleCard(policy::RuleKind kind, const policy::Rule& rule, const ArgumentSchema& schema);

    policy::RuleKind kind() const { return m_kind; }
    policy::Rule rule() const { return {m_conditions, message()}; }

    /// For the rule that is a tool's state, which is chosen elsewhere. Only its message can be edited here.
    void showAsState();

private:
    void showConditions();
    void updateArgumentWording();
    QWidget* makeKindPicker();
    QWidget* makeUnconditionalLine();
    QWidget* makeConditionLine(std::size_t index);
    void addCondition();
    void removeCondition(std::size_t index);

    policy::RuleKind m_kind;
    std::vector<policy::Condition> m_conditions;
    const ArgumentSchema& m_schema;
    std::vector<QWidget*> m_lines;
    QPushButton* m_addCondition;
};

} // namespace toolsluice::gui
