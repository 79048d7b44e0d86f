#include "app/cli/dispatch.h"
#include "core/platform/diagnostics.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    toolsluice::platform::exitOnUncaughtException();
    // Qt takes the options that it knows out of argv, even those meant for a server's command.
    QStringList arguments;
    for (int i = 1; i < argc; ++i) {
        arguments << QString::fromUtf8(argv[i]);
    }
    // GLib's event loop costs more for each call. The servers that we start must not inherit the switch.
    const bool setsSwitch = !qEnvironmentVariableIsSet("QT_NO_GLIB") && qputenv("QT_NO_GLIB", "1");
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    if (setsSwitch) {
        qunsetenv("QT_NO_GLIB");
    }
    return static_cast<int>(toolsluice::cli::dispatch(arguments));
}
