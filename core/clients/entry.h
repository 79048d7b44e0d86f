#pragma once

#include "core/clients/known_clients.h"
#include "core/clients/text/document.h"
#include "core/mcp/upstream/source.h"

#include <QUrl>

namespace toolsluice::clients {

/// How an entry starts the gateway: `program run --server SERVER --grant GRANT [--home DIR]`.
struct Wrapping {
    QString program;
    QString server;
    QString grant;
    QStringList homeArguments;

    QStringList arguments() const {
        return QStringList{"run", "--server", server, "--grant", grant} + homeArguments;
    }
    bool operator==(const Wrapping&) const = default;
};

/// One server in a client's config.
struct Entry {
    QString name;
    KeyPath path;
    /// The object with the command or URL: the entry itself, or one inside it.
    KeyPath holder;
    /// The holder's key for the command or the URL.
    QString mainKey;
    /// Its key for the list of arguments, which is `mainKey` if that list starts with the command.
    QString argumentsKey = "args";
    /// Its key for the variables. Empty if it has none.
    QString environmentKey;
    /// Where it has its headers. Empty if it has none.
    KeyPath headersPath;
    /// The transport that it names, as written.
    QString type;
    /// The server itself, also if it is wrapped, with the client's variables as written. Empty if the entry
    /// names none, as when it only refers to a server that was added to Toolsluice.
    std::optional<mcp::ServerSource> source;
    /// A remote server's URL as written, which is not valid while it holds a variable.
    QString writtenUrl;
    /// Set if it goes through the gateway. In an entry written by hand, the server and grant may be empty.
    std::optional<Wrapping> wrapping;
    /// The gateway's own arguments then: all before "--".
    QStringList gatewayArguments;
    /// Whether it is wrapped in the form that can be undone.
    bool isRestorable = false;
    /// Why it cannot be wrapped. For one that is wrapped, why calls go around the gateway all the same.
    QString obstacle;
    bool hasArguments = false;
    /// It only switches or tunes an entry that another file has.
    bool isFragment = false;
    bool isDisabled = false;
    /// The client adds variables from a file.
    bool usesEnvironmentFile = false;
    /// That file, and the names of the variables that the client passes on to a command.
    QStringList addedVariables;
    /// Set if the file keeps the entry under a project's folder.
    QString projectFolder;

    bool operator==(const Entry&) const = default;
};

/// The ways in which clients spell each part of an entry, the one that wins first.
namespace keys {
inline const QStringList command{"command", "cmd"};
inline const QStringList environment{"env", "environment", "envs"};
inline const QStringList url{"httpUrl", "serverUrl", "url", "uri"};
inline const QStringList type{"type", "transportType", "transport"};
inline const QStringList bearer{"bearer_token_env_var", "bearerTokenEnvVar"};
inline const QString headersFromEnvironment = "env_http_headers";
inline const QList<KeyPath> headers{{"headers"}, {"http_headers"}, {"requestOptions", "headers"}};
} // namespace keys

/// Its name, with its project if the file keeps it under one.
QString titleOf(const Entry& entry);

/// Where a file has an object in a table of servers.
struct EntryPlace {
    KeyPath path;
    /// See Entry::projectFolder.
    QString projectFolder;
};

/// In the order written. Some tables hold other things too, which readEntries() leaves out.
std::vector<EntryPlace> locateEntries(const Document& document, const std::vector<KeyPath>& tables);

/// In the order written.
std::vector<Entry> readEntries(const Document& document, const Client& client,
                               const std::vector<KeyPath>& tables);
std::vector<Entry> readEntries(const Document& document, const Client& client);
Entry readEntry(const Document& document, const KeyPath& path, const Client& client);

/// Whether the entry says in one way only how its server is reached, so that every client reads it as we do.
bool hasOneReading(const Document& document, const Entry& entry);

/// While a variable stands for its scheme, host or port, an entry's URL is no address. It then gets a
/// placeholder such as "unresolved:https://$(HOST)/mcp", which can be shown, stored and told from others, but
/// not reached.
QUrl urlOrPlaceholder(QString written);

} // namespace toolsluice::clients
