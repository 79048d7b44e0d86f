#include "core/platform/paths.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/server_secrets.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>
#include <QScopeGuard>
#include <QStringEncoder>

#include <thread>

namespace toolsluice::test {

using namespace store;

class ConfigTest : public QObject {
    Q_OBJECT

    static Server filesServer() {
        return {.name = "files", .source = mcp::CommandSource{"npx", {"-y", "é x"}, {{"A", "1"}}, "/srv"}};
    }

private slots:
    void findsTheDefaultHomeWithoutXdgVariables() {
        const QByteArray chosen = qgetenv("TOOLSLUICE_HOME");
        const auto restore = qScopeGuard([&] { qputenv("TOOLSLUICE_HOME", chosen); });
        QCOMPARE(Home::locate().clientArguments(), (QStringList{"--home", chosen}));
        qunsetenv("TOOLSLUICE_HOME");
        const Home plain = Home::locate();
        qputenv("XDG_CONFIG_HOME", chosen + "/elsewhere");
        QVERIFY(Home::locate() == plain);
        QVERIFY(plain.configPath().startsWith(platform::homeFolder()));
        QVERIFY(plain.clientArguments().isEmpty());
    }

    void givesALongHomeOneShortSocket() {
        SKIP_ON_WINDOWS("It reads POSIX modes.");
        const Scratch scratch;
        const QString folder = scratch.path(QString(150, 'x'));
        const auto socket = Home::at(folder).socketPath();
        VERIFY_OK(socket);
        const QString socketFolder = QFileInfo(*socket).path();
        const auto tidy = qScopeGuard([&] { QDir().rmdir(socketFolder); });
        QVERIFY(socket->size() < 90);
        QVERIFY(QFile::link(folder, scratch.path("link")));
        QCOMPARE(Home::at(scratch.path("link")).socketPath().value(), *socket);

        QFile::setPermissions(socketFolder, QFile::permissions(socketFolder) | QFile::WriteOther);
        VERIFY_CONTAINS(errorOf(Home::at(folder).socketPath()), "only you");
    }

    void keepsEveryFileFromOtherUsers() {
        SKIP_ON_WINDOWS("It reads POSIX modes.");
        StoreFixture store;
        VERIFY_OK(addServer(store.home, filesServer()));
        store.record({}, payCall());
        const QFileInfoList entries =
            QDir(store.home.dataFolder()).entryInfoList(QDir::AllEntries | QDir::NoDotDot);
        QVERIFY(entries.size() >= 5);
        for (const QFileInfo& entry : entries) {
            QVERIFY2(!(entry.permissions() & (QFile::ReadGroup | QFile::ReadOther)),
                     qPrintable(entry.filePath()));
        }
    }

    void readsBackWhatItWroteAfterAMove() {
        const StoreFixture store;
        Server local = filesServer();
        local.policyPath = store.home.policiesFolder() + "/files/a.json";
        const Server remote{"remote",
                            mcp::UrlSource{QUrl("https://x.test/a%20b"), {{"K", "V"}}, {{"T", "VAR"}}},
                            std::nullopt, true};
        VERIFY_OK(addServer(store.home, local));
        VERIFY_OK(addServer(store.home, remote));

        QVERIFY(QDir().rename(store.scratch.home(), store.scratch.path("moved")));
        local.policyPath = store.scratch.path("moved/policies/files/a.json");
        const Home moved = Home::at(store.scratch.path("moved"));
        std::vector<Server> servers = readConfig(moved).value().servers;
        for (Server& server : servers) {
            server.source = revealSecrets(moved, server.source).value();
        }
        QVERIFY(servers == (std::vector{local, remote}));
    }

    void keepsUnknownKeysOfAHandEditedFile() {
        const StoreFixture store;
        const QString text =
            "{'later':1,\r\n'settings':{'theme':'dark'},'servers':{'a':{'command':'x','pin':[2]}},"
            "'grants':[{'server':'a','label':'g','until':3}]}";
        QStringEncoder toUtf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        store.scratch.write("toolsluice/config.json", QByteArray(toUtf16(QString(text).replace('\'', '"'))));
        VERIFY_OK(revokeGrant(store.home, "a", "g"));

        const Json written = json(contentOf(store.home.configPath()));
        QVERIFY(written["later"] == 1 && written["settings"]["theme"] == "dark");
        QVERIFY(written["servers"]["a"]["pin"][0] == 2 && written["grants"][0]["until"] == 3);
    }

    /// Version 0.1.0 refuses an entry of "servers" that has no source, and keeps a key that it does not know.
    void keepsBuiltInServersInATableOfTheirOwn() {
        const StoreFixture store;
        VERIFY_OK(addBuiltInServer(store.home, {"codex", "/home/ann/.codex"}, "Codex"));
        const Json before = json(contentOf(store.home.configPath()));
        QVERIFY(before["version"] == 1 && before["servers"].empty());
        QCOMPARE(compactJson(before["built_in"]),
                 requoted("{'codex-built-in':{'client':'codex','hooked_folder':'/home/ann/.codex',"
                          "'policy':'policies/codex-built-in/default.json'}}"));

        VERIFY_OK(addServer(store.home, {.name = "files", .source = mcp::CommandSource{"cat"}}));
        const Json after = json(contentOf(store.home.configPath()));
        QVERIFY(after["built_in"] == before["built_in"] && after["grants"] == before["grants"]);
        QCOMPARE(after["servers"].size(), 1U);
        const Config read = readConfig(store.home).value();
        QVERIFY(read.findServer("codex-built-in")->builtIn == (BuiltIn{"codex", "/home/ann/.codex"}));
    }

    void leavesAFileThatItCannotRead_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << ""
                               << "config.json";
        QTest::newRow("cut") << "{'servers':"
                             << "line 1";
        QTest::newRow("newer") << "{'version':2,'servers':7}"
                               << "newer Toolsluice";
        QTest::newRow("list") << "[]"
                              << "the file must be an object";
        QTest::newRow("port") << "{'settings':{'port':70000}}"
                              << "/settings/port must be";
        QTest::newRow("name") << "{'servers':{'../x':{'command':'x'}}}"
                              << "server's name";
        QTest::newRow("no source") << "{'servers':{'a':{}}}"
                                   << "/servers/a must have";
        QTest::newRow("flag") << "{'grants':[{'server':'a','label':'b','revoked':'yes'}]}"
                              << "true or false";
        QTest::newRow("space") << "{'grants':[{'server':'a ','label':'b'}]}"
                               << "has a space";
        QTest::newRow("twice") << "{'grants':[{'server':'a','label':'b'},{'server':'a','label':'b'}]}"
                               << "repeats";
    }

    void leavesAFileThatItCannotRead() {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const StoreFixture store;
        const QByteArray bytes = text.replace('\'', '"').toUtf8();
        store.scratch.write("toolsluice/config.json", bytes);
        VERIFY_CONTAINS(errorOf(addServer(store.home, filesServer())), cause);
        QCOMPARE(contentOf(store.home.configPath()), bytes);
    }

    void losesNoEditInARace() {
        const StoreFixture store;
        {
            std::vector<std::jthread> editors;
            editors.reserve(8);
            for (int editor = 0; editor < 8; ++editor) {
                editors.emplace_back(
                    [&, editor] { std::ignore = ensureGrant(store.home, "a", QString::number(editor)); });
            }
        }
        QCOMPARE(readConfig(store.home).value().grants.size(), 8U);
    }

    void seesEachEditOfTheSameSizeAtOnce() {
        const StoreFixture store;
        VERIFY_OK(store.home.create());
        LiveConfig live(store.home);
        QCOMPARE(live.current().value()->settings.port, defaultPort);
        for (int port = 1000; port < 1200; ++port) {
            QFile file(store.home.configPath());
            QVERIFY(file.open(QIODevice::WriteOnly));
            file.write(compactJson({{"settings", {{"port", port}}}}));
            file.close();
            const auto config = live.current().value();
            QCOMPARE(config->settings.port, port);
            QVERIFY(live.current().value() == config);
        }
    }

    void acceptsATokenOnlyForItsOwnLiveGrant() {
        const StoreFixture store;
        VERIFY_OK(addServer(store.home, filesServer()));
        const auto works = [&](const QString& server, const QString& token) {
            return authenticate(readConfig(store.home).value(), server, token.toUtf8()) != nullptr;
        };
        VERIFY_OK(ensureGrant(store.home, "files", "Cursor"));
        QVERIFY(!works("files", ""));
        const QString first = addGrant(store.home, "files", "Cursor").value();
        QVERIFY(works("files", first) && !works("other", first));
        QVERIFY(!contentOf(store.home.configPath()).contains(first.toUtf8()));
        VERIFY_CONTAINS(errorOf(addGrant(store.home, "files", "Cursor")), "already");

        const QString second = rotateToken(store.home, "files", "Cursor").value();
        QVERIFY(works("files", second) && !works("files", first));

        VERIFY_OK(revokeGrant(store.home, "files", "Cursor"));
        QVERIFY(!works("files", second));
        QVERIFY(ensureGrant(store.home, "files", "Cursor").value().isRevoked);
        VERIFY_CONTAINS(errorOf(addGrant(store.home, "files", "Cursor")), "revoked");
        VERIFY_CONTAINS(errorOf(rotateToken(store.home, "files", "Cursor")), "revoked");
    }

    void prefersTheFlagThenTheGrantThenTheServer() {
        Config config{.servers = {{.name = "a", .policyPath = "/server"}},
                      .grants = {{"a", "own", "/grant"}, {"a", "plain"}}};
        QCOMPARE(policyPathFor(config, "a", "own", "/flag").value(), "/flag");
        QCOMPARE(policyPathFor(config, "a", "own").value(), "/grant");
        QCOMPARE(policyPathFor(config, "a", "plain").value(), "/server");
        QVERIFY(!policyPathFor(config, "b", "own"));
    }

    void namesServersByWhatTheyRun() {
        const mcp::CommandSource files{"/usr/bin/npx", {"-y", "@scope/server-files@1.2"}};
        const QString name = unregisteredName(files);
        QVERIFY(name.startsWith("npx-"));
        QVERIFY(name != unregisteredName(mcp::CommandSource{"/usr/bin/npx", {"-y", "other"}}));
        VERIFY_OK(checkServerName(unregisteredName(mcp::CommandSource{".é " + QString(99, 'x')})));
        QCOMPARE(suggestServerName({}, files), "server-files");
        QCOMPARE(suggestServerName({}, mcp::CommandSource{"node", {"/srv/notes/dist/index.js"}}), "notes");
        QCOMPARE(suggestServerName({}, mcp::CommandSource{"python3", {"./server.py"}}), "server");
        QCOMPARE(suggestServerName({.servers = {{.name = "Server-Files"}}}, files), "server-files-2");
    }

    void recordsARunWithoutItsSecrets() {
        SKIP_ON_WINDOWS("It names paths that have no drive.");
        const StoreFixture store;
        const mcp::CommandSource source{"x", {"--api-key", "hunter22", "--dir", "/a"}, {{"K", "hunter22"}}};
        VERIFY_OK(recordUnregisteredRun(store.home, "files", source, "/p.json"));
        QVERIFY(!contentOf(store.home.configPath()).contains("hunter22"));
        QCOMPARE(readConfig(store.home).value().unregistered.at(0).policyPath.value(), "/p.json");

        VERIFY_OK(addServer(store.home, filesServer()));
        VERIFY_OK(recordUnregisteredRun(store.home, "files", source, "/p.json"));
        const Config config = readConfig(store.home).value();
        QVERIFY(config.unregistered.empty() && config.servers == std::vector{filesServer()});
    }
};

REGISTER_TEST(ConfigTest)

} // namespace toolsluice::test

#include "config_test.moc"
