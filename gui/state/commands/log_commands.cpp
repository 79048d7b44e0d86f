#include "gui/state/commands/log_commands.h"

#include "core/store/db/corruption.h"
#include "core/store/log/log_upkeep.h"
#include "gui/state/workspace.h"

#include <QDateTime>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// The ids are in rising order. An error is ignored here, since it fails the read of the page too.
std::vector<qint64> waitingRowIds(store::Database& database) {
    const auto rows = store::readLog(database, {.result = store::ResultFilter::Waiting},
                                     store::LogOrder::OldestFirst, LogCommands::pageRows)
                          .value_or(std::vector<store::LogRow>());
    std::vector<qint64> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), &store::LogRow::id);
    return ids;
}

Result<CallPage> readCallPage(store::Database& database, PageRequest request,
                              const store::StopCheck& isStopped) {
    const Result<qint64> newestId = store::newestLogId(database);
    if (!newestId) {
        return failure(newestId.error());
    }
    CallPage page{
        .direction = request.direction, .waitingIds = waitingRowIds(database), .newestId = *newestId};
    for (const qint64 id : request.pendingIds) {
        const auto row = store::readLogRow(database, id).value_or(std::nullopt);
        if (row) {
            page.updatedRows.push_back(*row);
        }
    }
    if (page.direction == PageDirection::OutcomesOnly) {
        return page;
    }
    if (page.direction == PageDirection::Newer) {
        const qint64 unread = *newestId - *request.filter.afterId;
        const bool wasLogReplaced = unread < 0;
        const bool wasAnswered = !std::ranges::includes(page.waitingIds, request.waitingIds);
        if (wasLogReplaced || wasAnswered || (request.mostUnread && unread > *request.mostUnread)) {
            page.direction = PageDirection::Fresh;
            request.filter.afterId.reset();
        }
    }
    const bool isUpwards = page.direction == PageDirection::Newer;
    const store::LogOrder order = isUpwards ? store::LogOrder::OldestFirst : store::LogOrder::NewestFirst;
    Result<store::LogPage> found =
        store::readLogPage(database, request.filter, order, LogCommands::pageRows, isStopped);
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

/// An error leaves it empty: the list beside the chart reports the cause.
Histogram countFirstBusySpan(store::Database& database, const store::LogFilter& filter,
                             const std::vector<TimeSpan>& spans, Instant now,
                             const store::StopCheck& isStopped) {
    Histogram histogram;
    for (const TimeSpan& span : spans) {
        const Instant start = span.start(now);
        auto bars = store::countLogByTime(database, filter, start, span.barLength, span.barCount, isStopped);
        histogram = {span, start, bars.value_or(std::vector<store::LogCounts>())};
        if (histogram.total().calls > 0 || isStopped()) {
            break;
        }
    }
    return histogram;
}

Result<Histogram> countToday(store::Database& database, Instant now) {
    constexpr std::chrono::hours hour(1);
    const Instant midnight(std::chrono::seconds(localTime(now).date().startOfDay().toSecsSinceEpoch()));
    const TimeSpan span{.barLength = hour, .barCount = int((now - midnight) / hour) + 1};
    const auto count = [&](const store::LogFilter& filter) {
        return store::countLogByTime(database, filter, midnight, hour, span.barCount);
    };
    // A call that waits for approval is neither allowed nor blocked yet.
    return count({}).and_then([&](std::vector<store::LogCounts> bars) {
        return count({.result = store::ResultFilter::Waiting}).map([&](const auto& waiting) {
            for (std::size_t bar = 0; bar < bars.size(); ++bar) {
                bars[bar].calls = std::max(bars[bar].calls - waiting[bar].calls, bars[bar].blocked);
            }
            return Histogram{span, midnight, bars};
        });
    });
}

} // namespace

Instant TimeSpan::start(Instant now) const {
    const std::chrono::seconds offset(localTime(now).offsetFromUtc());
    return now - (now + offset).time_since_epoch() % barLength - (barCount - 1) * barLength;
}

std::vector<TimeSpan> timeSpans() {
    return {{LogCommands::tr("Last hour"), std::chrono::minutes(1), 60},
            {LogCommands::tr("Last 24 hours"), std::chrono::minutes(30), 48},
            {LogCommands::tr("Last 7 days"), std::chrono::hours(3), 56},
            {LogCommands::tr("Last 30 days"), std::chrono::hours(12), 60}};
}

store::LogCounts Histogram::total() const {
    store::LogCounts sum;
    for (const store::LogCounts& bar : bars) {
        sum.calls += bar.calls;
        sum.blocked += bar.blocked;
    }
    return sum;
}

void LogCommands::readPage(const PageRequest& request, const store::StopCheck& isStopped,
                           const Reply<Result<CallPage>>& reply) {
    const auto work = [=](store::Database& database) { return readCallPage(database, request, isStopped); };
    m_workspace.queues().run(Queue::CallList, work, reply);
}

void LogCommands::count(const store::LogFilter& filter, const std::vector<TimeSpan>& spans,
                        const store::StopCheck& isStopped, const Reply<Histogram>& reply) {
    const auto work = [=, now = m_workspace.now()](store::Database& database) {
        return countFirstBusySpan(database, filter, spans, now, isStopped);
    };
    m_workspace.queues().run(Queue::CallChart, work, reply);
}

void LogCommands::readNames(const store::LoggedNames& known, const Reply<store::LoggedNames>& reply) {
    const auto work = [known](store::Database& database) {
        return store::loggedNames(database, known).value_or(store::LoggedNames());
    };
    m_workspace.queues().run(Queue::CallChart, work, reply);
}

void LogCommands::readRow(qint64 id, const Reply<std::optional<store::LogRow>>& reply) {
    const auto work = [id](store::Database& database) {
        return store::readLogRow(database, id).value_or(std::nullopt);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void LogCommands::explain(qint64 id, const Reply<Result<ExplainedCall>>& reply) {
    const auto work = [id](store::Database& database) -> Result<ExplainedCall> {
        const auto row = store::readLogRow(database, id);
        if (!row || !*row) {
            return failure(row ? Error{tr("It is no longer in the log.")} : row.error());
        }
        return ExplainedCall{**row, CallReason::read(database, **row)};
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void LogCommands::readOldestTime(const Reply<Result<std::optional<Instant>>>& reply) {
    const auto work = [](store::Database& database) {
        return store::readLog(database, {}, store::LogOrder::OldestFirst, 1).map([](const auto& rows) {
            return rows.empty() ? std::nullopt : std::optional(rows.front().time);
        });
    };
    m_workspace.queues().edit(Queue::Reads, work, reply);
}

void LogCommands::readLastUses(const QString& server, const LastUses& known, const Reply<LastUses>& reply) {
    const auto work = [=](store::Database& database) {
        LastUses uses = known;
        const Result<qint64> newestId = store::newestLogId(database);
        for (auto [label, use] : uses.asKeyValueRange()) {
            const auto rows =
                store::readLog(database, {.server = server, .grant = label, .afterId = use.readUpTo},
                               store::LogOrder::NewestFirst, 1);
            if (rows && newestId) {
                use = {rows->empty() ? use.time : rows->front().time, *newestId};
            }
        }
        return uses;
    };
    m_workspace.queues().run(Queue::Searches, work, reply);
}

void LogCommands::replay(const QString& server, const QString& path, const policy::Policy& draft,
                         const Reply<Result<store::LogReplay>>& reply) {
    const auto work = [=](store::Database& database) {
        return store::replayLog(database, server, path, draft);
    };
    m_workspace.queues().run(Queue::Searches, work, reply);
}

void LogCommands::propose(const QString& server, const QString& grant, const QString& path,
                          const Reply<Result<policy::Proposal>>& reply) {
    const auto work = [=, tools = m_workspace.catalog(server).tools()](store::Database& database) {
        policy::Policy current = store::loadPolicy(path).value_or(policy::Policy());
        // A guardrail would miss, or misread, an argument whose name alone gives the wrong role.
        for (const CatalogTool& each : tools) {
            policy::addRoles(current, each.tool.name, each.roles);
        }
        return store::proposeFromLog(database, server, grant, current);
    };
    m_workspace.queues().run(Queue::Searches, work, reply);
}

void LogCommands::readRetryState(qint64 id, const Reply<store::RetryState>& reply) {
    const auto work = [id, now = m_workspace.now()](store::Database& database) {
        return store::retryState(database, id, now).value_or(store::RetryState::Unavailable);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void LogCommands::allowRetry(qint64 id, const Reply<>& reply) {
    const auto work = [id, now = m_workspace.now()](store::Database& database) {
        return store::allowRetry(database, id, now);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void LogCommands::readLiveFacts(const Reply<LiveFacts>& reply) {
    const auto work = [config = m_workspace.config(), now = m_workspace.now()](store::Database& database) {
        return LiveFacts{countToday(database, now), audit::listTemporaryStates(database, config, now)};
    };
    m_workspace.queues().run(Queue::CallChart, work, reply);
}

void LogCommands::endTemporaryState(const audit::TemporaryState& state, const Reply<>& reply) {
    const auto work = [state, now = m_workspace.now()](store::Database& database) {
        return audit::endTemporaryState(database, state, now);
    };
    const bool isInConfig = std::holds_alternative<audit::AllCallsBlocked>(state.what) ||
                            std::holds_alternative<audit::Observation>(state.what);
    m_workspace.queues().edit(isInConfig ? Queue::Config : Queue::Store, work, reply);
}

void LogCommands::exportRows(const store::LogFilter& filter, store::ExportFormat format, const QString& path,
                             const store::LogProgress& progress, const Reply<Result<qint64>>& reply) {
    const auto work = [=](store::Database& database) {
        return store::exportLog(database, filter, format, path, progress);
    };
    m_workspace.queues().run(Queue::LogUpkeep, work, reply);
}

void LogCommands::prune(const store::StopCheck& isStopped, const Reply<Result<qint64>>& reply) {
    const auto work = [isStopped, now = m_workspace.now()](store::Database& database) {
        return store::keepLog(database, now, isStopped);
    };
    m_workspace.queues().run(Queue::LogUpkeep, work, reply);
}

void LogCommands::clear(const store::LogProgress& progress, const Reply<>& reply) {
    const auto work = [progress](store::Database& database) { return store::clearLog(database, progress); };
    m_workspace.queues().run(Queue::LogUpkeep, work, reply);
}

void LogCommands::checkForCorruption(Check check, const Reply<bool>& reply) {
    const auto work = [check](store::Database& database) {
        return check == Check::OnOpening ? store::failsToOpenAsCorrupt(database) : store::isCorrupt(database);
    };
    m_workspace.queues().run(Queue::Store, work, reply);
}

void LogCommands::setAside(const Reply<Result<QString>>& reply) {
    const auto work = [now = m_workspace.now()](store::Database& database) {
        return store::setAsideIfCorrupt(database, now);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

} // namespace toolsluice::gui
