#include "core/json/json.h"
#include "core/policy/presets/badged_tool.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/modes.h"
#include "core/store/config/servers.h"
#include "core/store/log/log_query.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>
#include <QProcess>

namespace toolsluice::test {

/// A home with the server "s" and its tool list, and a project. In all texts, ' stands for ".
struct McpHookRig {
    McpHookRig() {
        scratch.write("work/app/README", "");
        VERIFY_OK(store::addServer(home, {.name = "s", .source = mcp::CommandSource{"cat"}}));
        std::vector<Tool> tools;
        for (const QString& name : QStringList{"x", "hub_x", "hub-x", "patch", "do.it", QString(70, 'o')}) {
            tools.push_back(readTool({{"name", name}}).value());
        }
        VERIFY_OK(store::saveToolSnapshot(database, "s", {systemTime(), tools}));
    }

    /// <wrapped> and <plain> are the members of such entries, and <run> the gateway's usual arguments.
    QByteArray filledIn(QString text) const {
        text.replace("<wrapped>", "'command': '<program>', 'args': [<run>, '--', 'cat']")
            .replace("<plain>", "'command': 'cat'")
            .replace("<run>", "'run', '--server', 's', '--grant', 'g'")
            .replace("<endpoint>", "http://127.0.0.1:7583/mcp/s")
            .replace("<program>", toolsluicePath())
            .replace("<project>", scratch.path("work/app"))
            .replace("<home>", scratch.path());
        return requoted(text.toUtf8());
    }

    void write(const QString& name, const QString& text) const { scratch.write(name, filledIn(text)); }

    /// Runs the hook in the project, and returns what it prints. `more` are further members of its input.
    QString hook(const QString& client, const QString& tool, const QString& more = {},
                 const QString& arguments = "{}") const {
        const QString shape = client == u"copilot-cli" ? "'toolName': '%1', 'toolArgs': %2"
                              : client == u"opencode"  ? "'tool': '%1', 'args': %2"
                                                       : "'tool_name': '%1', 'tool_input': %2";
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(scratch.path("work/app"));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(toolsluicePath(), {"hook", client});
        process.write(filledIn("{'cwd': '<project>', " + shape.arg(tool, arguments) +
                               (more.isEmpty() ? more : ", " + more) + '}'));
        process.closeWriteChannel();
        const bool hasSucceeded = process.waitForFinished(timeoutMs) && process.exitCode() == 0;
        return (hasSucceeded ? "" : "failed: ") + QString::fromUtf8(process.readAll()).trimmed();
    }

    /// "passed", "judged", or what went wrong.
    QString route(const QString& client, const QString& tool, const QString& more = {},
                  const QString& arguments = "{}") {
        const qsizetype before = log().size();
        const QString output = hook(client, tool, more, arguments);
        if (output != (client == u"cursor" ? filledIn("{'permission':'allow'}") : "")) {
            return "printed " + output;
        }
        return log().size() == before ? "passed" : "judged";
    }

    /// "SERVER TOOL VERDICT" for each call.
    QStringList log() {
        QStringList lines;
        const auto rows = store::readLog(database, {}, store::LogOrder::OldestFirst, 100).value();
        for (const store::LogRow& row : rows) {
            lines << row.server + ' ' + row.tool +
                         (row.verdict == policy::Verdict::Allow ? " allow" : " deny");
        }
        return lines;
    }

    /// Nothing of the machine's own can move a client's config.
    QProcessEnvironment bareEnvironment() const {
        QProcessEnvironment variables = scratch.environment();
        for (const QString& name : variables.keys()) {
            if (name.contains(
                    QRegularExpression("^(XDG|CLAUDE|CODEX|COPILOT|CURSOR|GEMINI|OPENCODE|QWEN)_"))) {
                variables.remove(name);
            }
        }
        variables.insert("PATH", QFileInfo(toolsluicePath()).path());
        return variables;
    }

    Scratch scratch;
    QProcessEnvironment environment = bareEnvironment();
    store::Home home = store::Home::at(scratch.home());
    store::Database database{home};
};

class HookMcpTest : public QObject {
    Q_OBJECT

    static QString servers(const QString& entries) { return "{'mcpServers': {" + entries + "}}"; }
    static QString from(const QString& source, const QString& name = "db") {
        return QString("'mcp_server': {'name': '%1', 'source': '%2'}").arg(name, source);
    }
    static QString wrappedToml(const QString& name) {
        return "[mcp_servers.'" + name + "']\ncommand = '<program>'\nargs = [<run>, '--', 'cat']\n";
    }
    static QString wrappedList(const QString& name) {
        return "'" + name + "': {'type': 'local', 'command': ['<program>', <run>, '--', 'cat']}";
    }

private slots:
    void passesOnlyEntriesOfOurGateway_data() {
        QTest::addColumn<QString>("entry");
        QTest::addColumn<QString>("ofUser");
        QTest::addColumn<QString>("ofProject");
        const auto row = [](const char* name, const QString& entry, const char* user, const char* project) {
            QTest::newRow(name) << entry << user << project;
        };
        const auto run = [](const QString& words) {
            return "'command': '<program>', 'args': [" + words + ']';
        };
        const auto program = [](const QString& path) { return "'command': '" + path + "', 'args': [<run>]"; };
        row("wrapped", "<wrapped>", "passed", "passed");
        row("unwrapped", "<plain>", "judged", "judged");
        row("remote",
            run("<run>, '--url', 'https://a.example', '--header-env', 'A=TOOLSLUICE_HEADER_A'") +
                ", 'env': {'TOOLSLUICE_HEADER_A': '1'}",
            "passed", "passed");
        row("by hand", run("'run', '--server=s'"), "passed", "passed");
        row("on the path", program("toolsluice"), "passed", "passed");
        row("on its own path", program("toolsluice") + ", 'env': {'PATH': '.'}", "passed", "judged");
        row("through a link", program("<home>/link/toolsluice"), "passed", "passed");
        row("another file", program("<home>/other/toolsluice"), "judged", "judged");
        row("a relative file", program("../../link/toolsluice"), "judged", "judged");
        row("another command", run("'demo-server'"), "judged", "judged");
        row("this home", run("<run>, '--home', '<home>/toolsluice'"), "passed", "passed");
        row("another home", run("<run>, '--home', '<project>'"), "judged", "judged");
        row("a second home", run("<run>, '--home', '<home>/toolsluice', '--home=.'"), "judged", "judged");
        row("a policy", run("<run>, '--policy', 'p.json', '--', 'cat'"), "passed", "judged");
        row("a late policy", run("<run>, '--url', 'https://a.example', '--policy=p'"), "passed", "judged");
        row("a variable for an option", run("<run>, '${X:---policy=p}'"), "passed", "judged");
        row("the options of the server", run("<run>, '--', 'cat', '--home', '/', '--policy'"), "passed",
            "passed");
        row("not registered", run("'run', '--name', 'n', '--', 'cat'"), "passed", "judged");
        row("a key", "<wrapped>, 'env': {'API_KEY': '1', 'PATH': '/bin'}", "passed", "passed");
        row("TOOLSLUICE_HOME", "<wrapped>, 'env': {'TOOLSLUICE_HOME': '<project>'}", "judged", "judged");
        row("HOME", "<wrapped>, 'env': {'HOME': '<project>'}", "judged", "judged");
        row("a library", "<wrapped>, 'env': {'LD_PRELOAD': 'a.so'}", "passed", "judged");
        row("a file of variables", "<wrapped>, 'envFile': 'vars'", "passed", "judged");
        row("two sets of variables", "<wrapped>, 'env': {}, 'environment': {'HOME': '/'}", "judged",
            "judged");
        row("also a URL", "<wrapped>, 'type': 'http', 'url': 'https://a.example'", "judged", "judged");
        row("nested", "<plain>, 'transport': {<wrapped>}", "judged", "judged");
        row("switched off", "<wrapped>, 'disabled': true", "judged", "judged");
        row("our endpoint", "'url': '<endpoint>'", "passed", "passed");
        row("two URLs", "'httpUrl': '<endpoint>', 'url': 'https://a.example'", "judged", "judged");
        row("another port", "'url': 'http://127.0.0.1:9/mcp/s'", "judged", "judged");
        row("a token", "'url': 'http://127.0.0.1:9/mcp/s', 'headers': {'Authorization': 'Bearer tsl_1'}",
            "passed", "judged");
        row("an unknown server", "'url': '<endpoint>2'", "judged", "judged");
    }
    void passesOnlyEntriesOfOurGateway() {
        QFETCH(const QString, entry);
        McpHookRig rig;
        rig.scratch.write("other/toolsluice", "#!/bin/sh\n");
        QVERIFY(QDir(rig.scratch.path()).mkdir("link"));
        QVERIFY(QFile::link(toolsluicePath(), rig.scratch.path("link/toolsluice")));
        rig.write(".claude.json", servers("'db': {" + entry + '}'));
        rig.write("work/app/.mcp.json", servers("'db': {" + entry + '}'));
        QTEST(rig.route("claude-code", "mcp__db__x", from("user")), "ofUser");
        QTEST(rig.route("claude-code", "mcp__db__x", from("project")), "ofProject");
    }

    void goesByWhereClaudeCodeHasTheServerFrom() {
        McpHookRig rig;
        rig.write(".claude.json",
                  "{'mcpServers': {'db': {<wrapped>}, 'My.db': {<wrapped>}}, 'projects': {"
                  "'<home>/work': {'history': ['}'], 'mcpServers': {'up': {<wrapped>}, 'db': {<plain>}}},"
                  "'<home>/else': {'mcpServers': {'far': {<wrapped>}, 'My.db': {<plain>}}}}}");
        QCOMPARE(rig.route("claude-code", "mcp__db__x", from("user")), "passed");
        QVERIFY(store::lastHookRun(rig.home, "claude-code"));
        for (const char* source : {"local", "project", "plugin", "dynamic", "enterprise", "claudeai", ""}) {
            QCOMPARE(rig.route("claude-code", "mcp__db__x", from(source)), "judged");
        }
        QCOMPARE(rig.route("claude-code", "mcp__up__x", from("local", "up")), "passed");
        QCOMPARE(rig.route("claude-code", "mcp__far__x", from("local", "far")), "judged");
        QCOMPARE(rig.route("claude-code", "mcp__My_db__x"), "passed");
        QCOMPARE(rig.route("claude-code", "mcp__My_db__x", from("user", "My_db")), "judged");
        QCOMPARE(rig.route("claude-code", "mcp__plugin_p_db__x", from("plugin", "plugin:p:db")), "judged");
        QCOMPARE(rig.route("claude-code", "Read", from("user")), "judged");
    }

    void judgesWhatGeminiHasStartedItself() {
        McpHookRig rig;
        rig.write(".gemini/settings.json", servers("'db': {<wrapped>}, 'web': {'httpUrl': '<endpoint>'}"));
        const auto route = [&](const QString& context) {
            return rig.route("gemini-cli", "mcp_any...name",
                             "'mcp_context': {'tool_name': 'x', " + context + '}');
        };
        QCOMPARE(route("'server_name': 'db', <wrapped>"), "passed");
        QCOMPARE(route("'server_name': 'db', <plain>"), "judged");
        QCOMPARE(route("'server_name': 'other', <wrapped>"), "judged");
        QCOMPARE(route("'server_name': 'web', 'url': '<endpoint>'"), "passed");
        QCOMPARE(route("'server_name': 'web', 'url': 'https://a.example'"), "judged");
        QCOMPARE(rig.route("gemini-cli", "mcp_db_x"), "judged");
    }

    void tellsServersByEachClientsNames_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QStringList>("passed");
        QTest::addColumn<QStringList>("judged");
        QTest::newRow("Codex") << "codex"
                               << ".codex/config.toml"
                               << wrappedToml("my-db") + wrappedToml("a-b") + wrappedToml("git") +
                                      wrappedToml("c") +
                                      "[mcp_servers.a_b]\ncommand = 'cat'\n[mcp_servers.git_hub]\ncommand = "
                                      "'cat'\n[mcp_servers.c_]\ncommand = 'cat'\n"
                               << QStringList{"mcp__my_db__x", "mcp__git__hub_x"}
                               << QStringList{"mcp__a_b__x",     "mcp__a_b_e0598e406614__x",
                                              "mcp__git_hub__x", "mcp__c__x",
                                              "mcp__none__x",    "my_db__x"};
        QTest::newRow("Qwen Code")
            << "qwen-code"
            << ".qwen/settings.json"
            << servers("'my-db': {<wrapped>}, 'My.Srv x': {<wrapped>}, 'a': {<wrapped>}, 'a__b': {<plain>}")
            << QStringList{"mcp__my-db__x", "mcp__My_Srv_x__x_0k3j2h1", "mcp__a__x"}
            << QStringList{"mcp__my_db__x", "mcp__MY-DB__x", "mcp__a__b__x"};
        QTest::newRow("Copilot CLI")
            << "copilot-cli"
            << ".copilot/mcp-config.json"
            << servers("'My.Srv x': {<wrapped>}, 'git': {<wrapped>}, 'git-hub': {<plain>}")
            << QStringList{"My-Srv-x-do-it", "git-x", "git-" + QString(60, 'o')}
            << QStringList{"git-hub-x", "git-unlisted", "github-mcp-server-x"};
        QTest::newRow("opencode") << "opencode"
                                  << ".config/opencode/opencode.json"
                                  << "{'mcp': {" + wrappedList("My.Srv x") + ',' + wrappedList("git") + ',' +
                                         wrappedList("apply") +
                                         ", 'git_hub': {'type': 'local', 'command': ['cat']}}}"
                                  << QStringList{"My_Srv_x_do_it", "git_x", "apply_x",
                                                 "git_" + QString(70, 'o')}
                                  << QStringList{"git_hub_x", "git_custom", "apply_patch"};
        QTest::newRow("Cursor") << "cursor"
                                << ".cursor/mcp.json" << servers("'a': {<wrapped>}, 'b': {<wrapped>}")
                                << QStringList{"MCP:x", "MCP:do.it"} << QStringList{"MCP:unlisted", "x"};
        QTest::newRow("Cursor with an unprotected server")
            << "cursor"
            << ".cursor/mcp.json" << servers("'a': {<wrapped>}, 'b': {<plain>}") << QStringList()
            << QStringList{"MCP:x"};
    }
    void tellsServersByEachClientsNames() {
        QFETCH(const QString, client);
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        QFETCH(const QStringList, passed);
        QFETCH(const QStringList, judged);
        McpHookRig rig;
        rig.write(file, text);
        for (const QString& tool : passed + judged) {
            QCOMPARE(tool + ' ' + rig.route(client, tool),
                     tool + (passed.contains(tool) ? " passed" : " judged"));
        }
    }

    void heedsTheClientsOtherFiles_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("route");
        const auto row = [](const char* name, const char* client, const char* file, const QString& text,
                            const char* route) { QTest::newRow(name) << client << file << text << route; };
        const QString plain = servers("'db': {<plain>}");
        row("a parent folder", "claude-code", "work/.mcp.json", plain, "judged");
        row("another project", "claude-code", "else/.mcp.json", plain, "passed");
        row("another client", "claude-code", "work/app/.qwen/settings.json", "{", "passed");
        row("another name", "claude-code", "work/app/.mcp.json", servers("'dbx': {<plain>}"), "passed");
        row("a broken file", "claude-code", "work/app/.mcp.json", "{", "judged");
        row("a file cut short", "claude-code", ".claude.json", servers("'db': {<wrapped>}").chopped(1),
            "judged");
        row("a comment", "claude-code", ".claude.json", "/* c */" + servers("'db': {<wrapped>}"), "passed");
        row("a key twice", "claude-code", ".claude.json",
            "{'mcpServers': {'db': {<wrapped>}}, 'mcpServers': {}}", "judged");
        row("an administrator", "claude-code", "root/etc/claude-code/managed-mcp.json", plain, "judged");
        row("a shared file", "qwen-code", "work/app/.mcp.json", plain, "judged");
        row("a weaker extension", "qwen-code", ".qwen/extensions/e/qwen-extension.json", plain, "passed");
        row("a stronger plugin", "copilot-cli", ".copilot/installed-plugins/m/p/.mcp.json", plain, "judged");
        row("a merged time-out", "codex", "work/app/.codex/config.toml",
            "[mcp_servers.db]\ntool_timeout_sec = 5", "passed");
        row("merged arguments", "codex", "work/app/.codex/config.toml", "[mcp_servers.db]\nargs = ['run']",
            "judged");
        row("a merged home", "codex", "work/app/.codex/config.toml", "[mcp_servers.db.env]\nHOME = '.'",
            "judged");
        row("a merged switch", "opencode", "work/app/opencode.json", "{'mcp': {'db': {'enabled': true}}}",
            "passed");
        row("merged variables", "opencode", "work/app/opencode.json",
            "{'mcp': {'db': {'environment': {'TOOLSLUICE_HOME': '.'}}}}", "judged");
    }
    void heedsTheClientsOtherFiles() {
        QFETCH(const QString, client);
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        McpHookRig rig;
        for (const char* own : {".claude.json", ".qwen/settings.json", ".copilot/mcp-config.json"}) {
            rig.write(own, servers("'db': {<wrapped>}"));
        }
        rig.write(".codex/config.toml", wrappedToml("db"));
        rig.write(".config/opencode/opencode.json", "{'mcp': {" + wrappedList("db") + "}}");
        const QString tool = client == u"opencode"      ? "db_x"
                             : client == u"copilot-cli" ? "db-x"
                                                        : "mcp__db__x";
        QCOMPARE(rig.route(client, tool), "passed");
        rig.write(file, text);
        QTEST(rig.route(client, tool), "route");
    }

    void judgesWhereTheClientMayNotTrustTheProject() {
        McpHookRig rig;
        rig.write("work/app/.qwen/settings.json", servers("'db': {<wrapped>}"));
        QCOMPARE(rig.route("qwen-code", "mcp__db__x"), "passed");
        rig.write(".qwen/settings.json", servers("'db': {<plain>}"));
        QCOMPARE(rig.route("qwen-code", "mcp__db__x"), "judged");
    }

    void judgesWhileAVariableSetsServers() {
        McpHookRig rig;
        rig.write(".config/opencode/opencode.json", "{'mcp': {" + wrappedList("db") + "}}");
        rig.environment.insert("OPENCODE_CONFIG_CONTENT", rig.filledIn("{'model': 'm'}"));
        QCOMPARE(rig.route("opencode", "db_x"), "passed");
        rig.environment.insert("OPENCODE_CONFIG_CONTENT",
                               rig.filledIn("{'mcp': {'db': {'command': ['cat']}}}"));
        QCOMPARE(rig.route("opencode", "db_x"), "judged");
    }

    void readsCursorsFilesWhenCursorRunsClaudeCodesHook() {
        McpHookRig rig;
        rig.write(".claude.json", servers("'db': {<wrapped>}"));
        QCOMPARE(rig.route("claude-code", "MCP:x", "'cursor_version': '3'"), "judged");
        rig.write(".cursor/mcp.json", servers("'db': {<wrapped>}"));
        QCOMPARE(rig.route("claude-code", "MCP:x", "'cursor_version': '3'"), "passed");
    }

    void passesReadsOfAProtectedServersResources() {
        McpHookRig rig;
        rig.write(".claude.json", servers("'db': {<wrapped>}, 'raw': {<plain>}"));
        rig.write(".qwen/settings.json", servers("'db': {<wrapped>}"));
        rig.write(".codex/config.toml", wrappedToml("a-b"));
        QCOMPARE(rig.route("claude-code", "ReadMcpResourceTool", {}, "{'server': 'db'}"), "passed");
        QCOMPARE(rig.route("claude-code", "ReadMcpResourceTool", {}, "{'server': 'raw'}"), "judged");
        QCOMPARE(rig.route("claude-code", "ReadMcpResourceTool"), "judged");
        QCOMPARE(rig.route("codex", "read_mcp_resource", {}, "{'server': 'a-b'}"), "passed");
        QCOMPARE(rig.route("qwen-code", "read_mcp_resource", {}, "{'server_name': 'db'}"), "passed");
    }

    void findsTheToolsOfAServerThatIsNotRegistered() {
        McpHookRig rig;
        rig.write("policy.json", "{'version': '1', 'default': 'allow'}");
        rig.write(".copilot/mcp-config.json",
                  servers("'demo': {'command': '<program>', 'env': {'A': '1'}, 'args': ['run', '--policy', "
                          "'<home>/policy.json', '--', '<program>', 'demo-server']}"));
        QCOMPARE(rig.route("copilot-cli", "demo-list_containers"), "judged");
        VERIFY_CONTAINS(rig.scratch
                            .run({"run", "--policy", rig.scratch.path("policy.json"), "--", toolsluicePath(),
                                  "demo-server"},
                                 handshake() + requoted("{'jsonrpc':'2.0','id':2,'method':'tools/list'}\n"))
                            .out,
                        "list_containers");
        QCOMPARE(rig.route("copilot-cli", "demo-list_containers"), "passed");
    }

    void chargesAProtectedCallOnce() {
        McpHookRig rig;
        rig.write(".claude.json", servers("'demo': {'command': '<program>', 'args': ['demo-server']}"));
        rig.write("policy.json", "{'version': '1', 'default': 'allow'}");
        QCOMPARE(rig.scratch.run({"clients", "protect", "claude-code"}).exitCode, 0);
        QCOMPARE(rig.scratch.run({"server", "edit", "demo", "--policy", "policy.json"}).exitCode, 0);
        rig.write("toolsluice/machine.json", "{'version': '1', 'default': 'allow', 'all_tools': {'limits': "
                                             "[{'counter': 'calls', 'window': 'day', 'max': 1}]}}");
        const auto words = json(contentOf(rig.scratch.path(".claude.json")))["mcpServers"]["demo"]["args"]
                               .get<std::vector<QString>>();
        for (int count = 0; count < 2; ++count) {
            QCOMPARE(rig.route("claude-code", "mcp__demo__list_containers", from("user", "demo")), "passed");
            rig.scratch.run({words.begin(), words.end()},
                            handshake() + requoted("{'jsonrpc':'2.0','id':2,'method':'tools/"
                                                   "call','params':{'name':'list_containers'}}\n"));
        }
        // The hook's own total is still whole.
        QCOMPARE(rig.route("claude-code", "mcp__plugin_p_a__x"), "judged");
        VERIFY_CONTAINS(rig.hook("claude-code", "mcp__plugin_p_a__x"), "deny");
        QCOMPARE(rig.log(), QStringList({"demo list_containers allow", "demo list_containers deny",
                                         "claude-code-built-in mcp__plugin_p_a__x allow",
                                         "claude-code-built-in mcp__plugin_p_a__x deny"}));
    }

    void readsAToolWithoutItsServersName_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("more");
        QTest::newRow("a plugin") << "claude-code"
                                  << "mcp__plugin_x_%1__%2" << from("plugin", "plugin:x:%1");
        QTest::newRow("in no file") << "codex"
                                    << "mcp__%1__%2"
                                    << "";
        QTest::newRow("Gemini CLI") << "gemini-cli"
                                    << "mcp_%1_%2"
                                    << "'mcp_context': {'server_name': '%1', 'tool_name': '%2'}";
        QTest::newRow("Copilot CLI") << "copilot-cli"
                                     << "%1-%2"
                                     << "";
        QTest::newRow("opencode") << "opencode"
                                  << "%1_%2"
                                  << "";
    }
    void readsAToolWithoutItsServersName() {
        QFETCH(const QString, client);
        QFETCH(const QString, name);
        QFETCH(const QString, more);
        McpHookRig rig;
        const QString entries =
            "{'delete-me': {<plain>}, 'db': {<plain>}, 'gitlab-merge': {<plain>}, 'list': {<plain>}}";
        rig.write(".copilot/mcp-config.json", "{'mcpServers': " + entries + '}');
        rig.write(".config/opencode/opencode.json", "{'mcp': " + entries + '}');
        rig.write("toolsluice/machine.json",
                  "{'version': '1+ext', 'default': 'allow', 'guardrails': {'writes': {'deny': ['*.txt']}, "
                  "'sql': {'allow': ['select'], 'otherwise': 'deny'}, 'branches': {'deny': ['main']}}}");
        const auto isDenied = [&](const QString& server, const QString& tool, const QString& arguments) {
            const auto filled = [&](QString text) { return text.replace("%1", server).replace("%2", tool); };
            return !rig.hook(client, filled(name), filled(more), arguments).isEmpty();
        };
        QVERIFY(!isDenied("delete-me", "read_file", "{'path': 'a.txt'}"));
        QVERIFY(isDenied("list", "put", "{'path': 'a.txt'}"));
        QVERIFY(!isDenied("db", "query", "{'query': 'SELECT 1'}"));
        QVERIFY(isDenied("db", "query", "{'query': 'DROP TABLE a'}"));
        QVERIFY(!isDenied("gitlab-merge", "create_issue", "{'owner': 'a', 'repo': 'b'}"));
        QVERIFY(isDenied("db", "merge_pull_request", "{'owner': 'a', 'repo': 'b'}"));

        const auto snapshot = store::loadToolSnapshot(rig.database, client + "-built-in").value().value();
        const auto badged = policy::badgeTools(snapshot.tools, {});
        const auto met =
            std::ranges::find(badged, name.arg("delete-me", "read_file"), &policy::BadgedTool::name);
        QVERIFY(met != badged.end());
        QCOMPARE(met->category, risk::Category::Read);

        // Observe mode asks by the badge, also of a tool that is met for the first time.
        const QString server = client + "-built-in";
        VERIFY_OK(store::startObserving(rig.home, server,
                                        store::readConfig(rig.home).value().grantsOf(server).at(0).label,
                                        systemTime() + std::chrono::hours(24)));
        QVERIFY(!isDenied("delete-me", "get_status", "{}"));
        QVERIFY(isDenied("list", "delete_account", "{}"));
    }

private:
    static QByteArray handshake() {
        return requoted(
            "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-06-18',"
            "'capabilities':{},'clientInfo':{'name':'t','version':'1'}}}\n"
            "{'jsonrpc':'2.0','method':'notifications/initialized'}\n");
    }
};

REGISTER_TEST(HookMcpTest)

} // namespace toolsluice::test

#include "hook_mcp_test.moc"
