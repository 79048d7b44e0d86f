#pragma once

#include "core/policy/compare/changes.h"
#include "core/store/log/log_learning.h"

#include <QWidget>

class QPushButton;
class QVBoxLayout;

namespace toolsluice::gui {

class Workspace;

/// The changes between two policies, the looser first, each with its direction. Changes that differ only in
/// the tool share a row.
class ChangeList : public QWidget {
    Q_OBJECT

public:
    enum class Undo { NotOffered, Offered };

    explicit ChangeList(const policy::PolicyChanges& changes, Undo undo = Undo::NotOffered);

    /// A line for each row, such as "Looser: write_file: Ask → Allow".
    QStringList lines() const;
    /// Says under each looser row which logged calls it would have let through.
    void replay(Workspace& workspace, const store::PolicyTrial& trial);

signals:
    void undoRequested(const toolsluice::policy::PolicyChanges& changes);

private:
    struct Row {
        policy::PolicyChanges changes;
        /// Null until the row is shown.
        QVBoxLayout* text = nullptr;

        policy::Direction direction() const { return changes.front().direction; }
        QString sentence() const;
    };

    void showMoreRows();
    void showRow(Row& row);
    void showReplay(Workspace& workspace, const store::PolicyTrial& trial, const store::LogReplay& replayed);
    QWidget* makeCallsLine(const std::vector<store::ReplayedRow>& calls, Instant now);

    std::vector<Row> m_rows;
    Undo m_undo;
    QVBoxLayout* m_column;
    QPushButton* m_more;
};

} // namespace toolsluice::gui
