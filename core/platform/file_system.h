#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"

#include <QStringList>

#include <chrono>

class QFile;

namespace toolsluice::platform {

/// Stays with a file when it is renamed, and differs for one that replaces it.
struct FileIdentity {
    quint64 device = 0;
    quint64 number = 0;

    bool operator==(const FileIdentity&) const = default;
};

struct FileStatus {
    enum class Kind { Missing, Unreachable, Pipe, Present };

    Kind kind = Kind::Missing;
    /// The rest is set only if it is Present.
    FileIdentity identity;
    qint64 size = 0;
    Instant modified;
    /// The last change to its content or attributes. No program can set this time.
    Instant changed;

    bool operator==(const FileStatus&) const = default;
};

/// It follows links, and is cheap enough for every call.
FileStatus fileStatus(const QString& path);

/// A dangling link, and a file in a folder that cannot be searched, are not absent.
bool isAbsent(const QString& path);

/// At most `maxCount` of the names in a folder. None if it is no folder, or is on another computer's share.
QStringList listFolder(const QString& path, qsizetype maxCount);

/// Opens `file` and waits to be the one holder of its lock, which lasts until it closes.
/// Not QLockFile: the system frees this lock when its holder is killed.
Result<> lockExclusively(QFile& file, std::chrono::seconds timeout = std::chrono::seconds(20));

/// Makes `path` and its missing parents, for their owner alone.
Result<> makePrivateFolder(const QString& path);

/// The path of the socket that belongs to `folder`, which must exist. If that is too long for a socket, this
/// makes a folder elsewhere, and fails if another user owns it.
Result<QString> localSocketFor(const QString& folder);
/// What QLocalServer calls it. On Windows that is a pipe, and not the path.
QString localServerName(const QString& socketPath);
/// Whether a connected QLocalSocket leads to a server of our own user. Anyone can make a pipe of any name.
bool isOurLocalServer(qintptr socket);

} // namespace toolsluice::platform
