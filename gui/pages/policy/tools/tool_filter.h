#pragma once

#include "core/risk/badge.h"

#include <QSortFilterProxyModel>

#include <optional>
#include <set>

namespace toolsluice::gui {

class ToolModel;

/// Higher for a riskier category. No two are equal, so that sorting keeps each together.
int riskRank(std::optional<risk::Category> category);

/// Searches, filters and sorts a ToolModel. An edit moves no row, so none jumps from under the pointer.
class ToolFilter : public QSortFilterProxyModel {
    Q_OBJECT

public:
    explicit ToolFilter(ToolModel& tools, QObject* parent = nullptr);

    /// Each word must be in the name or the description.
    void setSearch(const QString& text);
    /// None lets every tool through.
    void setCategories(std::set<risk::Category> categories);

protected:
    bool filterAcceptsRow(int sourceRow, const QModelIndex& sourceParent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    const ToolModel& m_tools;
    QStringList m_words;
    std::set<risk::Category> m_categories;
};

} // namespace toolsluice::gui
