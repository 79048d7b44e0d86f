#include "core/platform/browser.h"

#include "core/platform/this_system.h"

#include <QProcess>
#include <QUrl>

namespace toolsluice::platform {

namespace {

constexpr const char* desktopOpener = thisSystem == System::MacOs ? "open" : "xdg-open";

bool startBrowser(const QString& command, const QString& address) {
    QStringList words = QProcess::splitCommand(command);
    if (words.isEmpty()) {
        return false;
    }
    QProcess browser;
    browser.setProgram(words.takeFirst());
    browser.setArguments(command.contains("%s") ? words.replaceInStrings("%s", address) : words << address);
    browser.setStandardInputFile(QProcess::nullDevice());
    browser.setStandardOutputFile(QProcess::nullDevice());
    browser.setStandardErrorFile(QProcess::nullDevice());
    return browser.startDetached();
}

} // namespace

Result<> openInBrowser(const QUrl& page) {
    if (!isWebPage(page)) {
        return failure("Only a web page can be opened in the browser.");
    }
    QStringList commands = qEnvironmentVariable("BROWSER").split(':', Qt::SkipEmptyParts);
    if (commands.isEmpty()) {
        commands << desktopOpener;
    }
    for (const QString& command : std::as_const(commands)) {
        if (startBrowser(command, page.toString(QUrl::FullyEncoded))) {
            return {};
        }
    }
    return failure(QString("No browser could be started (tried %1).").arg(commands.join(", ")));
}

} // namespace toolsluice::platform
