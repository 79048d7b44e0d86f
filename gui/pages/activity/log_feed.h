#pragma once

#include "gui/pages/activity/call_model.h"
#include "gui/state/commands/log_commands.h"

namespace toolsluice::gui {

class Workspace;

/// The rows of the list that are on screen.
struct VisibleRows {
    int first = 0;
    int last = 0;
    /// New calls push these rows out of sight, so none of them has to be kept.
    bool isFollowing = true;
};

/// Keeps a CallModel filled around the rows on screen, however long the log is. It reads one page
/// at a time, so changes that come during a read are gathered into the next.
class LogFeed : public QObject {
    Q_OBJECT

public:
    static constexpr int maxRows = 2000;

    LogFeed(Workspace& workspace, QObject* parent);

    CallModel& model() { return m_model; }
    /// Starts afresh from the newest row that fits, or from `fromId`.
    void load(const store::LogFilter& filter, std::optional<qint64> fromId = std::nullopt);
    void setVisibleRows(VisibleRows rows);
    /// Nothing is read while the list is out of sight.
    void setActive(bool isActive);

    /// The model starts in the past: the user scrolled or jumped there, or held still while calls came.
    bool isBehind() const { return m_isBehind; }
    bool isLoading() const { return m_needsLoad; }
    const std::optional<Error>& error() const { return m_error; }

signals:
    void stateChanged();

private:
    std::optional<PageDirection> nextDirection() const;
    void advance();
    void take(CallPage page);
    void trim();

    LogCommands& m_log;
    CallModel m_model;
    /// Each load cancels the search before it, which nobody waits for any more.
    Cancellation m_search;
    store::LogFilter m_filter;
    std::optional<qint64> m_fromId;
    VisibleRows m_visible;
    std::optional<Error> m_error;
    std::vector<qint64> m_waitingIds;
    /// No row up to this id is missing from the top of the model.
    qint64 m_readThrough = 0;
    bool m_isActive = false;
    bool m_isReading = false;
    bool m_needsLoad = true;
    bool m_hasLogChanged = false;
    bool m_isBehind = false;
    bool m_mayHaveNewer = false;
    bool m_mayHaveOlder = false;
};

} // namespace toolsluice::gui
