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
    /// A server with the tools of tests/fixtures/guardrail-tools/`fixture`.json.
    void addListing(const QString& name, const QString& fixture);

    /// Adds a place in which to look for clients, as the Clients page does.
    Result<> addClientPlace(const QString& path);
    /// Waits until every edit that the window has asked for is saved and answered.
    void finishEdits() const;
    /// After finishEdits(), sends one call through a real `toolsluice run`, and returns what that printed.
    QString call(const QString& server, const QString& tool, const QByteArray& arguments = "{}",
                 const QString& grant = "default") const;

    Scratch scratch;
    /// It is mutable because waiting for its edits lets them change it.
    mutable gui::Workspace workspace;
    /// The test's own connection.
    store::Database database{workspace.home()};
};

} // namespace toolsluice::test
