#include "app/cli/listed_tools.h"

#include "app/cli/output.h"
#include "app/cli/source.h"
#include "app/cli/tools_file.h"
#include "core/mcp/client/discovery.h"
#include "core/store/tools/tool_changes.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::cli {

namespace {

Result<std::vector<Tool>> toolsOf(const Invocation& invocation) {
    if (const auto path = invocation.value("tools")) {
        return readToolsFile(*path);
    }
    return sourceOf(invocation)
        .and_then([](const mcp::ServerSource& source) { return mcp::discoverBlocking(source); })
        .map([](mcp::DiscoveredServer server) { return std::move(server.tools); });
}

void rememberListed(const store::Home& home, const QString& server, const std::vector<Tool>& tools) {
    store::Database database(home);
    const auto pending = store::saveToolSnapshot(database, server, {systemTime(), tools}).and_then([&] {
        return store::loadToolChanges(database, server);
    });
    if (!pending) {
        printDiagnostic(pending.error().message);
    } else if (!pending->changes.empty()) {
        printDiagnostic(QString("%1 of the tools changed. To see how, run 'toolsluice server accept %2'.")
                            .arg(QString::number(pending->changes.size()), server));
    }
}

} // namespace

Result<ListedTools> listTools(const Invocation& invocation) {
    auto tools =
        checkOneSource(invocation, ToolsFile::Accepted).and_then([&] { return toolsOf(invocation); });
    if (!tools) {
        return failure(tools.error());
    }
    const auto name = invocation.value("server");
    if (!name) {
        return ListedTools{std::move(*tools)};
    }
    const store::Home home = homeOf(invocation);
    rememberListed(home, *name, *tools);
    return addedServer(home, *name).map([&](const store::Server& server) {
        return ListedTools{std::move(*tools), server.badgeOverrides};
    });
}

} // namespace toolsluice::cli
