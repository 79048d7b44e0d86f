#include "gui/pages/activity/log_feed.h"

#include "gui/state/workspace.h"

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// The next page is read when the rows on screen come this near to an end.
constexpr int readAheadRows = 100;

} // namespace

LogFeed::LogFeed(Workspace& workspace, QObject* parent)
    : QObject(parent), m_log(workspace.log()), m_model(workspace, nullptr) {
    connect(&workspace.link(), &link::AppListener::logChanged, this, [this] {
        m_hasLogChanged = true;
        advance();
    });
}

void LogFeed::load(const store::LogFilter& filter, std::optional<qint64> fromId) {
    m_search.cancel();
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

std::optional<PageDirection> LogFeed::nextDirection() const {
    if (!m_isActive || m_isReading || (m_error && !m_hasLogChanged)) {
        return std::nullopt;
    }
    if (m_needsLoad) {
        return PageDirection::Fresh;
    }
    if (m_mayHaveOlder && m_model.rowCount() - m_visible.last < readAheadRows && !m_hasLogChanged) {
        return PageDirection::Older;
    }
    if ((m_hasLogChanged || m_mayHaveNewer) && m_visible.first < readAheadRows) {
        return PageDirection::Newer;
    }
    return m_hasLogChanged ? std::optional(PageDirection::OutcomesOnly) : std::nullopt;
}

void LogFeed::advance() {
    const std::optional<PageDirection> direction = nextDirection();
    if (!direction) {
        return;
    }
    PageRequest request{.direction = *direction,
                        .filter = m_filter,
                        .mostUnread = m_visible.isFollowing ? std::optional(maxRows) : std::nullopt};
    if (direction == PageDirection::Fresh && m_fromId) {
        request.filter.beforeId = *m_fromId + 1;
    } else if (direction == PageDirection::Newer) {
        request.filter.afterId = m_readThrough;
    } else if (direction == PageDirection::Older) {
        request.filter.beforeId = m_model.group(m_model.rowCount() - 1).firstId;
    }
    if (std::exchange(m_hasLogChanged, false)) {
        request.pendingIds = m_model.pendingIds(m_visible.first, m_visible.last);
        m_mayHaveNewer = true;
    }
    if (m_filter.result != store::ResultFilter::All && m_visible.first == 0) {
        request.waitingIds = m_waitingIds;
    }
    m_isReading = true;
    const store::StopCheck isCancelled = m_search.check();
    const auto finish = [this, isCancelled](const Result<CallPage>& page) {
        if (!isCancelled()) {
            m_error = page ? std::nullopt : std::optional(page.error());
            if (page) {
                take(*page);
            }
            emit stateChanged();
        }
        m_isReading = false;
        advance();
    };
    m_log.readPage(request, isCancelled, {this, finish});
}

void LogFeed::take(CallPage page) {
    if (page.direction == PageDirection::Fresh || page.direction == PageDirection::Newer) {
        m_waitingIds = std::move(page.waitingIds);
    }
    for (const store::LogRow& row : page.updatedRows) {
        m_model.updateOutcome(row);
    }
    const qint64 newestRead = page.groups.empty() ? 0 : page.groups.front().latest.id;
    switch (page.direction) {
    case PageDirection::Fresh:
        m_needsLoad = false;
        m_mayHaveOlder = page.mayHaveMore;
        m_mayHaveNewer = m_fromId.has_value();
        m_isBehind = false;
        m_readThrough = std::max(newestRead, m_fromId ? 0 : page.newestId);
        m_fromId.reset();
        m_model.replace(std::move(page.groups));
        break;
    case PageDirection::Newer:
        m_mayHaveNewer = page.mayHaveMore;
        m_readThrough = std::max(newestRead, page.mayHaveMore ? 0 : page.newestId);
        m_model.addNewer(std::move(page.groups));
        m_isBehind = m_isBehind && page.mayHaveMore;
        break;
    case PageDirection::Older:
        m_mayHaveOlder = page.mayHaveMore;
        m_model.addOlder(std::move(page.groups));
        break;
    case PageDirection::OutcomesOnly:
        m_isBehind = true;
        break;
    }
    trim();
}

/// Drops rows from the end that is farther from the rows on screen.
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
