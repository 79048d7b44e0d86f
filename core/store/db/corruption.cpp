#include "core/store/db/corruption.h"

#include <QDateTime>
#include <QFile>

namespace toolsluice::store {

namespace {

bool failedAsCorrupt(const Result<>& result) {
    return !result && result.error().kind == ErrorKind::CorruptStore;
}

QString unusedAsidePath(const Home& home, Instant now) {
    const QString stem = home.dataFolder() + "/store-corrupt-" + localTime(now).toString("yyyy-MM-dd");
    QString path = stem + ".db";
    for (int number = 2; QFile::exists(path) || QFile::exists(path + "-wal") || QFile::exists(path + "-shm");
         ++number) {
        path = stem + '-' + QString::number(number) + ".db";
    }
    return path;
}

} // namespace

bool failsToOpenAsCorrupt(Database& database) {
    return failedAsCorrupt(database.open());
}

bool isCorrupt(Database& database) {
    // A new connection is used, since an old one may have undamaged copies of pages in its cache.
    Database fresh(database.home());
    bool hasDamage = false;
    const Result<> checked = fresh.execute("PRAGMA integrity_check(1)", {}, [&](const Row& row) {
        hasDamage = row.value(0).toString() != "ok";
    });
    return hasDamage || failedAsCorrupt(checked);
}

Result<QString> setAsideIfCorrupt(Database& database, Instant now) {
    const QString path = database.home().databasePath();
    if (!isCorrupt(database)) {
        return failure(QString("The database %1 was left in place, since it shows no damage now.").arg(path));
    }
    const QString aside = unusedAsidePath(database.home(), now);
    // The main file goes last: from then on a gateway may make a new one, with side files of its own.
    for (const char* suffix : {"-wal", "-shm", ""}) {
        if (QFile file(path + suffix); file.exists() && !file.rename(aside + suffix)) {
            return failure(QString("Cannot rename %1: %2.").arg(file.fileName(), file.errorString()));
        }
    }
    return aside;
}

} // namespace toolsluice::store
