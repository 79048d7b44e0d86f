#include "core/clients/entry.h"

#include "core/clients/obstacles.h"
#include "core/mcp/remote/url_source.h"

namespace toolsluice::clients {

namespace {

using Transport = mcp::UrlSource::Transport;

QString stringAt(const Node& object, const QString& key) {
    const Node* node = object.member(key);
    return node != nullptr && node->kind == Node::Kind::String ? node->text : QString();
}

bool isLiteral(const Node& object, const QString& key, const QString& literal) {
    const Node* node = object.member(key);
    return node != nullptr && node->kind == Node::Kind::Literal && node->text == literal;
}

QString firstKeyIn(const Node& object, const QStringList& choices) {
    const auto found =
        std::ranges::find_if(choices, [&](const QString& key) { return object.member(key) != nullptr; });
    return found != choices.end() ? *found : QString();
}

QStringList itemsAt(const Node& object, const QString& key) {
    QStringList texts;
    if (const Node* list = object.member(key); list != nullptr && list->kind == Node::Kind::Array) {
        std::ranges::transform(list->children, std::back_inserter(texts), &Node::text);
    }
    return texts;
}

QMap<QString, QString> textsByKey(const Node* map) {
    QMap<QString, QString> texts;
    if (map != nullptr && map->hasMembers()) {
        for (const Node& child : map->children) {
            if (!child.isNull()) {
                texts[child.key] = child.text;
            }
        }
    }
    return texts;
}

/// What follows our own arguments in a wrapped entry.
std::optional<mcp::ServerSource> wrappedSource(const mcp::CommandSource& command, QStringList rest) {
    if (rest.size() >= 2 && rest.first() == "--") {
        return mcp::CommandSource{rest[1], rest.mid(2), command.environment, command.folder};
    }
    const bool isOldSse = rest.removeAll("--sse") > 0;
    if (rest.size() < 2 || rest.first() != "--url") {
        return std::nullopt;
    }
    mcp::UrlSource remote{.url = urlOrPlaceholder(rest[1]),
                          .transport = isOldSse ? Transport::OldSse : Transport::Streamable};
    for (qsizetype at = 2; at + 1 < rest.size(); ++at) {
        const QString header = rest[at + 1].section('=', 0, 0);
        const QString variable = rest[at + 1].section('=', 1);
        if (rest[at] == u"--bearer-env") {
            remote.headersFromEnvironment["Authorization"] = "Bearer " + rest[at + 1];
        } else if (rest[at] == u"--header") {
            remote.headers[rest[at + 1].section(':', 0, 0).trimmed()] =
                rest[at + 1].section(':', 1).trimmed();
        } else if (!rest[at].endsWith(u"-header-env")) {
            continue;
        } else if (command.environment.contains(variable)) {
            remote.headers[header] = command.environment[variable];
        } else {
            remote.headersFromEnvironment[header] = variable;
            if (rest[at] == u"--optional-header-env") {
                remote.optionalHeaders << header;
            }
        }
    }
    return remote;
}

void readWrapping(const mcp::CommandSource& command, Entry& entry) {
    const QStringList& words = command.arguments;
    const QStringList ours = words.mid(0, words.indexOf("--"));
    const auto valueOf = [&ours](const QString& option) {
        return ours.contains(option) ? ours.value(ours.indexOf(option) + 1) : QString();
    };
    Wrapping wrapping{command.program, valueOf("--server"), valueOf("--grant"), {}};
    if (ours.contains("--home")) {
        wrapping.homeArguments = QStringList{"--home", valueOf("--home")};
    }
    const qsizetype count = wrapping.arguments().size();
    const bool isOurForm = words.mid(0, count) == wrapping.arguments();
    entry.source = wrappedSource(command, words.mid(isOurForm ? count : ours.size()));
    entry.isRestorable = isOurForm && entry.source;
    entry.wrapping = wrapping;
    entry.gatewayArguments = ours;
    entry.writtenUrl = valueOf("--url");
}

bool startsGateway(const mcp::CommandSource& command) {
    const QString name = command.program.section('/', -1).section('\\', -1).toLower();
    return (name == u"toolsluice" || name == u"toolsluice.exe") && command.arguments.value(0) == "run";
}

/// Returns false if the entry names no command.
bool readCommand(const Node& holder, Entry& entry) {
    const bool isNested = entry.holder != entry.path && entry.holder.last() == u"command";
    const QString key = isNested ? "path" : firstKeyIn(holder, keys::command);
    const QStringList list = itemsAt(holder, key);
    const QStringList words =
        (list.isEmpty() ? QStringList{stringAt(holder, key)} : list) + itemsAt(holder, "args");
    if (key.isEmpty() || words.first().isEmpty()) {
        return false;
    }
    entry.mainKey = key;
    entry.argumentsKey = list.isEmpty() ? "args" : key;
    const Node* arguments = holder.member(entry.argumentsKey);
    entry.hasArguments = arguments != nullptr && arguments->kind == Node::Kind::Array;
    entry.addedVariables =
        QStringList{stringAt(holder, "envFile")} + itemsAt(holder, "env_keys") + itemsAt(holder, "env_vars");
    entry.addedVariables.removeAll(QString());
    const mcp::CommandSource command{words.first(), words.mid(1),
                                     textsByKey(holder.member(entry.environmentKey)),
                                     stringAt(holder, firstKeyIn(holder, {"cwd", "working_directory"}))};
    entry.source = command;
    if (startsGateway(command)) {
        readWrapping(command, entry);
    }
    return true;
}

void readRemote(const Node& holder, const Client& client, Entry& entry) {
    entry.mainKey = firstKeyIn(holder, keys::url);
    if (entry.mainKey.isEmpty() || holder.member(entry.mainKey)->kind != Node::Kind::String) {
        return;
    }
    entry.writtenUrl = stringAt(holder, entry.mainKey);
    const bool isOldSse = entry.type.isEmpty()
                              ? client.remote.bareUrlIsSse && entry.mainKey == u"url"
                              : entry.type.toLower() == u"sse" && entry.mainKey != u"httpUrl";
    mcp::UrlSource remote{.url = urlOrPlaceholder(entry.writtenUrl),
                          .headersFromEnvironment = textsByKey(holder.member(keys::headersFromEnvironment)),
                          .transport = isOldSse ? Transport::OldSse : Transport::Streamable};
    remote.optionalHeaders = {remote.headersFromEnvironment.keyBegin(),
                              remote.headersFromEnvironment.keyEnd()};
    for (const KeyPath& path : keys::headers) {
        if (holder.find(path) != nullptr) {
            remote.headers.insert(textsByKey(holder.find(path)));
            entry.headersPath = path;
        }
    }
    if (const QString variable = stringAt(holder, firstKeyIn(holder, keys::bearer)); !variable.isEmpty()) {
        remote.headersFromEnvironment["Authorization"] = "Bearer " + variable;
        remote.optionalHeaders.remove("Authorization");
    }
    entry.source = remote;
}

struct EntryCollector {
    const std::vector<KeyPath>& tables;
    std::vector<EntryPlace> places;

    /// `node` is at `path`, and `rest` leads from it to a table.
    void collect(const Node& node, const KeyPath& path, const KeyPath& rest, const QString& projectFolder) {
        // Of two members with one key, the later counts.
        QHash<QString, const Node*> latest;
        for (const Node& child : node.children) {
            latest[child.key] = &child;
        }
        for (const Node& child : node.children) {
            if (latest[child.key] != &child) {
                continue;
            }
            if (rest.isEmpty()) {
                add(child, path, projectFolder);
            } else if (rest.first() == u"*" || rest.first() == child.key) {
                collect(child, path + KeyPath{child.key}, rest.mid(1),
                        rest.first() == u"*" ? child.key : projectFolder);
            }
        }
    }

    void add(const Node& node, const KeyPath& table, const QString& projectFolder) {
        const KeyPath path = table + KeyPath{node.key};
        if (node.hasMembers() && std::ranges::count(tables, path) == 0) {
            places.push_back({path, projectFolder});
        }
    }
};

} // namespace

Entry readEntry(const Document& document, const KeyPath& path, const Client& client) {
    Entry entry{.name = path.last(), .path = path, .holder = path};
    const Node* node = document.find(path);
    if (node == nullptr) {
        entry.obstacle = "It is no longer in the file.";
        return entry;
    }
    // Cline's CLI and older versions of Zed put the command one level down.
    for (const char* key : {"transport", "command"}) {
        if (const Node* inner = node->member(key); inner != nullptr && inner->hasMembers()) {
            entry.holder = path + KeyPath{key};
        }
    }
    entry.isDisabled = isLiteral(*node, "disabled", "true") || isLiteral(*node, "enabled", "false") ||
                       isLiteral(*node, "active", "false");
    entry.usesEnvironmentFile = node->member("envFile") != nullptr || !itemsAt(*node, "env_keys").isEmpty();
    const Node& holder = *document.find(entry.holder);
    entry.environmentKey = firstKeyIn(holder, keys::environment);
    for (const QString& key : keys::type) {
        entry.type = entry.type.isEmpty() ? stringAt(holder, key) : entry.type;
    }
    if (!readCommand(holder, entry)) {
        readRemote(holder, client, entry);
    }
    entry.isFragment = !entry.source && !document.hasReferences(*node) && holdsOnlySettings(*node);
    entry.obstacle = obstacleIn(document, entry, client);
    return entry;
}

QString titleOf(const Entry& entry) {
    return entry.projectFolder.isEmpty() ? entry.name
                                         : QString("%1 (for %2)").arg(entry.name, entry.projectFolder);
}

std::vector<EntryPlace> locateEntries(const Document& document, const std::vector<KeyPath>& tables) {
    EntryCollector collector{tables};
    for (const KeyPath& table : tables) {
        collector.collect(document.root(), {}, table, {});
    }
    return std::move(collector.places);
}

std::vector<Entry> readEntries(const Document& document, const Client& client,
                               const std::vector<KeyPath>& tables) {
    std::vector<Entry> entries;
    for (const auto& [path, projectFolder] : locateEntries(document, tables)) {
        Entry entry = readEntry(document, path, client);
        entry.projectFolder = projectFolder;
        const Node& node = *document.find(path);
        // These tables hold other things beside servers.
        const QString table = path.value(path.size() - 2);
        const bool isShared = path.size() == 1 || table == u"mcp" || table == u"extensions";
        if (!isShared || entry.source || document.hasReferences(node) ||
            !firstKeyIn(node, {"args", "headers", "oauth", "url", "command"}).isEmpty()) {
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

std::vector<Entry> readEntries(const Document& document, const Client& client) {
    return readEntries(document, client, client.tables);
}

bool hasOneReading(const Document& document, const Entry& entry) {
    const Node& node = *document.find(entry.path);
    const auto countOf = [&](const QStringList& choices) {
        return std::ranges::count_if(choices,
                                     [&](const QString& key) { return node.member(key) != nullptr; });
    };
    return entry.holder == entry.path && countOf(keys::command + keys::url) <= 1 &&
           countOf(keys::environment) <= 1;
}

QUrl urlOrPlaceholder(QString written) {
    if (const Result<QUrl> url = mcp::readServerUrl(written)) {
        return *url;
    }
    // Braces would be shown percent-encoded.
    return {"unresolved:" + written.replace('{', '(').replace('}', ')')};
}

} // namespace toolsluice::clients
