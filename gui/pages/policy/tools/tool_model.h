#pragma once

#include "core/policy/model/edit.h"
#include "core/risk/badge.h"
#include "gui/widgets/theme.h"

#include <QAbstractTableModel>
#include <QCoreApplication>
#include <QSortFilterProxyModel>

#include <optional>
#include <set>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;
struct CatalogTool;

/// What a tool's row says before anything else, such as "Withheld · ▲ May be poisoned".
struct MarkLabel {
    QString text;
    Tone tone = Tone::Neutral;

    Q_DECLARE_TR_FUNCTIONS(MarkLabel)
};

/// Its text is empty for most tools.
MarkLabel markLabelOf(const CatalogTool& entry);

/// A server's tools in its own order, then those that only the policy names.
class ToolModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { NameColumn, RiskColumn, RuleColumn, ColumnCount };
    enum Role {
        /// The name exactly as the server gave it. The display role is made safe to show.
        NameRole = Qt::UserRole,
        /// The state, limits and rules in short, then the start of the description.
        DetailRole,
        /// A risk::Category as an int; null for a tool that the server has not listed.
        CategoryRole,
        /// A policy::ToolState as an int.
        StateRole,
        /// Such as "Changed" or "New"; empty for most tools.
        MarkRole,
        /// The mark's Tone as an int.
        MarkToneRole,
    };

    struct Row {
        QString name;
        QString description;
        std::optional<risk::Category> category;
        MarkLabel mark;
        policy::ToolSetting setting;
        /// What another layer does to it, if anything.
        QString restriction;
    };

    ToolModel(const PolicyDraft& draft, const ToolCatalog& catalog, QObject* parent = nullptr);

    const std::vector<Row>& rows() const { return m_rows; }
    /// Invalid if there is no such tool.
    QModelIndex indexOf(const QString& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void takeCatalog();
    void takePolicy();
    QStringList namesOnlyInPolicy() const;
    void readSettings();
    QString textOf(const Row& row, int column) const;

    const PolicyDraft& m_draft;
    const ToolCatalog& m_catalog;
    std::vector<Row> m_rows;
};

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
    /// With nothing, tools in any state are shown.
    void setState(std::optional<policy::ToolState> state);

protected:
    bool filterAcceptsRow(int sourceRow, const QModelIndex& sourceParent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    const ToolModel& m_tools;
    QStringList m_words;
    std::set<risk::Category> m_categories;
    std::optional<policy::ToolState> m_state;
};

} // namespace toolsluice::gui
