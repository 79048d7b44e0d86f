#pragma once

#include "core/base/result.h"

#include <QUrl>

namespace toolsluice::platform {

inline bool isWebPage(const QUrl& page) {
    return page.scheme() == "https" || page.scheme() == "http";
}

/// Opens a web page with the desktop's browser. Except on Windows, the first program in $BROWSER that starts
/// comes before that. No shell sees it.
Result<> openInBrowser(const QUrl& page);

} // namespace toolsluice::platform
