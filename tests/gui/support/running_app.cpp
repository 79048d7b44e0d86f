#include "tests/gui/support/running_app.h"

#include "tests/gui/support/driving.h"

namespace toolsluice::test {

RunningApp::RunningApp(quint16 port, Clock clock) : ScratchWorkspace(std::move(clock)) {
    const Result<> saved = store::editConfig(workspace.home(), [port](store::Config& config) -> Result<> {
        config.settings.port = port;
        return {};
    });
    if (!saved) {
        qFatal("%s", qPrintable(saved.error().message));
    }
    workspace.reloadConfig();
}

gui::MainWindow* RunningApp::start() {
    desktop.reset();
    desktop = std::make_unique<gui::Desktop>(workspace);
    showWindow(desktop->window());
    return &desktop->window();
}

gui::MainWindow* RunningApp::launch() {
    gui::MainWindow* window = start();
    if (!workspace.config().servers.empty()) {
        window->showServer(workspace.config().servers.front().name);
    }
    return window;
}

bool RunningApp::shows(const QString& text) const {
    const bool isShown = eventually([&] { return shownText(&desktop->window()).contains(text); });
    if (!isShown) {
        qWarning("Shown instead:\n%s", qPrintable(shownText(&desktop->window())));
    }
    return isShown;
}

} // namespace toolsluice::test
