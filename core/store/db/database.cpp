#include "core/store/db/database.h"

#include "core/base/text.h"
#include "core/platform/diagnostics.h"
#include "core/store/db/connection.h"
#include "core/store/db/schema.h"

#include <QScopedValueRollback>

#include <sqlite3.h>

namespace toolsluice::store {

namespace {

qint64 ourSchemaVersion() {
    return static_cast<qint64>(migrations().size());
}

Result<qint64> readNumber(Connection& connection, const QString& sql) {
    qint64 number = 0;
    const auto read = [&](const Row& row) {
        number = row.value(0).toLongLong();
        return false;
    };
    return connection.run(sql, {}, read).map([&] { return number; });
}

Result<> transact(Connection& connection, const std::function<Result<>()>& work) {
    if (Result<> begun = connection.run("BEGIN IMMEDIATE", {}, {}); !begun) {
        return begun;
    }
    Result<> done = work().and_then([&] { return connection.run("COMMIT", {}, {}); });
    if (!done) {
        // This fails if SQLite has rolled back by itself; the first error is the one to report.
        std::ignore = connection.run("ROLLBACK", {}, {});
    }
    return done;
}

Result<> applyMigrations(Connection& connection, qint64 fromVersion) {
    Result<> applied;
    for (qint64 version = std::max<qint64>(fromVersion, 0); version < ourSchemaVersion(); ++version) {
        QStringList statements = migrations().at(static_cast<std::size_t>(version));
        statements << "PRAGMA user_version = " + QString::number(version + 1);
        for (const QString& sql : statements) {
            applied = applied.and_then([&] { return connection.run(sql, {}, {}); });
        }
    }
    return applied;
}

Result<> migrate(Connection& connection) {
    const auto version = [&] { return readNumber(connection, "PRAGMA user_version"); };
    return version().and_then([&](qint64 seen) -> Result<> {
        if (seen >= ourSchemaVersion()) {
            return {};
        }
        qCDebug(storeLog) << "Migrating the database from version" << seen << "to" << ourSchemaVersion();
        // This brings the log into the system's cache, so that the lock is not held while it comes from disk.
        if (seen > 0) {
            std::ignore = readNumber(connection, "SELECT count(*) FROM calls NOT INDEXED");
        }
        // Read again under the lock: another process may have got there first.
        return transact(connection, [&] {
            return version().and_then([&](qint64 current) { return applyMigrations(connection, current); });
        });
    });
}

Result<> checkOldestWriter(Connection& connection, const QString& path) {
    return readNumber(connection, "SELECT oldest_writer FROM compatibility")
        .and_then([&](qint64 oldest) -> Result<> {
            if (oldest > ourSchemaVersion()) {
                return failure(
                    QString("Cannot use the database %1: a newer Toolsluice has changed its format. "
                            "Upgrade, then restart the app and your MCP clients.")
                        .arg(path));
            }
            return {};
        });
}

} // namespace

QVariant Row::value(int column) const {
    const int type = sqlite3_column_type(m_statement, column);
    switch (type) {
    case SQLITE_NULL:
        return {};
    case SQLITE_INTEGER:
        return qint64{sqlite3_column_int64(m_statement, column)};
    case SQLITE_FLOAT:
        return sqlite3_column_double(m_statement, column);
    default:
        break;
    }
    const auto* start = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    const QByteArrayView bytes(start != nullptr ? start : "", sqlite3_column_bytes(m_statement, column));
    if (type == SQLITE_BLOB) {
        return bytes.toByteArray();
    }
    return toQString(bytes);
}

bool Row::isNull(int column) const {
    return sqlite3_column_type(m_statement, column) == SQLITE_NULL;
}

Database::Database(Home home, std::chrono::milliseconds timeout)
    : m_home(std::move(home)), m_timeout(timeout) {}

Database::~Database() = default;

Result<> Database::open() {
    if (m_isWriting || (m_connection && m_connection->isUsable())) {
        return {};
    }
    m_connection.reset();
    qCDebug(storeLog).noquote() << "Opening" << m_home.databasePath();
    auto connection = std::make_unique<Connection>(m_home.databasePath());
    return m_home.create()
        .and_then([&] { return connection->open(m_timeout); })
        .and_then([&] { return migrate(*connection); })
        .and_then([&] { return checkOldestWriter(*connection, m_home.databasePath()); })
        .map([&] { m_connection = std::move(connection); });
}

void Database::keepShortJournal() {
    if (m_connection) {
        m_connection->keepShortJournal();
    }
}

Result<> Database::write(const std::function<Result<>()>& work) {
    return open().and_then([&] {
        const QScopedValueRollback writing(m_isWriting, true);
        return transact(*m_connection, [&] {
            return checkOldestWriter(*m_connection, m_home.databasePath()).and_then(work);
        });
    });
}

Result<> Database::scan(const QString& sql, const QVariantList& values, const RowScanner& scanRow) {
    return open().and_then([&] { return m_connection->run(sql, values, scanRow); });
}

Result<> Database::execute(const QString& sql, const QVariantList& values, const RowReader& readRow) {
    if (!readRow) {
        return scan(sql, values, {});
    }
    return scan(sql, values, [&](const Row& row) {
        readRow(row);
        return true;
    });
}

Result<std::optional<qint64>> Database::integer(const QString& sql, const QVariantList& values) {
    std::optional<qint64> number;
    const auto read = [&](const Row& row) {
        number = row.isNull(0) ? std::nullopt : std::optional(row.value(0).toLongLong());
        return false;
    };
    return scan(sql, values, read).map([&] { return number; });
}

Result<qint64> Database::insert(const QString& sql, const QVariantList& values) {
    return execute(sql, values).map([&] { return m_connection->lastInsertedId(); });
}

} // namespace toolsluice::store
