#pragma once

#include "gui/state/workspace.h"
#include "tests/support/harness.h"

namespace toolsluice::test {

/// A listening Workspace on a scratch home, in which `scratch.run()` starts the real program.
struct ScratchWorkspace {
    explicit ScratchWorkspace(Clock clock = systemTime);

    /// Registers a server with `toolsluice server add`, so with the recommended policy, and waits for its
    /// tools.
    void addServer(const QString& name, const QStringList& command);
    void addDemo(const QString& name = "demo");

    /// Sends one call through a real `toolsluice run`, and returns what that printed.
    QString call(const QString& server, const QString& tool, const QByteArray& arguments = "{}",
                 const QString& grant = "default") const;

    Scratch scratch;
    gui::Workspace workspace;
};

} // namespace toolsluice::test
