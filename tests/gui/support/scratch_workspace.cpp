#include "tests/gui/support/scratch_workspace.h"

#include "core/json/json.h"

namespace toolsluice::test {

ScratchWorkspace::ScratchWorkspace(Clock clock)
    : workspace(store::Home::at(scratch.home()), std::move(clock)) {
    if (const auto launch = workspace.link().listen(); !launch) {
        qFatal("%s", qPrintable(launch.error().message));
    }
}

void ScratchWorkspace::addServer(const QString& name, const QStringList& command) {
    const CommandOutput added = scratch.run(QStringList{"server", "add", name, "--"} + command);
    workspace.reloadConfig();
    gui::ToolCatalog& catalog = workspace.catalog(name);
    using State = gui::ToolCatalog::State;
    if (eventually([&] { return catalog.state() != State::Loading; }) && catalog.state() == State::Unknown) {
        catalog.scan();
    }
    if (added.exitCode != 0 || !eventually([&] { return catalog.state() == State::Ready; })) {
        qFatal("The server was not added. %s", qPrintable(added.err));
    }
}

void ScratchWorkspace::addDemo(const QString& name) {
    addServer(name, {toolsluicePath(), "demo-server"});
}

void ScratchWorkspace::addListing(const QString& name, const QString& fixture) {
    scratch.write(name + ".tools",
                  '[' + contentOf(sourcePath("tests/fixtures/guardrail-tools/" + fixture + ".json")) + ']');
    addServer(name, {"node", sourcePath("tests/fixtures/servers/scripted.mjs"), scratch.path(name)});
}

Result<> ScratchWorkspace::addClientPlace(const QString& path) {
    Result<> added = failure("No answer came.");
    workspace.settings().setClientPlace(path, true,
                                        {&workspace, [&](const Result<>& answer) { added = answer; }});
    finishEdits();
    return added;
}

void ScratchWorkspace::finishEdits() const {
    if (!eventually([this] { return !workspace.queues().isSaving(); })) {
        qFatal("An edit was never answered.");
    }
}

QString ScratchWorkspace::call(const QString& server, const QString& tool, const QByteArray& arguments,
                               const QString& grant) const {
    finishEdits();
    const Json request{{"jsonrpc", "2.0"},
                       {"id", 1},
                       {"method", "tools/call"},
                       {"params", {{"name", tool}, {"arguments", json(arguments)}}}};
    const CommandOutput output =
        scratch.run({"run", "--server", server, "--grant", grant}, compactJson(request) + '\n');
    return output.out + output.err;
}

} // namespace toolsluice::test
