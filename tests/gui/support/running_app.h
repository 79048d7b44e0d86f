#pragma once

#include "gui/shell/desktop.h"
#include "tests/gui/support/scratch_workspace.h"

namespace toolsluice::test {

/// The whole app on a scratch home, with its endpoint on a free port.
struct RunningApp : ScratchWorkspace {
    explicit RunningApp(quint16 port = 0, Clock clock = systemTime);

    /// Starts the app, or quits it and starts it again.
    gui::MainWindow* start();
    /// As start(), and then turns to the page of the first server, if there is one.
    gui::MainWindow* launch();
    /// Whether the window comes to show `text`.
    [[nodiscard]] bool shows(const QString& text) const;

    std::unique_ptr<gui::Desktop> desktop;
};

} // namespace toolsluice::test
