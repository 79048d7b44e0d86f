#pragma once

#include "gui/pages/policy/guardrails/guardrail_edits.h"
#include "gui/widgets/sheet.h"

class QComboBox;
class QTreeWidget;
class QTreeWidgetItem;

namespace toolsluice::gui {

/// Lists a server's arguments, those that one guardrail covers first, and changes their roles in the draft.
class RolesDialog : public Sheet {
    Q_OBJECT

public:
    RolesDialog(const GuardrailEdits& edits, policy::GuardrailKind kind, QWidget* parent);

private:
    void listArguments();
    void showRole(QTreeWidgetItem* item);
    void showCurrent();
    void filter(const QString& text);
    void takeTick(QTreeWidgetItem* item);
    void setRole(QTreeWidgetItem* item, effects::Role role);
    ToolArgument& argumentOf(const QTreeWidgetItem* item);

    GuardrailEdits m_edits;
    policy::GuardrailKind m_kind;
    std::vector<ToolArgument> m_arguments;
    QTreeWidget* m_list;
    QComboBox* m_role;
};

} // namespace toolsluice::gui
