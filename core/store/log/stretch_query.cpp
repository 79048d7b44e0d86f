#include "core/store/log/stretch_query.h"

#include "core/json/json.h"
#include "core/store/log/text_sketch.h"

#include <algorithm>

namespace toolsluice::store {

namespace {

QString likePattern(QString text) {
    return '%' + text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_") + '%';
}

/// As it would stand inside a string of the arguments.
QString jsonEscaped(const QString& text) {
    const QString quoted = QString::fromUtf8(compactJson(Json(text)));
    return quoted.sliced(1, quoted.size() - 2);
}

void requireText(SqlConditions& conditions, const QString& text) {
    const QString plain = likePattern(text);
    const QString escaped = likePattern(jsonEscaped(text));
    conditions.require(R"((tool LIKE ? ESCAPE '\' OR method LIKE ? ESCAPE '\' OR message LIKE ? ESCAPE '\')"
                       R"( OR arguments LIKE ? ESCAPE '\' OR (? AND arguments LIKE ? ESCAPE '\')))",
                       {plain, plain, plain, plain, plain != escaped, escaped});
}

/// Waiting is worded as in the schema, or SQLite would not use its partial index.
const char* conditionOf(ResultFilter result) {
    static_assert(static_cast<int>(Approval::Waiting) == 1);
    switch (result) {
    case ResultFilter::Allowed:
        return "decision = 'allow'";
    case ResultFilter::Blocked:
        return blockedCondition;
    case ResultFilter::Waiting:
        return "approval = 1";
    case ResultFilter::All:
        break;
    }
    return "1";
}

/// The parts of the filter that a tally can answer as well as a row.
SqlConditions tallyConditions(const LogFilter& filter) {
    SqlConditions conditions;
    if (filter.result != ResultFilter::All) {
        conditions.require(conditionOf(filter.result));
    }
    if (filter.isObservedOnly) {
        conditions.require("unenforced IS NOT NULL");
    }
    for (const auto& [condition, value] :
         {std::pair("server = ?", filter.server), std::pair("grant_label = ?", filter.grant),
          std::pair("tool = ?", filter.tool)}) {
        if (value) {
            conditions.require(condition, {*value});
        }
    }
    return conditions;
}

SqlConditions rowConditions(const LogFilter& filter) {
    SqlConditions conditions = tallyConditions(filter);
    if (filter.since) {
        conditions.require("time >= ?", {storedTime(*filter.since)});
    }
    if (filter.until) {
        conditions.require("time < ?", {storedTime(*filter.until)});
    }
    if (!filter.text.isEmpty()) {
        requireText(conditions, filter.text);
    }
    return conditions;
}

} // namespace

StretchQuery::StretchQuery(Database& database, const LogFilter& filter)
    : m_database(database), m_ofTallies(tallyConditions(filter)), m_ofRows(rowConditions(filter)) {
    if (!filter.text.isEmpty()) {
        m_spellings = {filter.text.toUtf8(), jsonEscaped(filter.text).toUtf8()};
    }
}

Result<bool> StretchQuery::mayFit(const Stretch& stretch) const {
    if (!stretch.times) {
        return true;
    }
    return mayHoldText(stretch).and_then([&](bool mayHold) -> Result<bool> {
        if (!mayHold || m_ofTallies.sql.isEmpty()) {
            return mayHold;
        }
        return tally(stretch).map(
            [](const std::optional<LogCounts>& counts) { return !counts || counts->calls > 0; });
    });
}

// One statement, so that the summary cannot go between the two looks.
Result<std::optional<LogCounts>> StretchQuery::tally(const Stretch& stretch) const {
    static const QString sql =
        QString("SELECT (SELECT count(*) FROM stretches WHERE number = ?), sum(calls), "
                "sum(calls * (%1)) FROM tallies WHERE id BETWEEN ? AND ?")
            .arg(blockedCondition);
    const qint64 firstId = stretch.number * idsPerStretch;
    std::optional<LogCounts> counts;
    const auto take = [&](const Row& row) {
        if (row.value(0).toBool()) {
            counts = LogCounts{row.value(1).toLongLong(), row.value(2).toLongLong()};
        }
    };
    return m_database
        .execute(sql + m_ofTallies.sql,
                 QVariantList{stretch.number, firstId, firstId + idsPerStretch - 1} + m_ofTallies.values,
                 take)
        .map([&] { return counts; });
}

Result<> StretchQuery::readRows(const Stretch& stretch, const QString& select,
                                const QVariantList& selectValues, const QString& ending,
                                const Database::RowScanner& scanRow) const {
    return m_database.scan(select + " FROM calls WHERE id BETWEEN ? AND ?" + m_ofRows.sql + ending,
                           selectValues + QVariantList{stretch.firstId, stretch.lastId} + m_ofRows.values,
                           scanRow);
}

Result<bool> StretchQuery::mayHoldText(const Stretch& stretch) const {
    bool mayHold = true;
    if (m_spellings.isEmpty()) {
        return mayHold;
    }
    const auto look = [&](const Row& row) {
        const TextSketch sketch(row.value(0).toByteArray());
        mayHold =
            std::ranges::any_of(m_spellings, [&](const QByteArray& text) { return sketch.mayContain(text); });
    };
    return m_database.execute("SELECT sketch FROM stretches WHERE number = ?", {stretch.number}, look)
        .map([&] { return mayHold; });
}

Result<> checkNotStopped(const StopCheck& isStopped) {
    return isStopped && isStopped() ? Result<>(failure("The search of the log was stopped.")) : Result<>();
}

} // namespace toolsluice::store
