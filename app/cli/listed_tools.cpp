#include "app/cli/listed_tools.h"

#include "app/cli/output.h"
#include "app/cli/source.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/json/jsonc.h"
#include "core/mcp/client/discovery.h"
#include "core/policy/presets/recommend.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/servers.h"
#include "core/store/tools/tool_changes.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::cli {

namespace {

constexpr qint64 maxToolsFileBytes = qint64{64} * 1024 * 1024;

Result<Json> parseSavedJson(QStringView text) {
    return parseJson(text.toUtf8(), {.duplicateKeys = DuplicateKeys::KeepLast});
}

const Json& resultIn(const Json& page) {
    const Json* result = findMember(page, "result");
    return result != nullptr ? *result : page;
}

/// The responses that hold a list. None if a message is cut short, since it may have been one of them.
std::vector<Json> pagesInCapture(const QString& text) {
    std::vector<Json> pages;
    for (QStringView line : QStringView(text).split('\n')) {
        line = (line.startsWith(u"data:") ? line.sliced(5) : line).trimmed();
        if (!line.startsWith('{')) {
            continue;
        }
        Result<Json> message = parseSavedJson(line);
        if (!message) {
            return {};
        }
        if (findMember(*message, "result") != nullptr && findMember(resultIn(*message), "tools") != nullptr) {
            pages.push_back(std::move(*message));
        }
    }
    return pages;
}

/// Never empty.
Result<std::vector<Json>> pagesIn(const QString& text) {
    Result<Json> document = parseSavedJson(text);
    if (!document) {
        if (std::vector<Json> pages = pagesInCapture(text); !pages.empty()) {
            return pages;
        }
        if (const jsonc::ScannedText scanned = jsonc::scanText(text); !scanned.syntaxError) {
            document = parseSavedJson(scanned.json);
        }
    }
    return document.map([](const Json& page) { return std::vector<Json>(1, page); });
}

Result<std::vector<Tool>> toolsOnPages(const std::vector<Json>& pages, const QString& path) {
    std::vector<Tool> tools;
    for (const Json& page : pages) {
        const Result<std::vector<Tool>> listed = readToolList(page);
        if (!listed) {
            return failure(listed.error());
        }
        tools.insert(tools.end(), listed->begin(), listed->end());
    }
    if (!stringMember(resultIn(pages.back()), "nextCursor").value_or("").isEmpty()) {
        printDiagnostic(path + R"( ends with a "nextCursor", so the server has more tools than these.)");
    }
    return tools;
}

/// Reads a saved tool list: a `tools/list` result, its response or its bare array, also with comments or a
/// code fence; or a capture of a server's messages, as JSON Lines or as server-sent events.
/// Says on stderr if the last page is missing.
Result<std::vector<Tool>> readToolsFile(const QString& path) {
    return readFile(path, maxToolsFileBytes).and_then([&](const QByteArray& bytes) {
        return decodeTextFile(bytes)
            .and_then(pagesIn)
            .and_then([&](const std::vector<Json>& pages) { return toolsOnPages(pages, path); })
            .map_error([&](const Error& error) {
                return Error{QString("Cannot read the tools in %1: %2.").arg(path, error.message)};
            });
    });
}

Result<std::vector<Tool>> toolsOf(const Invocation& invocation,
                                  const std::vector<policy::Layer>& addedLayers) {
    if (const auto path = invocation.value("tools")) {
        return readToolsFile(*path);
    }
    return sourceOf(invocation)
        .and_then([&](const mcp::ServerSource& source) {
            return discoverHere(source, homeOf(invocation), invocation.value("server"), addedLayers);
        })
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

/// Those that Toolsluice knows, and those that the hook has met.
Result<ListedTools> listBuiltInTools(const store::Home& home, const QString& name) {
    store::Database database(home);
    return store::readConfig(home)
        .and_then([&](const store::Config& config) { return store::serverNamed(config, name); })
        .and_then([&](const store::Server& server) {
            return store::loadToolSnapshot(database, name)
                .map([&](const std::optional<store::ToolSnapshot>& snapshot) {
                    return ListedTools{snapshot.value_or(store::ToolSnapshot()).tools, server.badgeOverrides};
                });
        });
}

} // namespace

Result<ListedTools> listTools(const Invocation& invocation, const std::vector<policy::Layer>& addedLayers) {
    if (const Result<> checked = checkOneSource(invocation, ToolsFile::Accepted); !checked) {
        return failure(checked.error());
    }
    const auto name = invocation.value("server");
    const store::Home home = homeOf(invocation);
    const bool replacesSource = invocation.has("url") || !invocation.serverCommand.isEmpty();
    if (name && !replacesSource && store::clientOfBuiltInServer(home, *name)) {
        return listBuiltInTools(home, *name);
    }
    auto tools = toolsOf(invocation, addedLayers);
    if (!tools) {
        return failure(tools.error());
    }
    if (!name) {
        return ListedTools{std::move(*tools)};
    }
    rememberListed(home, *name, *tools);
    return addedServer(home, *name).map([&](const store::Server& server) {
        return ListedTools{std::move(*tools), server.badgeOverrides};
    });
}

Result<policy::KnownServer> knownServerOf(const Invocation& invocation, const policy::Layers& checked) {
    if (!namesSource(invocation)) {
        return policy::KnownServer();
    }
    return listTools(invocation, checked.all()).map([&](const ListedTools& listed) {
        const auto isUrl = [](const mcp::ServerSource& source) {
            return std::holds_alternative<mcp::UrlSource>(source);
        };
        policy::KnownServer server{.isRemote = !invocation.has("tools") &&
                                               sourceOf(invocation).map(isUrl).value_or(false)};
        const std::vector<policy::BadgedTool> badged = policy::badgeTools(listed.tools, listed.overrides);
        for (std::size_t at = 0; at < badged.size(); ++at) {
            server.tools.push_back({badged[at].name, listed.tools[at].inputSchema,
                                    risk::severityOf(badged[at].category) == risk::Severity::Critical,
                                    badged[at].roles, badged[at].category == risk::Category::Read});
        }
        return server;
    });
}

} // namespace toolsluice::cli
