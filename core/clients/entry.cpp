#include "core/clients/entry.h"

#include "core/mcp/remote/url_source.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

std::optional<QString> stringAt(const Node& object, const QString& key) {
    const Node* node = object.member(key);
    return node != nullptr && node->kind == Node::Kind::String ? std::optional(node->text) : std::nullopt;
}

bool isLiteral(const Node& object, const QString& key, const QString& literal) {
    const Node* node = object.member(key);
    return node != nullptr && node->kind == Node::Kind::Literal && node->text == literal;
}

QMap<QString, QString> textsByKey(const Node& object, const QString& key) {
    QMap<QString, QString> texts;
    if (const Node* map = object.member(key); map != nullptr && map->hasMembers()) {
        for (const Node& child : map->children) {
            if (!isLiteral(*map, child.key, "null")) {
                texts[child.key] = child.text;
            }
        }
    }
    return texts;
}

mcp::CommandSource readCommand(const Node& holder, const QString& program) {
    mcp::CommandSource command{program, {}, textsByKey(holder, "env"), stringAt(holder, "cwd").value_or("")};
    if (const Node* arguments = holder.member("args")) {
        for (const Node& argument : arguments->children) {
            command.arguments << argument.text;
        }
    }
    return command;
}

mcp::UrlSource readRemote(const Node& holder, const QString& url) {
    mcp::UrlSource remote{urlOrPlaceholder(url), textsByKey(holder, "headers"),
                          textsByKey(holder, "env_http_headers")};
    remote.headers.insert(textsByKey(holder, "http_headers"));
    return remote;
}

/// What follows our own arguments in a wrapped entry.
std::optional<mcp::ServerSource> wrappedSource(const mcp::CommandSource& command, const QStringList& rest) {
    if (rest.size() >= 2 && rest.first() == "--") {
        return mcp::CommandSource{rest[1], rest.mid(2), command.environment, command.folder};
    }
    if (rest.size() < 2 || rest.first() != "--url") {
        return std::nullopt;
    }
    mcp::UrlSource remote{urlOrPlaceholder(rest[1])};
    for (qsizetype at = 2; at + 1 < rest.size(); at += 2) {
        if (rest[at] != "--header-env") {
            continue;
        }
        const QString header = rest[at + 1].section('=', 0, 0);
        const QString variable = rest[at + 1].section('=', 1);
        if (command.environment.contains(variable)) {
            remote.headers[header] = command.environment[variable];
        } else {
            remote.headersFromEnvironment[header] = variable;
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
    entry.writtenUrl = valueOf("--url");
    entry.bearerVariable = valueOf("--bearer-env");
}

bool startsGateway(const mcp::CommandSource& command) {
    static const QRegularExpression program(R"((^|[/\\])toolsluice(\.exe)?$)");
    return program.match(command.program).hasMatch() && command.arguments.value(0) == "run";
}

/// Some clients split such a command themselves, which they could not do once it was wrapped.
bool isWholeCommandLine(const QString& program) {
    static const QRegularExpression nameThenWords(R"(\A[\w.-]+ +\S|\s--?\w)");
    return nameThenWords.match(program).hasMatch() && !QFileInfo(program).isFile();
}

QString remoteObstacle(const Node& holder, const QString& url) {
    static const QRegularExpression ownEndpoint(R"(^http://(127\.0\.0\.1|localhost):\d+/mcp/[\w.-]+$)");
    if (stringAt(holder, "type") == "ws" || url.startsWith("ws")) {
        return "WebSocket servers are not supported.";
    }
    if (!url.contains('$') && !mcp::readServerUrl(url)) {
        return "Its URL is not a whole http:// or https:// address.";
    }
    for (const char* key :
         {"headersHelper", "oauth", "auth", "oauth_resource", "scopes", "authProviderType"}) {
        if (holder.member(key) != nullptr) {
            return QString("Its \"%1\" setting works only inside the client.").arg(key);
        }
    }
    if (ownEndpoint.match(url).hasMatch() &&
        textsByKey(holder, "headers").value("Authorization").contains(" tsl_")) {
        return "It already goes through the Toolsluice endpoint.";
    }
    return {};
}

void readHolder(const Node& holder, Entry& entry) {
    const QString commandKey =
        entry.holder.last() == "command" && entry.holder != entry.path ? "path" : "command";
    if (const auto program = stringAt(holder, commandKey); program && !program->isEmpty()) {
        entry.mainKey = commandKey;
        const mcp::CommandSource command = readCommand(holder, *program);
        entry.source = command;
        if (const Node* arguments = holder.member("args");
            arguments != nullptr && arguments->kind != Node::Kind::Array) {
            entry.obstacle = "Its \"args\" is not a list.";
        } else if (isWholeCommandLine(*program)) {
            entry.obstacle = R"(Its "command" is a whole command line. Move the arguments to "args" first.)";
        } else if (startsGateway(command)) {
            readWrapping(command, entry);
        }
        return;
    }
    for (const char* key : {"httpUrl", "serverUrl", "url"}) {
        if (const auto url = stringAt(holder, key)) {
            entry.mainKey = key;
            entry.source = readRemote(holder, *url);
            entry.writtenUrl = *url;
            entry.bearerVariable = stringAt(holder, "bearer_token_env_var").value_or("");
            entry.obstacle = remoteObstacle(holder, *url);
            return;
        }
    }
    entry.obstacle = "It names no command or URL; an extension may supply it.";
}

void collectEntries(const Document& document, const KeyPath& found, const KeyPath& rest,
                    const QString& projectFolder, std::vector<Entry>& entries) {
    const Node* node = document.find(found);
    if (node == nullptr || !node->hasMembers()) {
        return;
    }
    if (!rest.isEmpty() && rest.first() != "*") {
        collectEntries(document, found + rest.first(1), rest.mid(1), projectFolder, entries);
        return;
    }
    for (const Node& child : node->children) {
        if (node->member(child.key) != &child || !child.hasMembers()) {
            continue;
        }
        if (rest.isEmpty()) {
            entries.push_back(readEntry(document, found + KeyPath{child.key}));
            entries.back().projectFolder = projectFolder;
        } else {
            collectEntries(document, found + KeyPath{child.key}, rest.mid(1), child.key, entries);
        }
    }
}

} // namespace

Entry readEntry(const Document& document, const KeyPath& path) {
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
    entry.isDisabled = isLiteral(*node, "disabled", "true") || isLiteral(*node, "enabled", "false");
    entry.usesEnvironmentFile = node->member("envFile") != nullptr;
    readHolder(*document.find(entry.holder), entry);
    return entry;
}

std::vector<Entry> readEntries(const Document& document, const Client& client) {
    std::vector<Entry> entries;
    for (const KeyPath& table : client.tables) {
        collectEntries(document, {}, table, {}, entries);
    }
    return entries;
}

QUrl urlOrPlaceholder(QString written) {
    if (const Result<QUrl> url = mcp::readServerUrl(written)) {
        return *url;
    }
    // Braces would be shown percent-encoded.
    return {"unresolved:" + written.replace('{', '(').replace('}', ')')};
}

} // namespace toolsluice::clients
