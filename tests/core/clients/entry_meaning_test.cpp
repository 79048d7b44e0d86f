#include "core/json/json.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/platform/paths.h"
#include "tests/core/clients/client_home.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

using clients::Action;

class EntryMeaningTest : public QObject {
    Q_OBJECT

    /// The one entry of a client's file, once it is protected.
    static Json protectedEntry(const QString& file, const QByteArray& entry,
                               const char* table = "mcpServers") {
        const ClientHome home;
        const QString path = home.write(file, "{'" + QByteArray(table) + "': {'a': " + entry + "}}");
        const QByteArray original = contentOf(path);
        const QString problems = home.perform(Action::Protect);
        Json wrapped = json(contentOf(path))[table]["a"];
        return problems.isEmpty() && home.perform(Action::Restore).isEmpty() && contentOf(path) == original
                   ? wrapped
                   : Json(problems);
    }

private slots:
    void leavesWhatWouldMeanSomethingElse_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* file, const QByteArray& text, const char* reason) {
            QTest::newRow(reason) << file << text << reason;
        };
        const auto entry = [](const QByteArray& members) {
            return QByteArray("{'mcpServers': {'a': {" + members + "}}}");
        };
        const QByteArray url = "'url': 'https:/"
                               "/a.invalid/mcp', ";
        row(".cursor/mcp.json", entry("'command': 'a', 'runAs': 'root'"), "what its \"runAs\" setting");
        row(".cursor/mcp.json", entry(url + "'oauthClient': {'id': 1}"),
            "\"oauthClient\" setting works only");
        row(".cursor/mcp.json", entry(url + "'command': 'a'"), "both \"command\" and \"url\"");
        row(".cursor/mcp.json", entry(url + "'type': 'sdk'"), "its type is \"sdk\"");
        row(".cursor/mcp.json", entry("'command': 'a', 'type': 'http'"), "its type is \"http\"");
        row(".cursor/mcp.json", entry("'command': '/bin/sh server.sh'"), "a whole command line");
        row(".config/Code/User/mcp.json", entry("'command': 'a', 'sandboxEnabled': true"),
            "cannot reach its policies");
        row(".claude.json", entry(url + "'headers': {'K': '${ANTHROPIC_API_KEY}'}"),
            "\"ANTHROPIC_API_KEY\". Claude Code keeps");
        row(".claude.json",
            entry("'url': 'https:/"
                  "/a.invalid/?k=${npm_token:-made-up}'"),
            "\"npm_token\". Claude Code keeps");
        row(".copilot/mcp-config.json", entry(url + "'headers': {'K': 'MY_TOKEN'}"), "name of a variable");
        row(".aws/amazonq/mcp.json", entry("'command': '$TOOLS/a'"), "not in its arguments");
        row(".codex/config.toml",
            "[mcp_servers.a]\nurl = 'https:/"
            "/a.invalid'\nhttp_headers_helper = 'x'",
            "\"http_headers_helper\"");
        row(".codex/config.toml", "[mcp_servers.a]\ncommand = 'a'\nenvironment_id = 'far'",
            "\"environment_id\"");
        row(".config/goose/config.yaml",
            "extensions:\n  a:\n    uri: https:/"
            "/a.invalid/${TEAM}",
            "Goose fills in");
        row(".hermes/config.yaml", "mcp_servers:\n  a: &base\n    command: a\n  b: *base", "YAML anchors");
        row(".continue/config.yaml",
            "mcpServers:\n- name: a\n  url: https:/"
            "/a.invalid\n  requestOptions: {verifySsl: false}",
            "\"requestOptions\"");
    }
    void leavesWhatWouldMeanSomethingElse() {
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        QFETCH(QString, reason);
        const ClientHome home;
        const QString path = home.write(file, text);
        const QByteArray original = contentOf(path);
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(contentOf(path), original);
        QCOMPARE(home.statuses().filter("unsupported"), home.statuses());
        VERIFY_CONTAINS(home.reasons(), reason);
        QVERIFY(!home.reasons().contains("made-up"));
    }

    void wrapsWhatHasOnlySettingsAndCommentsBeside() {
        const Json entry = protectedEntry(
            ".config/Code/User/mcp.json",
            "{'command': 'a', '_note': 1, 'gallery': true, 'sandboxEnabled': false, 'url': ''}");
        QCOMPARE(entry["command"].get<QString>(), toolsluicePath());
    }

    void wrapsNullArgumentsAndHeadersWithLikeNames() {
        QVERIFY(protectedEntry(".cursor/mcp.json", "{'command': 'a', 'args': null}").at("args").back() ==
                "a");
        const Json entry =
            protectedEntry(".cursor/mcp.json", "{'url': 'https:/"
                                               "/a.invalid', 'headers': {'X-A': '1', 'x_a': '2'}}");
        QVERIFY(entry.at("env") ==
                json(requoted("{'TOOLSLUICE_HEADER_X_A': '1', 'TOOLSLUICE_HEADER_X_A_': '2'}")));
    }

    void leavesAnEntryThatWouldMoveTheGatewaysStore() {
        const ClientHome home;
        home.write(".cursor/mcp.json",
                   QByteArray("{'mcpServers': {'a': {'command': 'a', 'env': {'HOME': '/srv/other'}}, "
                              "'b': {'command': 'b', 'env': {'HOME': 'HOME_FOLDER'}}}}")
                       .replace("'HOME'", isWindows ? "'UserProfile'" : "'HOME'"));
        clients::Setting setting = home.setting();
        setting.home = store::Home::locate(QString());
        const std::vector<clients::FoundServer> found = clients::survey(setting, {}).at(0).servers;
        VERIFY_CONTAINS(found.at(0).entry.obstacle, "would not find its policies");
        QCOMPARE(found.at(1).status, clients::Status::Unprotected);
        // With --home, the variable does no harm.
        QCOMPARE(home.statuses(), QStringList({"a unprotected", "b unprotected"}));
    }

    void commentsAmongHeadersStay() {
        for (const auto& [file, text] : QList<std::pair<QString, QByteArray>>{
                 {".cursor/mcp.json", "{'mcpServers': {'a': {'url': 'https:/"
                                      "/a.invalid', 'headers': {\n/* kept */ 'K': 'v'}}}}"},
                 {".hermes/config.yaml",
                  "mcp_servers:\n  a:\n    url: https:/"
                  "/a.invalid\n    description: |\n      Text\n    headers:\n      # kept\n      K: 5\n"}}) {
            const ClientHome home;
            const QString path = home.write(file, text);
            QCOMPARE(home.perform(Action::Protect), "");
            VERIFY_CONTAINS(contentOf(path).simplified(),
                            file.endsWith("json") ? requoted("'env': { /* kept */") : "env: # kept");
            QCOMPARE(home.perform(Action::Restore), "");
            QCOMPARE(contentOf(path), requoted(text));
        }
    }

    void restoresAHeaderThatWasAddedByHand() {
        const ClientHome home;
        const QString path =
            home.write(".cursor/mcp.json", "{'mcpServers': {'a': {'command': '/usr/bin/toolsluice', 'args': "
                                           "['run', '--server', 'a', '--grant', 'Cursor', "
                                           "'--url', 'https:/"
                                           "/a.invalid', '--verbose', '--header', 'X-Team: blue']}}}");
        QCOMPARE(home.perform(Action::Restore), "");
        QVERIFY(json(contentOf(path))["mcpServers"]["a"]["headers"]["X-Team"] == "blue");
    }

    void entriesWithDifferentFilesOfVariablesAreDifferentServers() {
        const ClientHome home;
        home.write(".cursor/mcp.json",
                   "{'mcpServers': {'work': {'command': 'a', 'envFile': '/work.env'}, "
                   "'own': {'command': 'a', 'envFile': '/own.env'}, 'bare': {'command': 'a'}}}");
        QCOMPARE(home.perform(Action::Protect) + home.perform(Action::Restore), "");
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(home.config().servers.size(), 3U);
    }

    void aProjectsRemoteEntryGetsVariablesOnlyOnceItIsChosen() {
        ClientHome home;
        const QByteArray entry = "': {'type': 'http', 'url': 'https:/"
                                 "/a.invalid/mcp', 'headers': {'K': '${MY_KEY}'}}}}";
        home.environment.insert("MY_KEY", "made-up");
        home.write(".claude.json", "{'mcpServers': {'own" + entry);
        const QString path = home.write("app/.mcp.json", "{'mcpServers': {'theirs" + entry);
        home.workingFolder = home.scratch.path("app");
        const auto theirs = [&] {
            return *clients::findEntry(home.survey(), path, {"mcpServers", "theirs"});
        };
        const auto header = [&] {
            return std::get<mcp::UrlSource>(theirs().resolved.value().source).headers["K"];
        };
        QCOMPARE(header(), "${MY_KEY}");
        QVERIFY(!theirs().resolved.value().isComplete);
        VERIFY_OK(clients::perform(Action::Protect, home.setting(), home.survey().at(0)));
        QCOMPARE(home.statuses(), QStringList({"own shadowed", "theirs unprotected"}));
        home.added << path;
        QCOMPARE(header(), "made-up");
    }

    void keepsTheTransportInEachSpelling() {
        const char* cline = ".cline/data/settings/cline_mcp_settings.json";
        const QByteArray url = "'url': 'https:/"
                               "/a.invalid/mcp'";
        const auto isOldSse = [](const Json& entry) { return entry.at("args").back() == "--sse"; };
        const Json older = protectedEntry(cline, "{'transportType': 'sse', " + url + '}');
        QVERIFY(isOldSse(older) && older["transportType"] == "stdio");
        QVERIFY(isOldSse(protectedEntry(cline, '{' + url + '}')));
        QVERIFY(
            isOldSse(protectedEntry(cline, "{'transport': {'type': 'sse', " + url + "}}").at("transport")));
        QVERIFY(isOldSse(protectedEntry(".qwen/settings.json", '{' + url + '}')));
        QVERIFY(!isOldSse(protectedEntry(".qwen/settings.json", "{'httpUrl': 'https:/"
                                                                "/a.invalid/mcp'}")));
        QVERIFY(!isOldSse(protectedEntry(".cursor/mcp.json", '{' + url + '}')));
        const Json kimi = protectedEntry(".kimi-code/mcp.json", "{'transport': 'sse', " + url + '}');
        QVERIFY(isOldSse(kimi) && kimi["transport"] == "stdio");
    }

    void writesEachClientsOwnFormOfACommand() {
        const Json entry = protectedEntry(".config/opencode/opencode.json",
                                          "{'type': 'remote', 'url': 'https:/"
                                          "/a.invalid', 'oauth': false, 'headers': {'K': '{env:K}'}}",
                                          "mcp");
        QVERIFY2(entry.size() == 3 && entry["type"] == "local" &&
                     entry["command"][0] == Json(toolsluicePath()),
                 compactJson(entry));
        QVERIFY(entry["environment"]["TOOLSLUICE_HEADER_K"] == "{env:K}");
        VERIFY_CONTAINS(compactJson(entry), requoted("'--optional-header-env','K=TOOLSLUICE_HEADER_K'"));
    }

    void codexPassesOnTheVariablesOfProxiesAndCertificates() {
        const ClientHome home;
        const QString path = home.install("codex");
        QCOMPARE(home.perform(Action::Protect), "");
        for (const char* word : {"'WIKI_TOKEN'", "'https_proxy'", "'NO_PROXY'", "'SSL_CERT_FILE'",
                                 "'--optional-header-env', 'X-Team=TEAM_ID'"}) {
            VERIFY_CONTAINS(contentOf(path), requoted(word));
        }
    }

    void restoresAnEntryThatTheFirstVersionWrapped() {
        const ClientHome home;
        const QString path =
            home.write(".codex/config.toml", "[mcp_servers.a]\nurl   = 'https:/"
                                             "/a.invalid'\nenv_http_headers={K='KEY'}\nodd = 1\n");
        const QByteArray original = contentOf(path);
        const QString wrapped =
            requoted("[mcp_servers.a]\ncommand   = '/usr/bin/toolsluice'\nargs = ['run', '--server', 'a', "
                     "'--grant', 'Codex', '--url', "
                     "'https:/"
                     "/a.invalid', '--header-env', 'K=KEY']\nenv_vars = ['KEY']\nodd = 1\n");
        VERIFY_OK(clients::rewriteFile(home.setting().home, path,
                                       [&](const clients::Document&) { return Result<QString>(wrapped); }));
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(path), original);
    }

    void yamlKeepsItsCommentsAndLayout() {
        const ClientHome home;
        const QString path = home.install("goose");
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(home.statuses(), QStringList({"notes protected", "wiki protected"}));
        for (const char* kept : {"    - '--'\n    - 'npx'\n    - -y   # no prompt\n", "\n\n  # The team",
                                 "# fixed", "      Writes them too.\n"}) {
            VERIFY_CONTAINS(contentOf(path), requoted(kept));
        }
    }

    void entriesThatDifferInVariablesAreDifferentServers() {
        const ClientHome home;
        const auto entry = [](const QByteArray& name, const QByteArray& token) {
            return QByteArray('\'' + name + "': {'command': 'a', 'env': {'A_TOKEN': '" + token + "'}}");
        };
        const auto serverNames = [&] {
            QStringList names;
            for (const clients::FoundFile& file : home.survey()) {
                std::ranges::transform(file.servers, std::back_inserter(names),
                                       &clients::FoundServer::server);
            }
            return names;
        };
        home.write(".cursor/mcp.json", "{'mcpServers': {" + entry("work", "one") + '}' + '}');
        QCOMPARE(home.perform(Action::Protect), "");
        home.write(".lmstudio/mcp.json",
                   "{'mcpServers': {" + entry("own", "two") + ',' + entry("job", "one") + "}}");
        QCOMPARE(serverNames(), QStringList({"work", "own", "work"}));
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(serverNames(), QStringList({"work", "own", "work"}));
    }

    void aKeyInAWordOrAUrlStaysOutOfTheConfig() {
        const ClientHome home;
        home.write(".cursor/mcp.json", "{'mcpServers': {'a': {'command': 'a', 'args': ['-e', "
                                       "'GITHUB_PAT=made-up-1']}, 'b': {'url': 'https:/"
                                       "/b.invalid/?api_key=made-up-2'}}}");
        QCOMPARE(home.perform(Action::Protect), "");
        QVERIFY(!contentOf(home.setting().home.configPath()).contains("made-up"));
        const std::vector<clients::FoundServer> found = home.survey().at(0).servers;
        QVERIFY(!found.at(0).update && !found.at(1).update);
        QCOMPARE(home.perform(Action::Restore) + home.perform(Action::Protect), "");
        QCOMPARE(home.config().servers.size(), 2U);
    }

    void expandsATildeAsTheClientDoes() {
        const ClientHome home;
        const QByteArray text = "{'mcpServers': {'a': {'command': '~/bin/a', 'args': ['~/b'], 'cwd': '~'}}}";
        home.write(".cursor/mcp.json", text);
        home.write(".config/Code/User/mcp.json", text);
        const auto commandIn = [&](int file) {
            return std::get<mcp::CommandSource>(home.survey().at(file).servers.at(0).resolved.value().source);
        };
        const QString folder = platform::homeFolderOf(home.environment);
        QVERIFY(commandIn(0) == (mcp::CommandSource{folder + "/bin/a", {"~/b"}, {}, folder}));
        QCOMPARE(commandIn(1).arguments, QStringList{folder + "/b"});
    }

    void refusesWhatIsNestedTooDeeply() {
        const QByteArray key = QByteArray("a.").repeated(100'000) + 'b';
        const QByteArray lists = QByteArray(100'000, '[');
        for (const auto& [file, text] : QList<std::pair<QString, QByteArray>>{
                 {".codex/config.toml", key + " = 1"},
                 {".codex/config.toml", '[' + key + ']'},
                 {".codex/config.toml", "a = " + lists},
                 {".hermes/config.yaml", "a: " + lists},
                 {".hermes/config.yaml", QByteArray("- ").repeated(100'000)},
                 {".cursor/mcp.json", lists}}) {
            const ClientHome home;
            home.write(file, text);
            VERIFY_CONTAINS(home.reasons(), "cannot be read");
        }
    }
};

REGISTER_TEST(EntryMeaningTest)

} // namespace toolsluice::test

#include "entry_meaning_test.moc"
