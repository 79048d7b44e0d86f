#pragma once

#include "core/clients/outline.h"

#include <QProcessEnvironment>

namespace toolsluice::clients {

/// Where a client may keep a config. `path` starts with ~, with {config} (the platform's config folder),
/// with {project}, or with $VARIABLE, and one of its folders may be *.
struct Location {
    QString path;
    /// The variables that move the file elsewhere when set.
    QStringList unless = {};
};

/// The variables that a client fills in.
enum class Variables {
    None,
    /// ${NAME} and ${NAME:-default}
    Braces,
    /// The same as above, and $NAME.
    Shell,
    /// ${env:NAME}, ${userHome}, ${workspaceFolder} and others.
    Editor,
};

/// How a client writes the entry of a remote server.
struct RemoteForm {
    /// Empty if the client reads only stdio entries.
    QString urlKey = "url";
    QString type = {};
    QString headersKey = "headers";
};

struct Client {
    /// As typed in `toolsluice clients protect CLIENT`.
    QString id;
    /// Also the label of its grants.
    QString name;
    std::vector<Location> locations;
    /// The key paths of the entries in a file; * is any key, and names a project's folder.
    std::vector<KeyPath> tables = {{"mcpServers"}};
    Variables variables = Variables::None;
    RemoteForm remote = {};
    Syntax syntax = Syntax::Json;
    /// What to do for an edit to take effect.
    QString afterEdit;
    /// What the client can reach that no file lists.
    QString blindSpot = {};
};

const std::vector<Client>& knownClients();

/// Stands for a file that the user chose and no known client keeps. It reads every known table.
const Client& otherClient();

/// By id or name, ignoring case and punctuation. The error lists the ids.
Result<const Client*> findClient(const QString& name);

} // namespace toolsluice::clients
