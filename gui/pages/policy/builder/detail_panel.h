#pragma once

#include "core/policy/model/edit.h"
#include "core/tool/tool.h"

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace toolsluice::gui {

class PolicyDraft;
class RuleSetEditor;
class ToolCatalog;
class TryIt;

/// To the right of the table: one tool with its rules, or what holds for all tools.
class DetailPanel : public QScrollArea {
    Q_OBJECT

public:
    DetailPanel(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent = nullptr);

    /// With no tool, it shows what holds for all tools.
    void showSubject(const std::optional<QString>& tool);
    void highlight(const policy::CheckAddress& address);

private:
    void addSection(const QString& title);
    void addUnknownTool(const QString& name);
    void addRules(const std::optional<QString>& tool, const Tool* definition);
    void addTryIt(const Tool& tool);
    void takeEdit(const QObject* typedIn);
    void followDraft();

    PolicyDraft& m_draft;
    ToolCatalog& m_catalog;
    QVBoxLayout* m_column = nullptr;
    QLabel* m_stateNote = nullptr;
    RuleSetEditor* m_editor = nullptr;
    TryIt* m_tryIt = nullptr;
};

} // namespace toolsluice::gui
