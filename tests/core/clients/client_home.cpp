#include "tests/core/clients/client_home.h"

#include "core/json/json.h"
#include "tests/support/requoted.h"

#include <QDir>
#include <QHash>
#include <QRegularExpression>

namespace toolsluice::test {

namespace {

/// The tests name files as they are on Linux.
QString placeHere(QString name) {
    static const QRegularExpression ofApps("^\\.config/(?=Claude|Code|Cursor)");
    return isWindows
               ? name.replace(ofApps, "AppData/Roaming/").replace("root/etc/claude-code", "root/ClaudeCode")
               : name;
}

} // namespace

QString ClientHome::install(const QString& clientId) const {
    static const QHash<QString, QString> paths{
        {"claude-desktop", ".config/Claude/claude_desktop_config.json"},
        {"claude-code", ".claude.json"},
        {"cursor", ".cursor/mcp.json"},
        {"vscode", ".config/Code/User/profiles/-5f1c/mcp.json"},
        {"windsurf", ".codeium/windsurf/mcp_config.json"},
        {"codex", ".codex/config.toml"},
        {"gemini-cli", ".gemini/settings.json"},
        {"zed", ".config/zed/settings.json"},
        {"cline", ".cline/data/settings/cline_mcp_settings.json"},
        {"opencode", ".config/opencode/opencode.jsonc"},
        {"goose", ".config/goose/config.yaml"},
        {"continue", ".continue/config.yaml"},
        {"hermes", ".hermes/config.yaml"},
        {"grok", ".grok/config.toml"},
        {"vibe", ".vibe/config.toml"}};
    if (const QString path = paths.value(clientId); !path.isEmpty()) {
        return scratch.write(placeHere(path), contentOf(sourcePath("tests/fixtures/clients/" + clientId +
                                                                   '.' + path.section('.', -1))));
    }
    return installUsualEntries(*clients::findClient(clientId).value());
}

QString ClientHome::installUsualEntries(const clients::Client& client) const {
    const auto isUsersOwn = [](const clients::Location& location) {
        const QString& path = location.path.last();
        return location.origin == clients::Origin::User && location.owner.isEmpty() &&
               !location.isListedOnlyWithServers && !path.startsWith('$') &&
               !clients::isInProject(location.path);
    };
    QString path = std::ranges::find_if(client.locations, isUsersOwn)->path.last();
    path.replace("{home}", client.home.value(client.home.size() - 1))
        .replace("{editors}", "{config}/Code/User");
    path.remove('*')
        .replace("{config}", isWindows ? "~/AppData/Roaming" : "~/.config")
        .replace("{xdg}", "~/.config");
    Json local{{"command", "notes-server"}, {"args", {"--quiet"}}, {"env", {{"MODE", "a"}}}};
    Json remote{{client.remote.urlKey.toStdString(), "https://notes.invalid/mcp"},
                {"headers", {{"X-Key", "made-up"}}}};
    if (!client.remote.type.isEmpty()) {
        remote[client.remote.typeKey.toStdString()] = client.remote.type;
    }
    return scratch.write(path.sliced(2), prettyJson({{client.tables.front().first().toStdString(),
                                                      {{"local", local}, {"remote", remote}}}}));
}

clients::Setting ClientHome::setting() const {
    return {store::Home::at(scratch.home()),
            program,
            {.environment = environment, .added = added, .workingFolder = workingFolder}};
}

store::Config ClientHome::config() const {
    return store::readConfig(setting().home).value();
}

std::vector<clients::FoundFile> ClientHome::survey() const {
    return clients::survey(setting(), config());
}

QString ClientHome::write(const QString& name, const QByteArray& text) const {
    return scratch.write(placeHere(name),
                         requoted(text).replace("HOME_FOLDER", QDir::cleanPath(scratch.path()).toUtf8()));
}

QStringList ClientHome::statuses() const {
    QStringList found;
    for (const clients::FoundFile& file : survey()) {
        for (const clients::FoundServer& server : file.servers) {
            found << server.entry.name + ' ' + clients::nameOf(server.status);
        }
    }
    return found;
}

QString ClientHome::reasons() const {
    QStringList lines;
    for (const clients::FoundFile& file : survey()) {
        lines << file.warning << file.problem.value_or(Error()).message;
        for (const clients::FoundServer& server : file.servers) {
            lines << server.entry.obstacle << server.warning;
        }
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

QString ClientHome::perform(clients::Action action) const {
    QStringList problems;
    for (const clients::FoundFile& file : survey()) {
        const auto changes = clients::perform(action, setting(), file);
        if (!changes) {
            problems << changes.error().message;
            continue;
        }
        for (const clients::EntryChange& change : *changes) {
            if (change.problem) {
                problems << change.server.entry.name + ": " + change.problem->message;
            }
        }
    }
    return problems.join('\n');
}

} // namespace toolsluice::test
