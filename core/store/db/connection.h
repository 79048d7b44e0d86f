#pragma once

#include "core/platform/file_system.h"
#include "core/store/db/database.h"

#include <unordered_map>

struct sqlite3;

namespace toolsluice::store {

/// The open file behind a Database, with its prepared statements.
/// It calls SQLite itself, since Qt SQL's binding of values costs more than the statements do.
class Connection {
public:
    explicit Connection(QString path);

    Result<> open(std::chrono::milliseconds timeout);

    /// Returns false after an error other than a lock timeout, or once the file has been replaced.
    bool isUsable() const;

    Result<> run(const QString& sql, const QVariantList& values, const Database::RowScanner& scanRow);
    qint64 lastInsertedId() const;
    /// See Database.
    void keepShortJournal();

private:
    struct Closer {
        void operator()(sqlite3* database) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    Result<> switchToWal(std::chrono::milliseconds timeout);
    Result<sqlite3_stmt*> prepared(const QString& sql);
    tl::unexpected<Error> fail(int code);

    QString m_path;
    std::unique_ptr<sqlite3, Closer> m_database;
    /// These are declared after the database, so that they are closed before it.
    std::unordered_map<QString, std::unique_ptr<sqlite3_stmt, Closer>> m_statements;
    platform::FileIdentity m_identity;
    bool m_isBroken = false;
};

} // namespace toolsluice::store
