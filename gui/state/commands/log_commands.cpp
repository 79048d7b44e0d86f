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
    addReasons(database, page.groups);
    return page;
}

/// The shortest bars, of a length that people count in, of which at most 60 cover the period.
TimeSpan spanCovering(Instant first, Instant last) {
    using namespace std::chrono_literals;
    constexpr int fewestBars = 20;
    constexpr int mostBars = 60;
    constexpr std::array<Duration, 12> lengths{1s, 5s, 15s, 1min, 5min, 15min, 1h, 3h, 12h, 24h, 168h, 2160h};
    const auto barsOf = [&](Duration length) { return (last - first) / length + 2; };
    const Duration length = *std::find_if(lengths.begin(), lengths.end() - 1,
                                          [&](Duration each) { return barsOf(each) <= mostBars; });
    return {.barLength = length, .barCount = int(std::clamp<qint64>(barsOf(length), fewestBars, mostBars))};
}

/// An error leaves it empty: the list beside the chart reports the cause.
Histogram countCalls(store::Database& database, store::LogFilter filter,
                     const std::optional<TimeSpan>& chosen, Instant now, const store::StopCheck& isStopped) {
    filter.since = filter.until = std::nullopt;
    const auto timeOfEnd = [&](store::LogOrder order) {
        const auto page = store::readLogPage(database, filter, order, 1, isStopped);
        return page && !page->rows.empty() ? std::optional(page->rows.front().time) : std::nullopt;
    };
    const std::optional<Instant> newest = chosen ? std::nullopt : timeOfEnd(store::LogOrder::NewestFirst);
    // The clock may have been set back between the two.
    const Instant oldest = newest ? timeOfEnd(store::LogOrder::OldestFirst).value_or(*newest) : now;
    const Instant last = std::max(oldest, newest.value_or(now));
    const TimeSpan span =
        newest ? spanCovering(std::min(oldest, *newest), last) : chosen.value_or(timeSpans().front());
    const Instant start = span.start(last);
    return {span, start,
            store::countLogByTime(database, filter, start, span.barLength, span.barCount, isStopped)
                .value_or(std::vector<store::LogCounts>())};
}

Result<Histogram> countToday(store::Database& database, Instant now) {
    constexpr std::chrono::hours hour(1);
    const Instant midnight(std::chrono::seconds(localTime(now).date().startOfDay().toSecsSinceEpoch()));
    const TimeSpan span{.barLength = hour, .barCount = int((now - midnight) / hour) + 1};
    return store::countLogByTime(database, {}, midnight, hour, span.barCount)
        .map([&](const std::vector<store::LogCounts>& bars) {
            return Histogram{span, midnight, bars};
        });
}

/// A guardrail would miss an argument that has no role. To change one that it has could lift a denial.
policy::Policy withMissingRoles(policy::Policy policy, const std::vector<CatalogTool>& tools) {
    for (const CatalogTool& each : tools) {
        effects::ToolRoles added = each.roles;
        std::erase_if(added, [&](const effects::RoleAssignment& offered) {
            return offered.role == effects::Role::None || effects::roleAtCall(each.tool.name, offered.path);
        });
        policy::addRoles(policy, each.tool.name, added);
    }
    return policy;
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
        sum.waiting += bar.waiting;
    }
    return sum;
}

void LogCommands::readPage(const PageRequest& request, const store::StopCheck& isStopped,
                           const Reply<Result<CallPage>>& reply) {
    const auto work = [=](store::Database& database) { return readCallPage(database, request, isStopped); };
    m_workspace.queues().run(Queue::CallList, work, reply);
}

void LogCommands::count(const store::LogFilter& filter, const std::optional<TimeSpan>& span,
                        const store::StopCheck& isStopped, const Reply<Histogram>& reply) {
    const auto work = [=, now = m_workspace.now()](store::Database& database) {
        return countCalls(database, filter, span, now, isStopped);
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
        return ExplainedCall{**row, CallReason::read(database, **row), readMaskers(database.home(), **row)};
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

void LogCommands::readDestinations(const store::DestinationSearch& search, const store::StopCheck& isStopped,
                                   const Reply<Result<store::LoggedDestinations>>& reply) {
    const auto work = [=](store::Database& database) {
        return store::readLoggedDestinations(database, search, isStopped);
    };
    m_workspace.queues().run(Queue::Searches, work, reply);
}

void LogCommands::replay(const store::PolicyTrial& trial, const Reply<Result<store::LogReplay>>& reply) {
    const auto work = [trial](store::Database& database) { return store::replayLog(database, trial); };
    m_workspace.queues().run(Queue::Searches, work, reply);
}

void LogCommands::propose(const QString& server, const QString& grant, const policy::Policy& current,
                          const Reply<Result<store::LogProposal>>& reply) {
    m_workspace.whenToolsAreRead(server, reply.receiver, [this, server, grant, current, reply] {
        const auto work = [=, tools = m_workspace.catalog(server).tools()](store::Database& database) {
            return store::proposeFromLog(database, server, grant, withMissingRoles(current, tools));
        };
        m_workspace.queues().run(Queue::Searches, work, reply);
    });
}

void LogCommands::readPasses(const Reply<std::vector<store::StandingPass>>& reply) {
    const auto work = [now = m_workspace.now()](store::Database& database) {
        return store::listPasses(database, now).value_or(std::vector<store::StandingPass>());
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void LogCommands::endPass(const store::StandingPass& pass) {
    m_workspace.queues().edit(Queue::Store,
                              [pass](store::Database& database) { return store::endPass(database, pass); });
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
