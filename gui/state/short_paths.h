#pragma once

#include "core/platform/paths.h"

namespace toolsluice::gui {

/// `text` with "~" for the home folder, in each path that starts a word.
inline QString withShortPaths(const QString& text) {
    return QString(' ' + text).replace(' ' + platform::homeFolder() + '/', " ~/").mid(1);
}

} // namespace toolsluice::gui
