#pragma once

#include "core/clients/document.h"
#include "core/clients/known_clients.h"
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
    /// The server itself, also if it is wrapped, with the client's variables as written. Empty if the entry
    /// names none, as when it only refers to a server that was added to Toolsluice.
    std::optional<mcp::ServerSource> source;
    /// A remote server's URL as written, which is not valid while it holds a variable.
    QString writtenUrl;
    /// The variable that holds a remote server's bearer token.
    QString bearerVariable;
    /// Set if it goes through the gateway. In an entry written by hand, the server and grant may be empty.
    std::optional<Wrapping> wrapping;
    /// Whether it is wrapped in the form that can be undone.
    bool isRestorable = false;
    /// Why it cannot be wrapped.
    QString obstacle;
    bool isDisabled = false;
    /// The client adds variables from a file.
    bool usesEnvironmentFile = false;
    /// Set if the file keeps the entry under a project's folder.
    QString projectFolder;

    bool operator==(const Entry&) const = default;
};

/// In the order written.
std::vector<Entry> readEntries(const Document& document, const Client& client);
Entry readEntry(const Document& document, const KeyPath& path);

/// While a variable stands for its scheme, host or port, an entry's URL is no address. It then gets a
/// placeholder such as "unresolved:https://$(HOST)/mcp", which can be shown, stored and told from others, but
/// not reached.
QUrl urlOrPlaceholder(QString written);

} // namespace toolsluice::clients
