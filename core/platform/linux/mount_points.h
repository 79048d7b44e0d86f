#pragma once

#include "core/platform/sandbox.h"

namespace toolsluice::platform {

/// Makes the place of `mount` in `folder`, a folder of ours that a server writes to. bubblewrap would follow
/// a link that the server had left on the way. `relativePath` is the mount's path below `folder`.
Result<> makeMountPoint(const QString& folder, const QString& relativePath, const Mount& mount);

} // namespace toolsluice::platform
