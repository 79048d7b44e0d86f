#pragma once

#include "gui/state/logged_call.h"

#include <QAbstractTableModel>

#include <deque>

namespace toolsluice::gui {

class Workspace;

/// A contiguous range of the log, newest first. LogFeed moves its two ends.
class CallModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { TimeColumn, ResultColumn, ClientColumn, CallColumn, ColumnCount };
    enum Role { SecondLineRole = Qt::UserRole, ToneRole };

    CallModel(const Workspace& workspace, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    const CallGroup& group(int row) const { return m_groups.at(row); }
    /// The row that holds this log row; -1 if there is none.
    int rowOf(qint64 id) const;
    /// Returns the ids of the listed rows whose outcome is not known yet, and of those on screen, in whose
    /// results more may have been masked since.
    std::vector<qint64> pendingIds(int firstOnScreen, int lastOnScreen) const;

    void replace(std::vector<CallGroup> groups);
    void addNewer(std::vector<CallGroup> groups);
    void addOlder(std::vector<CallGroup> groups);
    void drop(int first, int count);
    void updateOutcome(const store::LogRow& row);

private:
    QString firstLine(const CallGroup& calls, int column) const;
    QString secondLine(const CallGroup& calls, int column) const;
    void announceChange(int row);

    const Workspace& m_workspace;
    std::deque<CallGroup> m_groups;
};

} // namespace toolsluice::gui
