#pragma once

#include "core/base/result.h"

class QUrl;

namespace toolsluice::platform {

/// Opens a web page with the first program in $BROWSER that starts, else with the desktop's. No shell sees
/// it.
Result<> openInBrowser(const QUrl& page);

} // namespace toolsluice::platform
