#pragma once

#include "core/effects/environment.h"
#include "core/store/config/config.h"

namespace toolsluice::store {

/// This computer, with no project.
effects::Environment localEnvironment(QStringList bases);
/// See effects::projectIn(). `folder` has its links followed.
QString localProjectIn(const QString& folder);

/// Where this server's calls are made, with no project. A command that has no folder of its own works in
/// `inheritedFolder`, which is empty if that is not known.
effects::Environment environmentOf(const mcp::ServerSource& source, const QString& inheritedFolder = {});
/// The same, with the known roles of a built-in server's tools.
effects::Environment environmentOf(const Server& server, const QString& inheritedFolder = {});

} // namespace toolsluice::store
