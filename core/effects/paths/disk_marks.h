#pragma once

#include <QStringView>

// Parts of a path that the reader of commands writes, and that only the disk can fill in. Where it is not to
// be read, such a path is unclear.
namespace toolsluice::effects {

/// In a glob, before its last segment: any number of folders, hidden ones too.
inline constexpr QStringView anyDepthMark = u"/***/";

/// The top of the git checkout that holds the folder before it.
inline constexpr QStringView checkoutMark = u"/$(git rev-parse --show-toplevel)";

} // namespace toolsluice::effects
