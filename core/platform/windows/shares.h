#pragma once

#include <QString>

namespace toolsluice::platform {

/// A path that an agent names is never opened if it is on a share: Windows would sign in to that computer,
/// and so hand it a hash of the user's password.
inline bool isOnShare(const QString& path) {
    return path.left(2).replace('\\', '/') == u"//";
}

} // namespace toolsluice::platform
