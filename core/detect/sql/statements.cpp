#include "core/detect/sql/statements.h"

#include "core/detect/sql/classifier.h"

#include <algorithm>
#include <map>

namespace toolsluice::detect {

namespace {

/// The kinds of the statement between two offsets.
using KindsBySpan = std::map<std::pair<qsizetype, qsizetype>, std::set<SqlKind>>;

struct SqlFindings {
    KindsBySpan running;
    KindsBySpan refused;
    const char* doubt = nullptr;
};

std::vector<sql::Dialect> dialectsFor(QStringView text) {
    using sql::Database;
    std::vector<sql::Dialect> dialects{{Database::Postgres, u"", true},
                                       {Database::MySql, u"'\""},
                                       {Database::Sqlite},
                                       {Database::SqlServer}};
    if (text.contains(u'\\')) {
        // These are standard_conforming_strings turned off, ANSI_QUOTES and NO_BACKSLASH_ESCAPES.
        dialects.insert(dialects.end(),
                        {{Database::Postgres, u"'", true}, {Database::MySql, u"'"}, {Database::MySql}});
    }
    if (text.contains(u'\r')) {
        dialects.push_back({Database::SqlServer, u"", true});
    }
    return dialects;
}

/// Returns why the text is not well formed in this dialect, or null.
const char* readInDialect(QStringView text, const sql::Dialect& dialect, SqlFindings& findings) {
    const char* failure = nullptr;
    for (sql::Lexer lexer(text, dialect); !lexer.atEnd();) {
        const sql::Piece piece = lexer.next();
        sql::Faults faults = piece.faults;
        if (!piece.tokens.empty()) {
            sql::Classification found = sql::classify(piece, dialect.database);
            faults = found.faults;
            (faults.refusal == nullptr ? findings.running : findings.refused)[{piece.start, piece.end}].merge(
                found.kinds);
        }
        // A doubt of the lexer's puts its refusal in doubt too.
        if (faults.doubt != nullptr && (faults.refusal == nullptr || piece.faults.doubt != nullptr)) {
            findings.doubt = faults.doubt;
        }
        if (failure == nullptr) {
            failure = faults.refusal != nullptr ? faults.refusal : faults.flaw;
        }
    }
    return failure;
}

} // namespace

QString nameOf(SqlKind kind) {
    constexpr std::array names{"select", "insert", "update", "delete", "create", "alter", "drop", "other"};
    return names.at(static_cast<std::size_t>(kind));
}

SqlReading readSql(QStringView text) {
    if (text.size() > maxSqlLength) {
        return {.unclear = QString("it is longer than %1 characters").arg(maxSqlLength)};
    }
    SqlFindings findings;
    if (text.contains(QChar::Null)) {
        findings.doubt = "it holds a NUL character";
    } else if (text.contains(u'\\') && text.contains(u"sql_mode", Qt::CaseInsensitive)) {
        findings.doubt = "it may change what a backslash means";
    }
    std::vector<const char*> failures;
    for (const sql::Dialect& dialect : dialectsFor(text)) {
        failures.push_back(readInDialect(text, dialect, findings));
    }

    SqlReading reading{.unclear = findings.doubt};
    if (std::ranges::find(failures, nullptr) == failures.end()) {
        // The text may be meant for some other database, so what it seems to do counts as well.
        reading.unclear = findings.doubt != nullptr ? findings.doubt : failures.front();
        for (auto& [span, kinds] : findings.refused) {
            findings.running[span].merge(kinds);
        }
    }
    for (auto& [span, kinds] : findings.running) {
        reading.statements.push_back(
            {text.sliced(span.first, span.second - span.first).toString(), std::move(kinds)});
    }
    return reading;
}

} // namespace toolsluice::detect
