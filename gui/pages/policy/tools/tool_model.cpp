#include "gui/pages/policy/tools/tool_model.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/rules/layer_words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/risk_badge.h"

#include <QSet>

namespace toolsluice::gui {

namespace {

MarkLabel labelOfMark(ToolMark mark) {
    switch (mark) {
    case ToolMark::New:
        return {MarkLabel::tr("New"), Tone::Accent};
    case ToolMark::Changed:
        return {MarkLabel::tr("Changed"), Tone::Warning};
    case ToolMark::Withheld:
        return {MarkLabel::tr("Withheld"), Tone::Danger};
    case ToolMark::None:
        break;
    }
    return {};
}

/// This is more than a row has room for.
constexpr qsizetype longestRowText = 240;

MarkLabel shownMarkOf(const ToolModel::Row& row) {
    if (row.restriction.isEmpty()) {
        return row.mark;
    }
    return {row.mark.text + (row.mark.text.isEmpty() ? "" : " · ") + row.restriction,
            std::max(row.mark.tone, Tone::Warning)};
}

QString detailOf(const ToolModel::Row& row) {
    const QString description = row.description.left(longestRowText).simplified();
    return visibleText(shortened(
        policy::summarise(row.setting) + (description.isEmpty() ? "" : " — " + description), longestRowText));
}

} // namespace

MarkLabel markLabelOf(const CatalogTool& entry) {
    MarkLabel label = labelOfMark(entry.mark);
    if (!entry.warnings.empty()) {
        label = {label.text + (label.text.isEmpty() ? "" : " · ") + MarkLabel::tr("▲ May be poisoned"),
                 Tone::Danger};
    }
    return label;
}

ToolModel::ToolModel(const PolicyDraft& draft, const ToolCatalog& catalog, QObject* parent)
    : QAbstractTableModel(parent), m_draft(draft), m_catalog(catalog) {
    takeCatalog();
    connect(&catalog, &ToolCatalog::toolsChanged, this, &ToolModel::takeCatalog);
    connect(&draft, &PolicyDraft::changed, this, &ToolModel::takePolicy);
    connect(&draft.layers(), &DraftLayers::changed, this, &ToolModel::takePolicy);
}

void ToolModel::takeCatalog() {
    beginResetModel();
    m_rows.clear();
    for (const CatalogTool& entry : m_catalog.tools()) {
        m_rows.push_back(
            {entry.tool.name, entry.tool.description, entry.assessment.category, markLabelOf(entry)});
    }
    for (const QString& name : namesOnlyInPolicy()) {
        m_rows.push_back({name});
    }
    readSettings();
    endResetModel();
}

void ToolModel::takePolicy() {
    // This comes first, since the old settings point into the old policy.
    readSettings();
    const QStringList wanted = namesOnlyInPolicy();
    QSet<QString> shown;
    for (const Row& row : m_rows) {
        if (!row.category) {
            shown << row.name;
        }
    }
    if (shown != QSet<QString>(wanted.begin(), wanted.end())) {
        takeCatalog();
    } else if (!m_rows.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, RuleColumn));
    }
}

QStringList ToolModel::namesOnlyInPolicy() const {
    QStringList names;
    for (const policy::ToolEntry& entry : m_draft.policy().tools) {
        names << entry.name;
    }
    names << m_draft.policy().hide;
    names.removeIf([this](const QString& name) { return name == "*" || m_catalog.find(name); });
    names.removeDuplicates();
    return names;
}

void ToolModel::readSettings() {
    QStringList names;
    for (const Row& row : m_rows) {
        names << row.name;
    }
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(m_draft.policy(), names);
    const QStringList restrictions = restrictionsOn(names, m_draft.layers().others());
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        m_rows[row].restriction = visibleText(restrictions.at(static_cast<qsizetype>(row)));
        m_rows[row].setting = settings.at(row);
    }
}

QModelIndex ToolModel::indexOf(const QString& name) const {
    return index(static_cast<int>(std::ranges::find(m_rows, name, &Row::name) - m_rows.begin()), NameColumn);
}

int ToolModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ToolModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString ToolModel::textOf(const Row& row, int column) const {
    if (column == NameColumn) {
        return visibleText(shortened(row.name, longestRowText));
    }
    if (column == RuleColumn) {
        return policy::describe(row.setting.state);
    }
    if (row.category) {
        return badgeLabel(*row.category);
    }
    return m_catalog.tools().empty() || m_catalog.tools().front().isBuiltIn() ? tr("Only in the policy")
                                                                              : tr("Not on the server");
}

QVariant ToolModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return textOf(row, index.column());
    case Qt::ToolTipRole:
        return index.column() == NameColumn
                   ? plainToolTip((QStringList{row.name} +
                                   policy::describeChecks(row.setting.checks ? *row.setting.checks
                                                                             : policy::RuleSet()) +
                                   QStringList{row.description})
                                      .join('\n')
                                      .trimmed())
                   : QVariant();
    case NameRole:
        return row.name;
    case Qt::AccessibleDescriptionRole:
        return (shownMarkOf(row).text + ' ' + detailOf(row)).trimmed();
    case DetailRole:
        return detailOf(row);
    case MarkRole:
        return shownMarkOf(row).text;
    case MarkToneRole:
        return static_cast<int>(shownMarkOf(row).tone);
    case CategoryRole:
        return row.category ? static_cast<int>(*row.category) : QVariant();
    case StateRole:
        return static_cast<int>(row.setting.state);
    default:
        return {};
    }
}

QVariant ToolModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Tool"), tr("Risk"), tr("State")}.value(section);
}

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

void ToolFilter::setState(std::optional<policy::ToolState> state) {
    m_state = state;
    invalidate();
}

bool ToolFilter::filterAcceptsRow(int sourceRow, const QModelIndex& /*sourceParent*/) const {
    const ToolModel::Row& row = m_tools.rows().at(sourceRow);
    if (!m_categories.empty() && !(row.category && m_categories.contains(*row.category))) {
        return false;
    }
    return row.setting.state == m_state.value_or(row.setting.state) &&
           std::ranges::all_of(m_words, [&](const QString& word) {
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
