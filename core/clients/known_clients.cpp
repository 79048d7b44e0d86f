#include "core/clients/known_clients.h"

#include <QRegularExpression>

namespace toolsluice::clients {

const std::vector<Client>& knownClients() {
    static const std::vector<Client> table{
        {.id = "claude-desktop",
         .name = "Claude Desktop",
         .locations = {{"{config}/Claude/claude_desktop_config.json"},
                       {"$LOCALAPPDATA/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/"
                        "claude_desktop_config.json"}},
         .remote = {.urlKey = {}},
         .afterEdit = "Quit Claude Desktop and start it again.",
         .blindSpot =
             "Connectors and extensions are kept outside this file, so they cannot be seen or protected."},
        {.id = "claude-code",
         .name = "Claude Code",
         .locations = {{"$CLAUDE_CONFIG_DIR/.claude.json"},
                       {"~/.claude.json", {"CLAUDE_CONFIG_DIR"}},
                       {"{project}/.mcp.json"}},
         .tables = {{"mcpServers"}, {"projects", "*", "mcpServers"}},
         .variables = Variables::Braces,
         .remote = {.type = "http"},
         .afterEdit = "Restart each running Claude Code.",
         .blindSpot = "Servers from plugins, Connectors or an administrator's file are not listed."},
        {.id = "cursor",
         .name = "Cursor",
         .locations = {{"~/.cursor/mcp.json"}, {"{project}/.cursor/mcp.json"}},
         .variables = Variables::Editor,
         .afterEdit = "Restart Cursor."},
        {.id = "vscode",
         .name = "VS Code",
         .locations = {{"{config}/Code/User/mcp.json"},
                       {"{config}/Code/User/profiles/*/mcp.json"},
                       {"{config}/Code - Insiders/User/mcp.json"},
                       {"{config}/Code - Insiders/User/profiles/*/mcp.json"},
                       {"$COPILOT_HOME/mcp-config.json"},
                       {"~/.copilot/mcp-config.json", {"COPILOT_HOME"}},
                       {"{project}/.vscode/mcp.json"}},
         .tables = {{"servers"}, {"mcpServers"}},
         .variables = Variables::Editor,
         .remote = {.type = "http"},
         .afterEdit = "Restart VS Code.",
         .blindSpot = "Servers from extensions are not listed, and chat.mcp.discovery.enabled can import an "
                      "unprotected copy from another app."},
        {.id = "windsurf",
         .name = "Windsurf",
         .locations = {{"~/.codeium/windsurf/mcp_config.json"},
                       {"~/.config/devin/mcp_config.json"},
                       {"$APPDATA/devin/mcp_config.json"},
                       {"{project}/.devin/mcp_config.json"},
                       {"{project}/.devin/mcp_config.local.json"}},
         .variables = Variables::Editor,
         .remote = {.urlKey = "serverUrl"},
         .afterEdit = "Restart Windsurf."},
        {.id = "codex",
         .name = "Codex",
         .locations = {{"$CODEX_HOME/config.toml"},
                       {"~/.codex/config.toml", {"CODEX_HOME"}},
                       {"{project}/.codex/config.toml"}},
         .tables = {{"mcp_servers"}},
         .remote = {.headersKey = "http_headers"},
         .syntax = Syntax::Toml,
         .afterEdit = "Restart each running Codex."},
        {.id = "gemini-cli",
         .name = "Gemini CLI",
         .locations = {{"~/.gemini/settings.json"}, {"{project}/.gemini/settings.json"}},
         .variables = Variables::Shell,
         .remote = {.type = "http"},
         .afterEdit = "Restart each running Gemini CLI.",
         .blindSpot = "Servers from extensions or a system-wide settings file are not listed."},
        {.id = "zed",
         .name = "Zed",
         .locations = {{"$XDG_CONFIG_HOME/zed/settings.json"},
                       {"~/.config/zed/settings.json", {"XDG_CONFIG_HOME"}},
                       {"~/.var/app/dev.zed.Zed/config/zed/settings.json"},
                       {"$APPDATA/Zed/settings.json"},
                       {"{project}/.zed/settings.json"}},
         .tables = {{"context_servers"}},
         .afterEdit = "Restart Zed."},
        {.id = "cline",
         .name = "Cline",
         .locations =
             {{"$CLINE_MCP_SETTINGS_PATH"},
              {"$CLINE_DATA_DIR/settings/cline_mcp_settings.json", {"CLINE_MCP_SETTINGS_PATH"}},
              {"$CLINE_DIR/data/settings/cline_mcp_settings.json",
               {"CLINE_MCP_SETTINGS_PATH", "CLINE_DATA_DIR"}},
              {"~/.cline/data/settings/cline_mcp_settings.json",
               {"CLINE_MCP_SETTINGS_PATH", "CLINE_DATA_DIR", "CLINE_DIR"}},
              {"{config}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"}},
         .variables = Variables::Editor,
         .remote = {.type = "streamableHttp"},
         .afterEdit = "Restart Cline, or the editor that it runs in."},
    };
    return table;
}

const Client& otherClient() {
    static const Client other{
        .id = "other",
        .name = "Other client",
        .tables = {{"mcpServers"}, {"servers"}, {"mcp_servers"}, {"context_servers"}, {"mcp", "servers"}},
        .variables = Variables::Editor,
        .remote = {.type = "http"},
        .afterEdit = "Restart the client that reads this file."};
    return other;
}

Result<const Client*> findClient(const QString& name) {
    const auto folded = [](const QString& text) {
        static const QRegularExpression punctuation("[^a-z]");
        return text.toLower().remove(punctuation);
    };
    QStringList ids;
    for (const Client& client : knownClients()) {
        if (folded(name) == folded(client.id) || folded(name) == folded(client.name) ||
            folded(name) + "cli" == folded(client.id)) {
            return &client;
        }
        ids << client.id;
    }
    if (folded(name) == otherClient().id) {
        return &otherClient();
    }
    return failure(QString("There is no client '%1'. Choose one of: %2.").arg(name, ids.join(", ")));
}

} // namespace toolsluice::clients
