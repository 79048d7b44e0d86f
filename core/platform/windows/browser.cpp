#include "core/platform/browser.h"

#include "core/base/windows/win32.h"

#include <shellapi.h>

namespace toolsluice::platform {

Result<> openInBrowser(const QUrl& page) {
    if (!isWebPage(page)) {
        return failure("Only a web page can be opened in the browser.");
    }
    const std::wstring address = page.toString(QUrl::FullyEncoded).toStdWString();
    SHELLEXECUTEINFOW request{.cbSize = sizeof(request),
                              .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                              .lpVerb = L"open",
                              .lpFile = address.c_str(),
                              .nShow = SW_SHOWNORMAL};
    if (ShellExecuteExW(&request) == 0) {
        return failure(QString("No browser could be started (%1).").arg(win32::errorText()));
    }
    return {};
}

} // namespace toolsluice::platform
