#pragma once

#include "core/policy/model/edit.h"
#include "core/tool/tool.h"

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace toolsluice::gui {

class PolicyDraft;
class RuleSetEditor;
class SegmentedControl;
class ToolCatalog;
class TryIt;

/// To the right of the table: the selected tools with their rules, or what holds for all tools.
class DetailPanel : public QScrollArea {
    Q_OBJECT

public:
    DetailPanel(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent = nullptr);

    /// With no tool, it shows what holds for all tools.
    void showSubject(const std::optional<QString>& tool);
    /// For two tools or more.
    void showGroup(const QStringList& tools);
    /// Null while a group is shown.
    RuleSetEditor* editor() const { return m_editor; }
    void highlight(const policy::CheckAddress& address);

private:
    void startContent(const QString& title, const QStringList& tools);
    void addState();
    void offerCopies(RuleSetEditor& editor);
    void addSection(const QString& title);
    void addUnknownTool(const QString& name);
    void addRules(const std::optional<QString>& tool, const Tool* definition);
    void addTryIt(const Tool& tool);
    void takeEdit(const QObject* typedIn);
    void followDraft();

    PolicyDraft& m_draft;
    ToolCatalog& m_catalog;
    QVBoxLayout* m_column = nullptr;
    /// Empty for all tools.
    QStringList m_tools;
    SegmentedControl* m_state = nullptr;
    QLabel* m_stateNote = nullptr;
    RuleSetEditor* m_editor = nullptr;
    TryIt* m_tryIt = nullptr;
};

} // namespace toolsluice::gui
