#pragma once

#include "core/base/result.h"

namespace toolsluice::platform {

/// Makes `path` and its missing parents, for their owner alone.
Result<> makePrivateFolder(const QString& path);

/// The QLocalServer name that belongs to `folder`, which must exist. If that path is too long for a socket,
/// this makes a folder elsewhere, and fails if another user owns it.
Result<QString> localSocketFor(const QString& folder);

} // namespace toolsluice::platform
