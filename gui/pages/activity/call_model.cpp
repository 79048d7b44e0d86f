#include "gui/pages/activity/call_model.h"

#include "core/base/text.h"
#include "gui/review/call_wording.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

#include <algorithm>

namespace toolsluice::gui {

CallModel::CallModel(const Workspace& workspace, QObject* parent)
    : QAbstractTableModel(parent), m_workspace(workspace) {}

int CallModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_groups.size());
}

int CallModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant CallModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const CallGroup& calls = group(index.row());
    const auto bothLines = [&] {
        return (firstLine(calls, index.column()) + '\n' + secondLine(calls, index.column())).trimmed();
    };
    switch (role) {
    case Qt::DisplayRole:
        return firstLine(calls, index.column());
    case SecondLineRole:
        return secondLine(calls, index.column());
    case ToneRole:
        return static_cast<int>(CallWording::tone(calls.latest));
    case Qt::AccessibleTextRole:
        return bothLines();
    case Qt::ToolTipRole:
        return plainToolTip(bothLines());
    default:
        return {};
    }
}

QVariant CallModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Time"), tr("Result"), tr("Client"), tr("Call")}.value(section);
}

QString CallModel::firstLine(const CallGroup& calls, int column) const {
    const store::LogRow& row = calls.latest;
    switch (column) {
    case TimeColumn:
        return CallWording::timeOfDay(row.time);
    case ResultColumn:
        return CallWording::result(row) + (calls.count > 1 ? tr(" ×%L1").arg(calls.count) : QString());
    case ClientColumn:
        return visibleText(row.grant);
    default:
        return calls.summary.isEmpty() || isNote(row) ? CallWording::subject(row) : calls.summary;
    }
}

QString CallModel::secondLine(const CallGroup& calls, int column) const {
    switch (column) {
    case TimeColumn:
        return CallWording::day(calls.latest.time, m_workspace.now());
    case ResultColumn:
        return CallWording::shortOutcome(calls.latest);
    case ClientColumn:
        // The first line has named the client.
        return "→ " + (builtInClientName(m_workspace.config(), calls.latest.server)
                           ? tr("built-in")
                           : visibleText(calls.latest.server));
    default:
        break;
    }
    if (isNote(calls.latest)) {
        return calls.summary;
    }
    QStringList parts{calls.summary.isEmpty() ? QString() : CallWording::subject(calls.latest),
                      CallWording::cause(calls.latest, calls.reason)};
    parts.removeAll(QString());
    return parts.join(" · ");
}

int CallModel::rowOf(qint64 id) const {
    const auto found = std::ranges::lower_bound(m_groups, id, std::greater(), &CallGroup::firstId);
    return found != m_groups.end() && id <= found->latest.id ? int(found - m_groups.begin()) : -1;
}

std::vector<qint64> CallModel::pendingIds(int firstOnScreen, int lastOnScreen) const {
    std::vector<qint64> ids;
    for (int place = 0; place < rowCount(); ++place) {
        const store::LogRow& row = group(place).latest;
        if (row.isOpen() || (place >= firstOnScreen && place <= lastOnScreen && !row.isBlocked())) {
            ids.push_back(row.id);
        }
    }
    return ids;
}

void CallModel::replace(std::vector<CallGroup> groups) {
    beginResetModel();
    m_groups.assign(std::move_iterator(groups.begin()), std::move_iterator(groups.end()));
    endResetModel();
}

void CallModel::addNewer(std::vector<CallGroup> groups) {
    if (!groups.empty() && !m_groups.empty() && groups.back().isRepeatOf(m_groups.front().latest)) {
        groups.back().absorbOlder(m_groups.front());
        m_groups.front() = std::move(groups.back());
        groups.pop_back();
        announceChange(0);
    }
    if (!groups.empty()) {
        beginInsertRows({}, 0, int(groups.size()) - 1);
        std::move(groups.rbegin(), groups.rend(), std::front_inserter(m_groups));
        endInsertRows();
    }
}

void CallModel::addOlder(std::vector<CallGroup> groups) {
    if (!groups.empty() && !m_groups.empty() && m_groups.back().isRepeatOf(groups.front().latest)) {
        m_groups.back().absorbOlder(groups.front());
        groups.erase(groups.begin());
        announceChange(rowCount() - 1);
    }
    if (!groups.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + int(groups.size()) - 1);
        std::ranges::move(groups, std::back_inserter(m_groups));
        endInsertRows();
    }
}

void CallModel::drop(int first, int count) {
    beginRemoveRows({}, first, first + count - 1);
    m_groups.erase(m_groups.begin() + first, m_groups.begin() + first + count);
    endRemoveRows();
}

void CallModel::updateOutcome(const store::LogRow& row) {
    const int place = rowOf(row.id);
    if (place >= 0 && group(place).latest.id == row.id && group(place).latest != row) {
        m_groups[place].latest = row;
        announceChange(place);
    }
}

void CallModel::announceChange(int row) {
    emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
}

} // namespace toolsluice::gui
