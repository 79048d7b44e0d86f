#pragma once

#include "core/store/log/log_stretches.h"

namespace toolsluice::store {

/// Of a row, or of a tally.
inline constexpr const char* blockedCondition = "decision <> 'allow' AND approval <> 1";

/// The terms of a WHERE clause, each after an AND. Users' text goes only into `values`.
struct SqlConditions {
    QString sql;
    QVariantList values;

    void require(const QString& condition, const QVariantList& conditionValues = {}) {
        sql += " AND " + condition;
        values += conditionValues;
    }
};

/// One filter, put to one stretch after another.
class StretchQuery {
public:
    StretchQuery(Database& database, const LogFilter& filter);

    /// False only if the stretch's summary shows that none of its rows fits.
    Result<bool> mayFit(const Stretch& stretch) const;
    /// Counts the whole stretch, with the filter's text and times left aside. Empty if its summary has gone.
    Result<std::optional<LogCounts>> tally(const Stretch& stretch) const;
    /// Runs "`select` FROM calls WHERE the row fits `ending`".
    Result<> readRows(const Stretch& stretch, const QString& select, const QVariantList& selectValues,
                      const QString& ending, const Database::RowScanner& scanRow) const;

private:
    Result<bool> mayHoldText(const Stretch& stretch) const;

    Database& m_database;
    SqlConditions m_ofTallies;
    SqlConditions m_ofRows;
    QByteArrayList m_spellings;
};

/// Fails if `isStopped` is set and says so.
Result<> checkNotStopped(const StopCheck& isStopped);

} // namespace toolsluice::store
