#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"

#include <QByteArray>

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

/// One system call, which follows links. `nativePath` comes from QFile::encodeName().
FileStatus fileStatus(const QByteArray& nativePath);

/// Opens `file` and waits to be the one holder of its lock, which lasts until it closes.
/// Not QLockFile: the system frees this lock when its holder is killed.
Result<> lockExclusively(QFile& file, std::chrono::seconds timeout = std::chrono::seconds(20));

/// Makes `path` and its missing parents, for their owner alone.
Result<> makePrivateFolder(const QString& path);

/// The QLocalServer name that belongs to `folder`, which must exist. If that path is too long for a socket,
/// this makes a folder elsewhere, and fails if another user owns it.
Result<QString> localSocketFor(const QString& folder);

} // namespace toolsluice::platform
