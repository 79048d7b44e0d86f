#include "core/base/version.h"
#include "core/platform/autostart.h"
#include "core/platform/diagnostics.h"
#include "core/platform/termination_signals.h"
#include "core/store/config/remembered_variables.h"
#include "gui/shell/desktop.h"
#include "gui/state/workspace.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/theme.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    using namespace toolsluice;
    platform::exitOnUncaughtException();
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Toolsluice");
    QApplication::setApplicationVersion(productVersion());
    QApplication::setDesktopFileName("toolsluice");
    QApplication::setQuitOnLastWindowClosed(false);

    QCommandLineParser parser;
    parser.setApplicationDescription("The Toolsluice app. For commands, see 'toolsluice --help'.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"home", "Keep all settings, policies and the log under DIR.", "DIR"});
    parser.addOption({platform::trayOption, "Start in the tray, or minimised where there is none."});
    parser.addOption(QCommandLineOption("verbose", platform::verboseOptionHelp));
    parser.process(application);
    if (parser.isSet("verbose")) {
        platform::enableVerboseOutput();
    }

    gui::Workspace workspace(
        store::Home::locate(parser.isSet("home") ? std::optional(parser.value("home")) : std::nullopt));
    const auto launch = workspace.link().listen();
    if (launch == link::AppListener::Launch::Second) {
        return 0;
    }

    store::recallNetworkVariables(workspace.home());
    gui::followSystemTheme();
    QApplication::setWindowIcon(gui::iconNamed("toolsluice"));
    gui::Desktop desktop(workspace);
    if (!launch) {
        workspace.raiseAlert(launch.error());
    }
    // quit() would first ask the window to close, which only hides it.
    const auto leave = [] { QApplication::exit(0); };
    const platform::TerminationSignals termination;
    QObject::connect(&termination, &platform::TerminationSignals::received, leave);
    QObject::connect(&desktop, &gui::Desktop::finished, leave);
    if (!parser.isSet(platform::trayOption)) {
        desktop.window().show();
    } else if (!desktop.tray().isAvailable()) {
        desktop.window().showMinimized();
        QObject::connect(&desktop.tray(), &gui::Tray::appeared, &desktop, [&desktop] {
            if (desktop.window().isMinimized()) {
                desktop.window().hide();
            }
        });
    }
    return QApplication::exec();
}
