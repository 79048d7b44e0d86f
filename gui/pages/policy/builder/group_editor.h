#pragma once

#include "gui/pages/policy/tools/tool_edits.h"
#include "gui/pages/policy/tools/tool_group.h"

#include <QWidget>

class QLabel;

namespace toolsluice::gui {

class RuleSetEditor;

/// The rules and limits that the selected tools share. Each edit goes to all of them.
class GroupEditor : public QWidget {
    Q_OBJECT

public:
    GroupEditor(PolicyDraft& draft, const ToolCatalog& catalog, const QStringList& tools);

    RuleSetEditor& editor() const { return *m_editor; }

private:
    QLayout* makeRateLine();
    void takeEdit(const QObject* typedIn);
    void followDraft();

    PolicyDraft& m_draft;
    ToolEdits m_edits;
    ToolGroup m_group;
    RuleSetEditor* m_editor;
    QLabel* m_leftOut;
    /// What the editor held before its last edit.
    policy::RuleSet m_shown;
    bool m_isEditing = false;
};

} // namespace toolsluice::gui
