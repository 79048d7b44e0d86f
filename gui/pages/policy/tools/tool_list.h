#pragma once

#include "core/policy/model/edit.h"
#include "core/risk/badge.h"
#include "gui/pages/policy/tools/tool_edits.h"

#include <QAbstractButton>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace toolsluice::gui {

class ToolFilter;
class ToolModel;
class ToolTable;

/// A badge with a count, which switches a filter on and off.
class CategoryChip : public QAbstractButton {
    Q_OBJECT

public:
    explicit CategoryChip(risk::Category category, QWidget* parent = nullptr);

    risk::Category category() const { return m_category; }
    /// With a count of 0, the chip is unchecked and hidden.
    void setCount(qsizetype count);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    risk::Category m_category;
};

/// The tool table with its search and filters.
class ToolList : public QWidget {
    Q_OBJECT

public:
    ToolList(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent = nullptr);

    bool isEmpty() const;
    /// The tool last selected. It stays so while a filter hides it.
    const std::optional<QString>& currentTool() const { return m_current; }
    /// The selected tools, while there are several.
    const QStringList& group() const { return m_group; }
    /// Selects the tool, and clears any filter that hides it. With no name, it clears the selection.
    void setCurrentTool(const std::optional<QString>& name);

signals:
    /// Or the group has.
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
    QComboBox* m_state;
    QStringList m_group;
    std::optional<QString> m_current;
};

} // namespace toolsluice::gui
