#pragma once

#include "core/clients/text/outline.h"
#include "core/json/json_fwd.h"
#include "core/platform/this_system.h"

#include <QRegularExpression>
#include <QSet>

namespace toolsluice::clients {

// The table of clients, which is resources/clients/clients.json. The README beside it has its format.

/// A path, or several of which the first counts whose variable is set.
using PathPattern = QStringList;

/// Who writes a file. Only the user's are changed.
enum class Origin { User, Plugin, Administrator };

struct Location {
    PathPattern path;
    Origin origin = Origin::User;
    /// The id of the client whose file this is, if this one only reads it too.
    QString owner;
    /// The file is mostly about other things.
    bool isListedOnlyWithServers = false;
};

/// A value in one of a client's files.
struct Preference {
    std::vector<PathPattern> files;
    KeyPath key;
};

struct Plugins {
    std::vector<PathPattern> folders;
    /// Its values are further folders.
    Preference listed;
    /// Within a plugin's folder.
    QStringList files;
    /// A file there whose "source" is the plugin's real folder, if its "type" is "link".
    QString linkFile;
    /// False for a plugin that is switched off.
    Preference isOn;
    /// Their servers win over the user's.
    bool areStrongest = false;
    /// The user's entry of the same name is merged into theirs.
    bool areMerged = false;
    /// One is not loaded while the user has an entry with the same command or URL.
    bool areHiddenByTwin = false;
};

/// A setting that admits or refuses servers by their command or URL.
struct ServerList {
    /// The items of the first two have a serverName, a serverCommand or a serverUrl. `Other` is not read.
    enum class Kind { Allow, Deny, Other };

    Preference where;
    Kind kind = Kind::Other;
};

/// What becomes of entries that have one name in several files.
enum class Layers {
    /// The strongest is used.
    Replace,
    /// The strongest value of each key is used.
    Merge,
    /// The same, but lists are joined.
    Join,
    /// All are used, or the files belong to different installations.
    Separate,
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
    /// {env:NAME} and {file:PATH}
    Curly,
};

/// Text that the client would treat differently once wrapping has moved it.
struct Guard {
    /// It is looked for in the command, else in the URL and the headers.
    bool isOfCommand = false;
    QRegularExpression pattern;
    QString why;
};

/// How a client writes the entry of a command.
struct LocalForm {
    QString commandKey = "command";
    /// The command and its arguments are one list.
    bool isList = false;
    QString environmentKey = "env";
    QString type = "stdio";
    bool needsType = false;
    /// Set if the client gives a child only the variables that this key lists.
    QString passedVariablesKey;
};

/// How a client writes the entry of a remote server.
struct RemoteForm {
    /// Empty if the client reads only stdio entries.
    QString urlKey = "url";
    QString typeKey = "type";
    QString type;
    KeyPath headersPath = {"headers"};
    QString bearerKey = "bearer_token_env_var";
    /// A "url" with no type means HTTP+SSE.
    bool bareUrlIsSse = false;
};

/// The shape of a hook's settings, input and answer.
enum class HookDialect { Claude, Gemini, Copilot, Opencode, Cursor };

/// A setting with which the client skips our hook.
struct HookSwitch {
    /// Below the client's `home`, unless it starts with a slash.
    QString file;
    KeyPath key;
    QString value;
};

/// How a client names the tools of MCP servers to its hook: `lead`, the server, `separator`, the tool.
struct McpNaming {
    QString lead;
    /// Empty if the name does not hold the server's. With no `lead` either, the input names the server.
    QString separator;
    /// What stays beside ASCII letters and digits, and what takes the place of anything else.
    QString kept;
    QChar filler;
    /// Where it cuts a name off. 0 if it does not.
    qsizetype longest = 0;
    /// Its own tool that reads a resource, which may be empty, and the argument that names the server.
    QString resourceReader;
    QString serverArgument;
    /// A variable whose text may set servers over those of the files. May be empty.
    QString configVariable;
};

/// Whether a path of a hook's form starts at the root or a variable, and not at the client's `home`.
inline bool isOutsideHome(const QString& path) {
    return path.startsWith('/') || path.startsWith('$');
}

/// How a client runs a program before each tool call.
struct HookForm {
    HookDialect dialect = HookDialect::Claude;
    /// The file that holds the hook, below the client's `home`.
    QString file;
    /// The variable in which the client names its project to a hook. May be empty.
    QString projectVariable;
    /// The input's `cwd` is the call's own choice, so the project is the folder in which the hook starts.
    bool startsInProject = false;
    /// What else can switch the hook off: files and folders below `home`, and below any project.
    QStringList switchesInHome;
    QStringList switchesInProject;
    /// Its line is for PowerShell, and not for a POSIX shell.
    bool isForPowerShell = false;
    /// What the shell prints first would spoil a denial on stdout, so the exit status denies.
    bool deniesByStatus = false;
    /// The members of the hook's entry beside its command: the time-out, and what makes it fail closed.
    SharedJson members;
    std::vector<HookSwitch> offSwitches;
    /// Its own commands that switch the hook off or start an agent without it, as entries of a deny list.
    QStringList offCommands;
    /// The file below `home` in which the client notes the hooks that the user trusts. Empty if all run.
    QString trustFile;
    /// What to tell the user for as long as it is installed.
    QString note;
    McpNaming mcp;
};

struct Client {
    /// As typed in `toolsluice clients protect CLIENT`.
    QString id;
    /// Also the label of its grants.
    QString name;
    /// How the name starts that it sends in `clientInfo`. Set only if it shares files with other clients.
    QString clientInfo;
    PathPattern home;
    /// The strongest first.
    std::vector<Location> locations;
    /// Its keys are the folders that the client has worked in.
    Preference projects;
    Plugins plugins;
    std::vector<ServerList> lists;
    Layers layers = Layers::Replace;
    /// The key paths of the entries in a file; * is any key, and names a project's folder.
    std::vector<KeyPath> tables = {{"mcpServers"}};
    Syntax syntax = Syntax::Json;
    /// The entries are a list, and each has a "name".
    bool listsByName = false;
    /// An entry must repeat its name, and say that it is enabled.
    bool needsNameAndSwitch = false;
    Variables variables = Variables::None;
    bool expandsTildeInArguments = false;
    std::vector<Guard> guards;
    LocalForm local;
    RemoteForm remote;
    /// What to do for an edit to take effect.
    QString afterEdit;
    /// What the client can reach that no file lists.
    QString blindSpot;
    /// Set if its built-in tools can be judged.
    std::optional<HookForm> hook;
};

const std::vector<Client>& knownClients();
/// The table as it is on that system.
std::vector<Client> readClients(System system);

/// Stands for a file that the user chose and no known client keeps. It reads every known table.
const Client& otherClient();

/// By id or name, ignoring case and punctuation. The error lists the ids.
Result<const Client*> findClient(const QString& name);

/// The same among those whose built-in tools can be judged.
Result<const Client*> findClientWithHook(const QString& name);
QStringList idsOfClientsWithHook();

/// The client that calls itself `clientInfo`, if it shares config files with the one that `grant` is named
/// after. Else null.
const Client* clientSharingEntry(const QString& grant, const QString& clientInfo);

/// The keys of an entry beside those that say how its server is reached, from resources/clients/keys.json.
struct KnownKeys {
    /// They mean the same once the entry is wrapped.
    QSet<QString> unchanged;
    /// So do these, in the entry of a command.
    QSet<QString> ofCommands;
    /// They tune how a URL is reached, and are taken out.
    QSet<QString> ofUrls;
    /// The client does something for the connection that the gateway would not.
    QSet<QString> insideClient;
    /// The command runs where the gateway cannot.
    QSet<QString> elsewhere;
};

const KnownKeys& knownKeys();

} // namespace toolsluice::clients
