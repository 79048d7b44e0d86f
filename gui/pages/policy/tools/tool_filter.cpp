#include "gui/pages/policy/tools/tool_filter.h"

#include "gui/pages/policy/tools/tool_model.h"

namespace toolsluice::gui {

int riskRank(std::optional<risk::Category> category) {
    using risk::Category;
    constexpr std::array rising{Category::Read,    Category::Other,     Category::Write,
                                Category::Execute, Category::Financial, Category::Destructive};
    return category ? static_cast<int>(std::ranges::find(rising, *category) - rising.begin()) : -1;
}

ToolFilter::ToolFilter(ToolModel& tools, QObject* parent) : QSortFilterProxyModel(parent), m_tools(tools) {
    setDynamicSortFilter(false);
    setSourceModel(&tools);
}

// invalidateFilter() would remove and insert each run of rows on its own, which is quadratic.

void ToolFilter::setSearch(const QString& text) {
    m_words = text.simplified().split(' ', Qt::SkipEmptyParts);
    invalidate();
}

void ToolFilter::setCategories(std::set<risk::Category> categories) {
    m_categories = std::move(categories);
    invalidate();
}

bool ToolFilter::filterAcceptsRow(int sourceRow, const QModelIndex& /*sourceParent*/) const {
    const ToolModel::Row& row = m_tools.rows().at(sourceRow);
    if (!m_categories.empty() && !(row.category && m_categories.contains(*row.category))) {
        return false;
    }
    return std::ranges::all_of(m_words, [&](const QString& word) {
        return row.name.contains(word, Qt::CaseInsensitive) ||
               row.description.contains(word, Qt::CaseInsensitive) ||
               row.mark.text.contains(word, Qt::CaseInsensitive);
    });
}

bool ToolFilter::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    const ToolModel::Row& one = m_tools.rows().at(left.row());
    const ToolModel::Row& other = m_tools.rows().at(right.row());
    switch (left.column()) {
    case ToolModel::RiskColumn:
        return riskRank(one.category) < riskRank(other.category);
    case ToolModel::RuleColumn:
        return one.setting.state < other.setting.state;
    default:
        return one.name.compare(other.name, Qt::CaseInsensitive) < 0;
    }
}

} // namespace toolsluice::gui
