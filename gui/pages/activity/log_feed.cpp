#include "gui/pages/activity/log_feed.h"

#include "gui/state/workspace.h"

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// The next page is read when the rows on screen come this near to an end.
constexpr int readAheadRows = 100;

/// In rising order. An error here fails the read of the page too.
std::vector<qint64> waitingRowIds(store::Database& database) {
    const auto rows = store::readLog(database, {.result = store::ResultFilter::Waiting},
                                     store::LogOrder::OldestFirst, LogFeed::pageRows)
                          .value_or(std::vector<store::LogRow>());
    std::vector<qint64> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), &store::LogRow::id);
    return ids;
}

} // namespace

LogFeed::LogFeed(Workspace& workspace, QObject* parent)
    : QObject(parent), m_model(workspace.clock(), nullptr), m_reader(workspace.home()) {
    connect(&workspace.link(), &link::AppListener::logChanged, this, [this] {
        m_hasLogChanged = true;
        advance();
    });
}

LogFeed::~LogFeed() {
    ++m_generation;
}

void LogFeed::load(const store::LogFilter& filter, std::optional<qint64> fromId) {
    ++m_generation;
    m_filter = filter;
    m_fromId = fromId;
    m_needsLoad = true;
    m_error.reset();
    emit stateChanged();
    advance();
}

void LogFeed::setVisibleRows(VisibleRows rows) {
    m_visible = rows;
    advance();
}

void LogFeed::setActive(bool isActive) {
    m_isActive = isActive;
    // A gateway that ran before the app did has announced nothing.
    m_hasLogChanged = true;
    advance();
}

std::optional<LogFeed::Direction> LogFeed::nextDirection() const {
    if (!m_isActive || m_isReading || (m_error && !m_hasLogChanged)) {
        return std::nullopt;
    }
    if (m_needsLoad) {
        return Direction::Fresh;
    }
    if (m_mayHaveOlder && m_model.rowCount() - m_visible.last < readAheadRows && !m_hasLogChanged) {
        return Direction::Older;
    }
    if ((m_hasLogChanged || m_mayHaveNewer) && m_visible.first < readAheadRows) {
        return Direction::Newer;
    }
    return m_hasLogChanged ? std::optional(Direction::OutcomesOnly) : std::nullopt;
}

void LogFeed::advance() {
    const std::optional<Direction> direction = nextDirection();
    if (!direction) {
        return;
    }
    Request request{.direction = *direction, .filter = m_filter, .maySkipAhead = m_visible.isFollowing};
    if (direction == Direction::Fresh && m_fromId) {
        request.filter.beforeId = *m_fromId + 1;
    } else if (direction == Direction::Newer) {
        request.filter.afterId = m_readThrough;
    } else if (direction == Direction::Older) {
        request.filter.beforeId = m_model.group(m_model.rowCount() - 1).firstId;
    }
    if (std::exchange(m_hasLogChanged, false)) {
        request.pendingIds = m_model.pendingIds();
        m_mayHaveNewer = true;
    }
    if (m_filter.result != store::ResultFilter::All && m_visible.first == 0) {
        request.waitingIds = m_waitingIds;
    }
    m_isReading = true;
    const auto isOvertaken = [this, generation = m_generation.load()] { return generation != m_generation; };
    const auto finish = [this, isOvertaken](Result<Page> page) {
        if (!isOvertaken()) {
            m_error = page ? std::nullopt : std::optional(page.error());
            if (page) {
                take(std::move(*page));
            }
            emit stateChanged();
        }
        m_isReading = false;
        advance();
    };
    m_reader.run(
        this,
        [request, isOvertaken](store::Database& database) { return read(database, request, isOvertaken); },
        finish);
}

Result<LogFeed::Page> LogFeed::read(store::Database& database, Request request,
                                    const store::StopCheck& isStopped) {
    const Result<qint64> newestId = store::newestLogId(database);
    if (!newestId) {
        return failure(newestId.error());
    }
    Page page{.direction = request.direction, .waitingIds = waitingRowIds(database), .newestId = *newestId};
    for (const qint64 id : request.pendingIds) {
        const auto row = store::readLogRow(database, id).value_or(std::nullopt);
        if (row) {
            page.settled.push_back(*row);
        }
    }
    if (page.direction == Direction::OutcomesOnly) {
        return page;
    }
    if (page.direction == Direction::Newer) {
        const qint64 unread = *newestId - *request.filter.afterId;
        const bool wasLogReplaced = unread < 0;
        const bool wasAnswered = !std::ranges::includes(page.waitingIds, request.waitingIds);
        if (wasLogReplaced || wasAnswered || (request.maySkipAhead && unread > maxRows)) {
            page.direction = Direction::Fresh;
            request.filter.afterId.reset();
        }
    }
    const bool isUpwards = page.direction == Direction::Newer;
    const store::LogOrder order = isUpwards ? store::LogOrder::OldestFirst : store::LogOrder::NewestFirst;
    Result<store::LogPage> found = store::readLogPage(database, request.filter, order, pageRows, isStopped);
    if (!found) {
        return failure(found.error());
    }
    if (isUpwards) {
        std::ranges::reverse(found->rows);
    }
    page.mayHaveMore = found->mayHaveMore;
    page.groups = foldRepeats(std::move(found->rows));
    return page;
}

void LogFeed::take(Page page) {
    if (page.direction == Direction::Fresh || page.direction == Direction::Newer) {
        m_waitingIds = std::move(page.waitingIds);
    }
    for (const store::LogRow& row : page.settled) {
        m_model.updateOutcome(row);
    }
    const qint64 newestRead = page.groups.empty() ? 0 : page.groups.front().latest.id;
    switch (page.direction) {
    case Direction::Fresh:
        m_needsLoad = false;
        m_mayHaveOlder = page.mayHaveMore;
        m_mayHaveNewer = m_fromId.has_value();
        m_isBehind = false;
        m_readThrough = std::max(newestRead, m_fromId ? 0 : page.newestId);
        m_fromId.reset();
        m_model.replace(std::move(page.groups));
        break;
    case Direction::Newer:
        m_mayHaveNewer = page.mayHaveMore;
        m_readThrough = std::max(newestRead, page.mayHaveMore ? 0 : page.newestId);
        m_model.addNewer(std::move(page.groups));
        m_isBehind = m_isBehind && page.mayHaveMore;
        break;
    case Direction::Older:
        m_mayHaveOlder = page.mayHaveMore;
        m_model.addOlder(std::move(page.groups));
        break;
    case Direction::OutcomesOnly:
        m_isBehind = true;
        break;
    }
    trim();
}

/// Gives up the end that is farther from the rows on screen.
void LogFeed::trim() {
    const int excess = m_model.rowCount() - maxRows;
    if (excess <= 0) {
        return;
    }
    if (m_visible.first > m_model.rowCount() - m_visible.last) {
        m_isBehind = true;
        m_model.drop(0, excess);
        m_readThrough = m_model.group(0).latest.id;
        m_mayHaveNewer = true;
    } else {
        m_model.drop(maxRows, excess);
        m_mayHaveOlder = true;
    }
}

} // namespace toolsluice::gui
