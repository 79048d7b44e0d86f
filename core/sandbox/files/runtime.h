#pragma once

#include "core/platform/child_process.h"

#include <functional>
#include <vector>

namespace toolsluice::sandbox {

/// What a server must be able to read in order to run at all.
struct Runtime {
    /// Its program and that one's interpreters.
    QStringList programs;
    /// Its scripts and packages, and what the programs were installed with. The rest of a group is needed for
    /// the sake of its first. They need not exist.
    std::vector<QStringList> files;
};

/// `server.program` is absolute. The server may have changed what `isWritable`, in order to be shown more.
Runtime runtimeOf(const platform::Launch& server, const QString& home,
                  const std::function<bool(const QString& path)>& isWritable);

} // namespace toolsluice::sandbox
