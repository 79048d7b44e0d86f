#pragma once

#include <QString>

#include <array>
#include <set>
#include <vector>

namespace toolsluice::detect {

enum class SqlKind { Select, Insert, Update, Delete, Create, Alter, Drop, Other };

inline constexpr std::array sqlKinds{SqlKind::Select, SqlKind::Insert, SqlKind::Update, SqlKind::Delete,
                                     SqlKind::Create, SqlKind::Alter,  SqlKind::Drop,   SqlKind::Other};

/// Longer text, and round brackets that are nested deeper, are unclear.
inline constexpr qsizetype maxSqlLength = 250'000;
inline constexpr qsizetype maxSqlDepth = 200;

/// "select", as a policy writes it.
QString nameOf(SqlKind kind);

struct SqlStatement {
    QString text;
    /// Every kind that it contains; never empty.
    std::set<SqlKind> kinds;
};

struct SqlReading {
    /// Where databases would split the text differently, these are the statements of all readings.
    std::vector<SqlStatement> statements;
    /// Why all or part of the text cannot be read, such as "a quote is not closed". Empty if it can.
    QString unclear;
};

/// Reads the text as PostgreSQL, MySQL, SQLite and SQL Server would, in linear time.
SqlReading readSql(QStringView text);

} // namespace toolsluice::detect
