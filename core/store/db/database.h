#pragma once

#include "core/base/clock.h"
#include "core/store/config/home.h"

#include <QVariantList>

#include <chrono>
#include <functional>
#include <memory>

struct sqlite3_stmt;

namespace toolsluice::store {

class Connection;

/// The current row of a query. It is valid only during the call that it is handed to.
class Row {
public:
    explicit Row(sqlite3_stmt* statement) : m_statement(statement) {}

    /// A qint64, a double, a QString, a QByteArray for a blob, or nothing for NULL.
    QVariant value(int column) const;
    bool isNull(int column) const;

private:
    sqlite3_stmt* m_statement;
};

/// One connection to the home's SQLite file. Only one thread may use it at a time.
/// It opens on first use, and again if that failed or the file has been replaced.
class Database {
public:
    /// `timeout` bounds each wait for another process.
    explicit Database(Home home, std::chrono::milliseconds timeout = std::chrono::seconds(5));
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    /// Creates or migrates the file if need be. Call it only to get its errors early.
    Result<> open();

    /// For a process that writes one row and ends: closing then leaves a short journal as it is. Moving it
    /// into the file waits for the disk four times.
    void keepShortJournal();

    const Home& home() const { return m_home; }

    // The methods below are for core/store. Each statement is prepared once and kept.

    using RowReader = std::function<void(const Row& row)>;
    /// Returns whether it wants another row.
    using RowScanner = std::function<bool(const Row& row)>;

    /// Runs `work` in one BEGIN IMMEDIATE transaction, which is rolled back if it fails.
    Result<> write(const std::function<Result<>()>& work);
    bool isWriting() const { return m_isWriting; }

    Result<> scan(const QString& sql, const QVariantList& values, const RowScanner& scanRow);
    Result<> execute(const QString& sql, const QVariantList& values = {}, const RowReader& readRow = {});
    /// The first column of the first row; empty if there is no row, or it is NULL.
    Result<std::optional<qint64>> integer(const QString& sql, const QVariantList& values = {});
    /// Only inside write(). Returns the new row's id.
    Result<qint64> insert(const QString& sql, const QVariantList& values);

private:
    Home m_home;
    std::chrono::milliseconds m_timeout;
    std::unique_ptr<Connection> m_connection;
    bool m_isWriting = false;
};

/// Times are stored as microseconds since 1970.
inline qint64 storedTime(Instant time) {
    return time.time_since_epoch().count();
}

inline Instant timeFromStored(const QVariant& stored) {
    return Instant(Duration(stored.toLongLong()));
}

} // namespace toolsluice::store
