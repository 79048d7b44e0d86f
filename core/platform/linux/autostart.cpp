#include "core/platform/autostart.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/posix/login_file.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QStandardPaths>

namespace toolsluice::platform {

namespace {

QString entryValue(QString text) {
    return text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r");
}

QString execWord(QString word) {
    static const QRegularExpression special(R"((["`$\\]))");
    return '"' + entryValue(word.replace(special, R"(\\1)").replace('%', "%%")) + '"';
}

QByteArray autostartEntry(const QStringList& arguments) {
    // An AppImage is mounted somewhere else each time.
    const QString program = qEnvironmentVariable("APPIMAGE", QCoreApplication::applicationFilePath());
    QStringList words{execWord(program), "--" + trayOption};
    for (const QString& argument : arguments) {
        words << execWord(argument);
    }
    // With TryExec, the desktop skips the entry once the program has been removed.
    return "[Desktop Entry]\nType=Application\nName=Toolsluice\nIcon=toolsluice\nTerminal=false\nTryExec=" +
           entryValue(program).toUtf8() + "\nExec=" + words.join(' ').toUtf8() + '\n';
}

} // namespace

QString autostartPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
           "/autostart/toolsluice.desktop";
}

bool startsAtLogin() {
    static const QRegularExpression switchedOff(R"(^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false))",
                                                QRegularExpression::MultilineOption);
    constexpr qint64 maxBytes = 1 << 16;
    const Result<QByteArray> entry = readFile(autostartPath(), maxBytes);
    return entry && !toQString(*entry).contains(switchedOff);
}

Result<> setStartsAtLogin(bool isWanted, const QStringList& arguments) {
    return isWanted ? writeLoginFile(autostartPath(), autostartEntry(arguments))
                    : removeLoginFile(autostartPath());
}

} // namespace toolsluice::platform
