#include "tests/core/clients/client_home.h"

#include <QHash>

namespace toolsluice::test {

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
        {"cline", ".cline/data/settings/cline_mcp_settings.json"}};
    const QString path = paths.value(clientId);
    return scratch.write(
        path, contentOf(sourcePath("tests/fixtures/clients/" + clientId + '.' + path.section('.', -1))));
}

clients::Setting ClientHome::setting() const {
    return {store::Home::at(scratch.home()), program, {scratch.environment(), added}};
}

store::Config ClientHome::config() const {
    return store::readConfig(setting().home).value();
}

std::vector<clients::FoundFile> ClientHome::survey() const {
    return clients::survey(setting(), config());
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
