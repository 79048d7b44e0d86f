#include "core/store/log/log_query.h"

#include "core/json/json.h"
#include "core/store/log/stretch_query.h"

#include <limits>

namespace toolsluice::store {

namespace {

/// A page that has a row is handed over after reading this many stretches.
constexpr int stretchesPerPage = 32;

policy::Verdict verdictFromStored(const QString& stored) {
    for (const policy::Verdict verdict : {policy::Verdict::Allow, policy::Verdict::Ask}) {
        if (stored == policy::nameOf(verdict)) {
            return verdict;
        }
    }
    return policy::Verdict::Deny;
}

QStringList pointersFromStored(const QByteArray& stored) {
    QStringList pointers;
    if (stored != "[]") {
        for (const Json& pointer : parseJson(stored).value_or(Json::array())) {
            pointers << (pointer.is_string() ? pointer.get<QString>() : QString());
        }
    }
    return pointers;
}

constexpr QLatin1String selectLogRow("SELECT id, time, server, grant_label, session, method, tool, "
                                     "arguments, redacted, decision, rule, message, "
                                     "failed_argument, policy_path, policy_version, outcome, duration, "
                                     "approval, unenforced");

LogRow logRowIn(const Row& row) {
    int column = 0;
    const auto next = [&] { return row.value(column++); };
    const auto nextIfSet = [&](auto convert) {
        const QVariant value = next();
        return value.isNull() ? std::nullopt : std::optional(convert(value));
    };
    return {.id = next().toLongLong(),
            .time = timeFromStored(next()),
            .server = next().toString(),
            .grant = next().toString(),
            .session = next().toString(),
            .method = next().toString(),
            .tool = next().toString(),
            .arguments = next().toByteArray(),
            .redacted = pointersFromStored(next().toByteArray()),
            .verdict = verdictFromStored(next().toString()),
            .rule = next().toString(),
            .message = next().toString(),
            .failedArgument = next().toString(),
            .policyPath = next().toString(),
            .policyVersion = next().toInt(),
            .outcome = static_cast<Outcome>(next().toInt()),
            .duration = nextIfSet([](const QVariant& value) { return Duration(value.toLongLong()); }),
            .approval = static_cast<Approval>(next().toInt()),
            .unenforcedVerdict =
                nextIfSet([](const QVariant& value) { return verdictFromStored(value.toString()); })};
}

Result<LogPage> readStretches(Database& database, const LogFilter& filter, LogOrder order, int maxRows,
                              int enoughStretches, const StopCheck& isStopped) {
    const StretchQuery query(database, filter);
    const QString ending = order == LogOrder::NewestFirst ? " ORDER BY id DESC" : " ORDER BY id";
    LogPage page;
    int stretchesRead = 0;
    const auto take = [&](const Row& row) {
        page.rows.push_back(logRowIn(row));
        return std::ssize(page.rows) < maxRows;
    };
    const auto read = [&](const Stretch& stretch) {
        return checkNotStopped(isStopped)
            .and_then([&] { return query.readRows(stretch, selectLogRow, {}, ending, take); })
            .map([&] {
                const bool hasTakenLong = ++stretchesRead >= enoughStretches && !page.rows.empty();
                page.mayHaveMore = hasTakenLong || std::ssize(page.rows) >= maxRows;
                return !page.mayHaveMore;
            });
    };
    const auto readIfMayFit = [&](const Stretch& stretch) {
        return query.mayFit(stretch).and_then([&](bool mayFit) { return mayFit ? read(stretch) : true; });
    };
    // Waiting calls have an index, so they are read in one go.
    const Result<> walked =
        filter.result == ResultFilter::Waiting
            ? read({.firstId = filter.afterId.value_or(0) + 1,
                    .lastId = filter.beforeId.value_or(std::numeric_limits<qint64>::max()) - 1})
                  .map([](bool) {})
            : walkStretches(database, filter, order, readIfMayFit);
    return walked.map([&] { return std::move(page); });
}

} // namespace

Result<std::vector<LogRow>> readLog(Database& database, const LogFilter& filter, LogOrder order,
                                    int maxRows) {
    return readStretches(database, filter, order, maxRows, std::numeric_limits<int>::max(), {})
        .map([](LogPage page) { return std::move(page.rows); });
}

Result<LogPage> readLogPage(Database& database, const LogFilter& filter, LogOrder order, int maxRows,
                            const StopCheck& isStopped) {
    return readStretches(database, filter, order, maxRows, stretchesPerPage, isStopped);
}

Result<std::optional<LogRow>> readLogRow(Database& database, qint64 id) {
    std::optional<LogRow> found;
    return database
        .execute(selectLogRow + QString(" FROM calls WHERE id = ?"), {id},
                 [&](const Row& row) { found = logRowIn(row); })
        .map([&] { return found; });
}

Result<qint64> newestLogId(Database& database) {
    return database.integer("SELECT max(id) FROM calls").map([](std::optional<qint64> id) {
        return id.value_or(0);
    });
}

} // namespace toolsluice::store
