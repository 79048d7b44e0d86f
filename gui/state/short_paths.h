#pragma once

#include <QDir>

namespace toolsluice::gui {

/// `text` with "~" for the home folder, in each path that starts a word.
inline QString withShortPaths(const QString& text) {
    return QString(' ' + text).replace(' ' + QDir::homePath() + '/', " ~/").mid(1);
}

} // namespace toolsluice::gui
