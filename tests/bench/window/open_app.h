#pragma once

#include "gui/pages/activity/activity_page.h"
#include "gui/pages/activity/log_feed.h"
#include "gui/shell/desktop.h"
#include "gui/state/workspace.h"
#include "tests/bench/window/bench.h"

namespace toolsluice::bench {

/// The whole app, put together as toolsluice-desktop does it, with Activity on show.
struct OpenApp {
    explicit OpenApp(const store::Home& home) : workspace(home) {
        stopUnless(launch);
        desktop.window().show();
    }

    gui::Workspace workspace;
    Result<link::AppListener::Launch> launch = workspace.link().listen();
    gui::Desktop desktop{workspace};
    gui::ActivityPage& page = desktop.window().showActivity();
    gui::LogFeed& feed = *page.findChild<gui::LogFeed*>();
};

} // namespace toolsluice::bench
