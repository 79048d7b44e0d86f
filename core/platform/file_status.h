#pragma once

#include "core/base/clock.h"

#include <QByteArray>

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

} // namespace toolsluice::platform
