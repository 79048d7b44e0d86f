#include "core/clients/known_clients.h"

#include "core/json/json.h"

#include <QFile>

namespace toolsluice::clients {

namespace {

Json tableAt(const QString& resource) {
    QFile file(resource);
    return parseJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).value();
}

/// A single string is a list of one.
QStringList textsIn(const Json& value) {
    QStringList texts;
    for (const Json& item : value) {
        texts << item.get<QString>();
    }
    return texts;
}

const Json& partOf(const Json& object, const char* key) {
    static const Json nothing;
    const Json* member = findMember(object, key);
    return member != nullptr ? *member : nothing;
}

template <typename Read>
auto listIn(const Json& object, const char* key, Read read) {
    std::vector<std::invoke_result_t<Read, const Json&>> list;
    for (const Json& item : partOf(object, key)) {
        list.push_back(read(item));
    }
    return list;
}

/// `names` are in the order of the enum. The first is the default.
template <typename Enum>
Enum choiceIn(const Json& object, const char* key, const QStringList& names) {
    const qsizetype index = names.indexOf(stringMember(object, key).value_or(names.first()));
    if (index < 0) {
        qFatal("The table of clients has an unknown %s.", key);
    }
    return static_cast<Enum>(index);
}

bool isSetIn(const Json& object, const char* key) {
    return boolMember(object, key).value_or(false);
}

Location readLocation(const Json& row) {
    return {.path = textsIn(row.is_object() ? row.at("path") : row),
            .origin = choiceIn<Origin>(row, "origin", {"user", "plugin", "administrator"}),
            .owner = stringMember(row, "of").value_or(QString()),
            .isListedOnlyWithServers = isSetIn(row, "if_it_has_servers")};
}

Preference readPreference(const Json& row) {
    return {listIn(row, "files", textsIn), textsIn(partOf(row, "key"))};
}

Plugins readPlugins(const Json& row) {
    return {.folders = listIn(row, "folders", textsIn),
            .listed = readPreference(partOf(row, "listed")),
            .files = textsIn(partOf(row, "files")),
            .linkFile = stringMember(row, "link").value_or(QString()),
            .isOn = readPreference(partOf(row, "switch")),
            .areStrongest = isSetIn(row, "strongest"),
            .areMerged = isSetIn(row, "merged"),
            .areHiddenByTwin = isSetIn(row, "hidden_by_twin")};
}

ServerList readServerList(const Json& row) {
    return {readPreference(row), choiceIn<ServerList::Kind>(row, "kind", {"allow", "deny", "other"})};
}

Guard readGuard(const Json& row) {
    const bool isOfCommand = row.contains("command");
    return {isOfCommand, QRegularExpression(row.at(isOfCommand ? "command" : "remote").get<QString>()),
            row.at("why").get<QString>()};
}

LocalForm readLocalForm(const Json& row) {
    const LocalForm usual;
    return {.commandKey = stringMember(row, "command").value_or(usual.commandKey),
            .isList = isSetIn(row, "list"),
            .environmentKey = stringMember(row, "env").value_or(usual.environmentKey),
            .type = stringMember(row, "type").value_or(usual.type),
            .needsType = isSetIn(row, "needs_type"),
            .passedVariablesKey = stringMember(row, "passed_variables").value_or(QString())};
}

RemoteForm readRemoteForm(const Json& row) {
    const RemoteForm usual;
    return {.urlKey = stringMember(row, "url").value_or(usual.urlKey),
            .typeKey = stringMember(row, "type_key").value_or(usual.typeKey),
            .type = stringMember(row, "type").value_or(QString()),
            .headersPath = row.contains("headers") ? textsIn(row.at("headers")) : usual.headersPath,
            .bearerKey = stringMember(row, "bearer").value_or(usual.bearerKey),
            .bareUrlIsSse = isSetIn(row, "bare_url_is_sse")};
}

HookSwitch readHookSwitch(const Json& row) {
    return {row.at("file").get<QString>(), textsIn(row.at("key")), row.at("is").get<QString>()};
}

McpNaming readMcpNaming(const Json& row) {
    const auto textAt = [&](const char* key) { return stringMember(row, key).value_or(QString()); };
    return {.lead = textAt("lead"),
            .separator = textAt("separator"),
            .kept = stringMember(row, "kept").value_or("_-"),
            .filler = stringMember(row, "filler").value_or("_").front(),
            .longest = row.contains("longest") ? row.at("longest").get<qsizetype>() : 0,
            .resourceReader = textAt("resource_reader"),
            .serverArgument = stringMember(row, "server_argument").value_or("server"),
            .configVariable = textAt("config_variable")};
}

HookForm readHookForm(const Json& row) {
    return {.dialect =
                choiceIn<HookDialect>(row, "dialect", {"claude", "gemini", "copilot", "opencode", "cursor"}),
            .file = row.at("file").get<QString>(),
            .projectVariable = stringMember(row, "project").value_or(QString()),
            .startsInProject = isSetIn(row, "starts_in_project"),
            .switchesInHome = textsIn(partOf(row, "switches_in_home")),
            .switchesInProject = textsIn(partOf(row, "switches_in_project")),
            .deniesByStatus = isSetIn(row, "denies_by_status"),
            .members = SharedJson(partOf(row, "members")),
            .offSwitches = listIn(row, "off", readHookSwitch),
            .offCommands = textsIn(partOf(row, "off_commands")),
            .trustFile = stringMember(row, "trust").value_or(QString()),
            .note = stringMember(row, "note").value_or(QString()),
            .mcp = readMcpNaming(partOf(row, "mcp"))};
}

Client readClient(const Json& row) {
    const QString name = row.at("name").get<QString>();
    return {.id = row.at("id").get<QString>(),
            .name = name,
            .clientInfo = stringMember(row, "client_info").value_or(QString()),
            .home = textsIn(partOf(row, "home")),
            .locations = listIn(row, "files", readLocation),
            .projects = readPreference(partOf(row, "projects")),
            .plugins = readPlugins(partOf(row, "plugins")),
            .lists = listIn(row, "lists", readServerList),
            .layers = choiceIn<Layers>(row, "layers", {"replace", "merge", "join", "separate"}),
            .tables = row.contains("tables") ? listIn(row, "tables", textsIn) : Client().tables,
            .syntax = choiceIn<Syntax>(row, "syntax", {"json", "toml", "yaml"}),
            .listsByName = isSetIn(row, "listed_by_name"),
            .needsNameAndSwitch = isSetIn(row, "needs_name_and_switch"),
            .variables =
                choiceIn<Variables>(row, "variables", {"none", "braces", "shell", "editor", "curly"}),
            .expandsTildeInArguments = isSetIn(row, "tilde"),
            .guards = listIn(row, "guards", readGuard),
            .local = readLocalForm(partOf(row, "local")),
            .remote = readRemoteForm(partOf(row, "remote")),
            .afterEdit = stringMember(row, "after_edit").value_or(QString("Restart %1.").arg(name)),
            .blindSpot = stringMember(row, "blind_spot").value_or(QString()),
            .hook = row.contains("hook") ? std::optional(readHookForm(row.at("hook"))) : std::nullopt};
}

void moveFolders(Json& value, const Json& moves) {
    if (value.is_structured()) {
        std::for_each(value.begin(), value.end(), [&](Json& inner) { moveFolders(inner, moves); });
    }
    for (const auto& move : moves.items()) {
        if (value.is_string() && value.get_ref<const std::string&>().starts_with(move.key())) {
            value = move.value().get<std::string>() + value.get<std::string>().substr(move.key().size());
        }
    }
}

/// A row is written for Linux, and says what differs on the other two.
Client readClientOn(Json row, System system) {
    const Json changes =
        system == System::Linux ? Json() : partOf(row, system == System::Windows ? "windows" : "macos");
    if (changes.is_object()) {
        moveFolders(row, partOf(changes, "moves"));
        row.merge_patch(changes);
    }
    Client client = readClient(row);
    if (client.hook) {
        client.hook->isForPowerShell = system == System::Windows;
    }
    return client;
}

bool readsFilesOf(const Client& reader, const Client& owner) {
    return std::ranges::count(reader.locations, owner.id, &Location::owner) > 0;
}

} // namespace

std::vector<Client> readClients(System system) {
    std::vector<Client> clients;
    for (Json& row : tableAt(":/clients/clients.json")) {
        clients.push_back(readClientOn(std::move(row), system));
    }
    return clients;
}

const std::vector<Client>& knownClients() {
    static const std::vector<Client> table = readClients(platform::thisSystem);
    return table;
}

const Client& otherClient() {
    static const Client other{.id = "other",
                              .name = "Other client",
                              .tables = {{"mcpServers"},
                                         {"servers"},
                                         {"mcp_servers"},
                                         {"context_servers"},
                                         {"amp.mcpServers"},
                                         {"mcp", "servers"},
                                         {"mcp"},
                                         {"extensions"}},
                              .variables = Variables::Editor,
                              .remote = {.type = "http"},
                              .afterEdit = "Restart the client that reads this file."};
    return other;
}

Result<const Client*> findClient(const QString& name) {
    const auto folded = [](const QString& text) {
        return text.toLower().removeIf([](QChar each) { return each < 'a' || each > 'z'; });
    };
    QStringList ids;
    for (const Client& client : knownClients()) {
        const QStringList names{folded(client.id), folded(client.name)};
        if (names.contains(folded(name)) || names.contains(folded(name) + "cli")) {
            return &client;
        }
        ids << client.id;
    }
    if (folded(name) == otherClient().id) {
        return &otherClient();
    }
    return failure(QString("There is no client '%1'. Choose one of: %2.").arg(name, ids.join(", ")));
}

Result<const Client*> findClientWithHook(const QString& name) {
    Result<const Client*> client = findClient(name);
    if (client && (*client)->hook) {
        return client;
    }
    return failure(QString("Toolsluice has no hook for '%1'. Choose one of: %2.")
                       .arg(name, idsOfClientsWithHook().join(", ")));
}

QStringList idsOfClientsWithHook() {
    QStringList ids;
    for (const Client& client : knownClients()) {
        if (client.hook) {
            ids << client.id;
        }
    }
    return ids;
}

const Client* clientSharingEntry(const QString& grant, const QString& clientInfo) {
    const std::vector<Client>& all = knownClients();
    const auto named = std::ranges::find(all, grant, &Client::name);
    const auto actual = std::ranges::find_if(all, [&](const Client& client) {
        return !client.clientInfo.isEmpty() && clientInfo.startsWith(client.clientInfo);
    });
    const bool shareFiles = named != all.end() && actual != all.end() &&
                            (readsFilesOf(*actual, *named) || readsFilesOf(*named, *actual));
    return shareFiles ? &*actual : nullptr;
}

const KnownKeys& knownKeys() {
    static const KnownKeys keys = [] {
        const Json table = tableAt(":/clients/keys.json");
        const auto setAt = [&](const char* key) {
            const QStringList list = textsIn(table.at(key));
            return QSet<QString>(list.begin(), list.end());
        };
        return KnownKeys{setAt("unchanged"), setAt("of_commands"), setAt("of_urls"), setAt("inside_client"),
                         setAt("elsewhere")};
    }();
    return keys;
}

} // namespace toolsluice::clients
