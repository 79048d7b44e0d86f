#include "app/cli/source.h"

#include "core/engine/confinement.h"
#include "core/mcp/remote/url_source.h"
#include "core/store/config/local_environment.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/credentials.h"

#include <QDir>

namespace toolsluice::cli {

namespace {

using HeaderSetter = Result<> (*)(mcp::UrlSource&, const QString&, const QString&);

/// Errors never repeat an entry, which may hold a credential.
Result<> setHeaders(mcp::UrlSource& source, const QStringList& entries, QChar separator, HeaderSetter set,
                    const QString& usage) {
    for (const QString& entry : entries) {
        const Result<> wasSet =
            entry.contains(separator)
                ? set(source, entry.section(separator, 0, 0).trimmed(), entry.section(separator, 1).trimmed())
                : failure("A header needs a name and a value.");
        if (!wasSet) {
            return failure(QString("%1 Write it on one line, as %2.").arg(wasSet.error().message, usage));
        }
    }
    return {};
}

Result<mcp::ServerSource> urlSourceOf(const Invocation& invocation) {
    const auto url = mcp::readServerUrl(*invocation.value("url"));
    if (!url) {
        return failure("--url needs a whole http:// or https:// address.");
    }
    using enum mcp::UrlSource::Transport;
    mcp::UrlSource source{.url = *url, .transport = invocation.has("sse") ? OldSse : Streamable};
    return setHeaders(source, invocation.options.value("header"), ':', mcp::setHeader,
                      "--header 'Name: value'")
        .and_then([&] {
            return setHeaders(source, invocation.options.value("header-env"), '=',
                              mcp::setHeaderFromEnvironment, "--header-env Name=VARIABLE");
        })
        .and_then([&] {
            return setHeaders(source, invocation.options.value("optional-header-env"), '=',
                              mcp::setOptionalHeader, "--optional-header-env Name=VARIABLE");
        })
        .and_then([&] {
            const auto variable = invocation.value("bearer-env");
            return variable ? mcp::setHeaderFromEnvironment(source, "Authorization",
                                                            "Bearer " + variable->trimmed())
                            : Result<>();
        })
        .map([&] { return mcp::ServerSource(source); });
}

/// What --url or a command says; empty if there is neither.
Result<std::optional<mcp::ServerSource>> sourceInArguments(const Invocation& invocation) {
    if (invocation.has("url")) {
        return urlSourceOf(invocation);
    }
    if (const QStringList& words = invocation.serverCommand; !words.isEmpty()) {
        return mcp::CommandSource{.program = words.first(), .arguments = words.mid(1)};
    }
    return std::nullopt;
}

} // namespace

QList<QCommandLineOption> sourceOptions(ToolsFile toolsFile) {
    QList<QCommandLineOption> options{
        {"server", "A server that was added before.", "NAME"},
        {"url", "A server that is reached over HTTP.", "URL"},
        {"header", "A header to send to --url. May be repeated.", "'K: V'"},
        {"header-env", "A header whose value is in an environment variable. May be repeated.", "K=VAR"},
        {"optional-header-env", "The same, left out while the variable is unset or empty.", "K=VAR"},
        {"bearer-env", "An environment variable that holds a bearer token for --url.", "VAR"},
        QCommandLineOption("sse", "Try the older HTTP+SSE transport first.")};
    if (toolsFile == ToolsFile::Accepted) {
        options.append({"tools", "A saved tools/list result.", "FILE"});
    }
    return options;
}

QString sourceHelp(ToolsFile toolsFile) {
    return QString("SOURCE is one of:\n"
                   "  -- COMMAND ARGS...\n"
                   "  --server NAME, which a command or --url may follow in place of the stored one\n"
                   "  --url URL [--sse] [--header 'K: V']... [--[optional-]header-env K=VAR]... "
                   "[--bearer-env VAR]") +
           (toolsFile == ToolsFile::Accepted ? "\n  --tools FILE" : "");
}

store::Home homeOf(const Invocation& invocation) {
    return store::Home::locate(invocation.value("home"));
}

Result<store::Server> addedServer(const store::Home& home, const QString& name) {
    return store::readConfig(home).and_then(
        [&](const store::Config& config) { return store::mcpServerNamed(config, name); });
}

QString howToRemoveHook(const QString& client) {
    return QString("Take the hook out on the Clients page, or with 'toolsluice clients restore %1', which "
                   "restores the client's servers too.")
        .arg(client);
}

bool namesSource(const Invocation& invocation) {
    const auto isGiven = [&](const QCommandLineOption& option) {
        return invocation.has(option.names().first());
    };
    return !invocation.serverCommand.isEmpty() ||
           std::ranges::any_of(sourceOptions(ToolsFile::Accepted), isGiven);
}

Result<> checkOneSource(const Invocation& invocation, ToolsFile toolsFile) {
    QStringList given;
    for (const char* option : {"url", "tools"}) {
        given += QStringList(invocation.options.value(option).size(), QString("--") + option);
    }
    if (!invocation.serverCommand.isEmpty()) {
        given << "a command";
    }
    // A URL or a command may stand beside --server, in place of the stored one.
    const qsizetype servers = invocation.options.value("server").size();
    if (servers > 1 || given.isEmpty() || invocation.has("tools")) {
        given = QStringList(servers, "--server") + given;
    }
    if (given.isEmpty()) {
        return failure(QString("SOURCE is missing. Give --server NAME, --url URL%1 or -- COMMAND ARGS...")
                           .arg(toolsFile == ToolsFile::Accepted ? ", --tools FILE" : ""));
    }
    if (given.size() > 1) {
        return failure(QString("Give one SOURCE, not %1.").arg(given.join(" and ")));
    }
    if (!invocation.has("url") &&
        (invocation.has("header") || invocation.has("header-env") || invocation.has("bearer-env"))) {
        return failure("--header, --header-env and --bearer-env go with --url.");
    }
    if (!invocation.has("url") && (invocation.has("optional-header-env") || invocation.has("sse"))) {
        return failure("--optional-header-env and --sse go with --url.");
    }
    if (!invocation.serverCommand.isEmpty() && invocation.serverCommand.first().isEmpty()) {
        return failure("The command after '--' is empty.");
    }
    return {};
}

Result<mcp::ServerSource> sourceOf(const Invocation& invocation) {
    if (const Result<> checked = checkOneSource(invocation, ToolsFile::Refused); !checked) {
        return failure(checked.error());
    }
    const auto given = sourceInArguments(invocation);
    if (!given) {
        return failure(given.error());
    }
    const store::Home home = homeOf(invocation);
    if (!invocation.has("server")) {
        return store::withCredentials(**given, home);
    }
    return addedServer(home, *invocation.value("server")).map([&](const store::Server& server) {
        return store::withCredentials(given->value_or(server.source), home);
    });
}

QString projectHere() {
    return store::localProjectIn(QDir::currentPath());
}

Result<mcp::DiscoveredServer> discoverHere(const mcp::ServerSource& source, const store::Home& home,
                                           const std::optional<QString>& name,
                                           const std::vector<policy::Layer>& addedLayers) {
    const engine::Start start{.server = name ? *name : store::unregisteredName(source),
                              .project = projectHere(),
                              .addedLayers = addedLayers};
    return mcp::discoverBlocking(engine::confined(source, home, start));
}

std::optional<QString> policyPathOf(const Invocation& invocation) {
    const std::optional<QString> path = invocation.value("policy");
    return path ? std::optional(store::absolutePath(*path)) : std::nullopt;
}

} // namespace toolsluice::cli
