#pragma once

#include "gui/pages/policy/tool_edits.h"

#include <QWidget>

class QLineEdit;

namespace toolsluice::gui {

class BulkBar;
class CategoryChip;
class ToolFilter;
class ToolModel;
class ToolTable;

/// The tool table with its search, filters and bulk bar.
class ToolList : public QWidget {
    Q_OBJECT

public:
    ToolList(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent = nullptr);

    bool isEmpty() const;
    /// The tool last selected. It stays so while a filter hides it.
    const std::optional<QString>& currentTool() const { return m_current; }
    /// Selects the tool, lifting any filter that hides it. Nothing clears the selection.
    void setCurrentTool(const std::optional<QString>& name);

signals:
    void currentToolChanged();
    void rowsChanged();

private:
    QLayout* makeFilterRow();
    QWidget* makeSortPicker();
    QWidget* makeNoMatchLine();
    void takeRows();
    void takeChips();
    void takeSelection();
    void showFiltered();
    void clearFilters();
    QModelIndex shownIndexOf(const QString& name) const;

    ToolEdits m_edits;
    ToolModel* m_model;
    ToolFilter* m_filter;
    QLineEdit* m_search;
    std::vector<CategoryChip*> m_chips;
    ToolTable* m_table;
    QWidget* m_noMatch;
    BulkBar* m_bulkBar;
    std::optional<QString> m_current;
};

} // namespace toolsluice::gui
