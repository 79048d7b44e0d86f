#pragma once

#include "core/platform/sandbox.h"

namespace toolsluice::platform {

/// Only in the system's folders: one on the PATH may lie where a server can write.
Result<QString> findBubblewrap();

/// Where toolsluice-sandbox is in a sandbox.
QString helperInSandbox();

/// All of bubblewrap's options. It also makes those mounts' places that lie in a folder of ours.
Result<QStringList> bubblewrapOptions(const SandboxLayout& layout, const Launch& server);

/// What to change so that this system lets a user make namespaces. Whole sentences.
QString adviceOnNamespaces();

} // namespace toolsluice::platform
