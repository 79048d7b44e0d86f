#include "core/store/db/connection.h"

#include "core/base/file_access.h"
#include "core/base/text.h"
#include "core/platform/diagnostics.h"
#include "core/platform/this_system.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QThread>

#include <sqlite3.h>

#include <mutex>

namespace toolsluice::store {

namespace {

constexpr QLatin1String corruptionCause(
    "it is corrupt. Set it aside in the app, or move it away, to start a new one with an empty log and all "
    "limits unused");

QString sqliteCause(int code, sqlite3* database) {
    switch (code) {
    case SQLITE_BUSY:
        return "another process has kept it locked for too long";
    case SQLITE_READONLY:
        return "it or its folder is read-only";
    case SQLITE_IOERR:
        return "the disk is full or failing";
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_CANTOPEN:
        return "it cannot be opened. Check that you may write to it and its folder";
    default:
        return toQString(sqlite3_errcode(database) == code ? sqlite3_errmsg(database) : sqlite3_errstr(code));
    }
}

/// A null string is bound as an empty one, since no column of ours takes NULL for text.
int bindValue(sqlite3_stmt* statement, int number, const QVariant& value) {
    switch (value.typeId()) {
    case QMetaType::QString: {
        const QByteArray text = value.toString().toUtf8();
        return sqlite3_bind_text64(statement, number, text.constData(), text.size(), SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
    }
    case QMetaType::QByteArray: {
        const QByteArray bytes = value.toByteArray();
        return sqlite3_bind_blob64(statement, number, bytes.constData(), bytes.size(), SQLITE_TRANSIENT);
    }
    case QMetaType::Double:
        return sqlite3_bind_double(statement, number, value.toDouble());
    case QMetaType::UnknownType:
        return sqlite3_bind_null(statement, number);
    default:
        return sqlite3_bind_int64(statement, number, value.toLongLong());
    }
}

/// Returns SQLITE_OK, or the error's code.
int bindAndStep(sqlite3_stmt* statement, const QVariantList& values, const Database::RowScanner& scanRow) {
    if (values.size() != sqlite3_bind_parameter_count(statement)) {
        return SQLITE_RANGE;
    }
    for (int index = 0; index < values.size(); ++index) {
        if (const int code = bindValue(statement, index + 1, values[index]); code != SQLITE_OK) {
            return code;
        }
    }
    int code = sqlite3_step(statement);
    while (code == SQLITE_ROW && scanRow && scanRow(Row(statement))) {
        code = sqlite3_step(statement);
    }
    return code == SQLITE_ROW || code == SQLITE_DONE ? SQLITE_OK : code;
}

} // namespace

void Connection::Closer::operator()(sqlite3* database) const {
    sqlite3_close(database);
}

void Connection::Closer::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

Connection::Connection(QString path) : m_path(std::move(path)) {}

Result<> Connection::open(std::chrono::milliseconds timeout) {
    {
        // We make the file, since SQLite would let others read it. Closing it drops every lock that this
        // process has on it, so no other thread may open it meanwhile.
        static std::mutex opening;
        const std::scoped_lock lock(opening);
        if (QFile file(m_path);
            !file.open(QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner) && !file.exists()) {
            return failure(QString("Cannot make the database %1: %2.").arg(m_path, file.errorString()));
        }
        m_identity = platform::fileStatus(m_path).identity;
        sqlite3* database = nullptr;
        const int code = sqlite3_open_v2(m_path.toUtf8().constData(), &database,
                                         SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
        m_database.reset(database);
        if (code != SQLITE_OK) {
            return fail(code);
        }
    }
    sqlite3_busy_timeout(m_database.get(), static_cast<int>(timeout.count()));
    Result<> ready = switchToWal(timeout);
    for (const char* setting :
         {"synchronous = NORMAL", "temp_store = MEMORY", "journal_size_limit = 8388608"}) {
        ready = ready.and_then([&] { return run(QString("PRAGMA ") + setting, {}, {}); });
    }
    // Elsewhere SQLite gives its other two files the access of the first.
    if (platform::thisSystem == System::Windows) {
        for (const char* ending : {"", "-wal", "-shm"}) {
            restrictToOwner(m_path + ending);
        }
    }
    return ready;
}

// When two processes switch a new file at once, SQLite fails one of them without waiting.
Result<> Connection::switchToWal(std::chrono::milliseconds timeout) {
    const QDeadlineTimer deadline(timeout);
    while (const int code =
               sqlite3_exec(m_database.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr)) {
        if (code != SQLITE_BUSY || deadline.hasExpired()) {
            return fail(code);
        }
        QThread::msleep(2);
    }
    return {};
}

bool Connection::isUsable() const {
    return !m_isBroken && m_identity == platform::fileStatus(m_path).identity;
}

Result<> Connection::run(const QString& sql, const QVariantList& values,
                         const Database::RowScanner& scanRow) {
    return prepared(sql).and_then([&](sqlite3_stmt* statement) -> Result<> {
        const int code = bindAndStep(statement, values, scanRow);
        // A statement left open would pin this connection to an old snapshot.
        const int endCode = sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
        if (code != SQLITE_OK || endCode != SQLITE_OK) {
            return fail(code != SQLITE_OK ? code : endCode);
        }
        return {};
    });
}

void Connection::keepShortJournal() {
    // The next process to open the file reads all of the journal.
    constexpr qint64 maxKeptBytes = qint64{512} * 1024;
    const bool isShort = platform::fileStatus(m_path + "-wal").size < maxKeptBytes;
    sqlite3_db_config(m_database.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, isShort ? 1 : 0, nullptr);
}

qint64 Connection::lastInsertedId() const {
    return sqlite3_last_insert_rowid(m_database.get());
}

Result<sqlite3_stmt*> Connection::prepared(const QString& sql) {
    if (const auto known = m_statements.find(sql); known != m_statements.end()) {
        return known->second.get();
    }
    sqlite3_stmt* statement = nullptr;
    const int code = sqlite3_prepare_v3(m_database.get(), sql.toUtf8().constData(), -1,
                                        SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
    if (code != SQLITE_OK) {
        return fail(code);
    }
    m_statements[sql].reset(statement);
    return statement;
}

tl::unexpected<Error> Connection::fail(int code) {
    m_isBroken = m_isBroken || code != SQLITE_BUSY;
    qCDebug(storeLog) << "SQLite failed:" << sqlite3_errstr(code);
    const bool isCorrupt = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    const QString cause = isCorrupt ? corruptionCause : sqliteCause(code, m_database.get());
    return failure(Error{QString("Cannot use the database %1: %2.").arg(m_path, cause),
                         isCorrupt ? ErrorKind::CorruptStore : ErrorKind::Other});
}

} // namespace toolsluice::store
