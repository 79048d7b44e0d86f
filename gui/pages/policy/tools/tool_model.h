#pragma once

#include "core/policy/model/edit.h"
#include "core/risk/badge.h"
#include "gui/pages/policy/tools/tool_marks.h"

#include <QAbstractTableModel>

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// A server's tools in its own order, then those that only the policy names.
class ToolModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { NameColumn, RiskColumn, RuleColumn, ColumnCount };
    enum Role {
        /// As the server spells it; the display role is made safe to show.
        NameRole = Qt::UserRole,
        /// The rules and limits in words, then the start of the description.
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

} // namespace toolsluice::gui
