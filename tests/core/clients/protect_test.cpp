#include "core/clients/config_file.h"
#include "core/clients/git.h"
#include "core/store/config/grants.h"
#include "tests/core/clients/client_home.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>
#include <QProcess>
#include <QStringEncoder>

using namespace toolsluice;
using namespace toolsluice::test;
using clients::Action;

class ProtectTest : public QObject {
    Q_OBJECT

    static std::vector<std::optional<mcp::ServerSource>> sources(const ClientHome& home) {
        std::vector<std::optional<mcp::ServerSource>> found;
        for (const clients::FoundFile& file : home.survey()) {
            for (const clients::FoundServer& server : file.servers) {
                found.push_back(server.entry.source);
            }
        }
        return found;
    }

    static void edit(const ClientHome& home, const QString& path, const QByteArray& from,
                     const QByteArray& to) {
        QVERIFY(contentOf(path).contains(from));
        home.scratch.write(path, contentOf(path).replace(from, to));
    }

    static void addClientRows() {
        QTest::addColumn<QString>("client");
        for (const clients::Client& client : clients::knownClients()) {
            QTest::newRow(qPrintable(client.id)) << client.id;
        }
    }

private slots:
    void protectsOnceAndRestoresExactly_data() { addClientRows(); }
    void protectsOnceAndRestoresExactly() {
        QFETCH(QString, client);
        const ClientHome home;
        const QString path = home.install(client);
        const QByteArray original = contentOf(path);
        QVERIFY(home.statuses().filter(" unprotected").size() >= 2);
        QCOMPARE(home.survey().at(0).file.client->id, client);

        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(home.statuses().filter(" unprotected"), QStringList());
        const std::vector<clients::FoundServer> found = home.survey().at(0).servers;
        QVERIFY(std::ranges::none_of(found, [](const auto& each) { return each.update.has_value(); }));
        const QByteArray wrapped = contentOf(path);
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(contentOf(path), wrapped);
        QCOMPARE(clients::readBackups(home.setting().home, path).size(), 1U);

        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(path), original);
    }

    void restoresTheSameServersWithoutBackups_data() { addClientRows(); }
    void restoresTheSameServersWithoutBackups() {
        QFETCH(QString, client);
        const ClientHome home;
        const QString path = home.install(client);
        const auto before = sources(home);
        QCOMPARE(home.perform(Action::Protect), "");
        QVERIFY(QDir(clients::backupFolder(home.setting().home, path)).removeRecursively());
        QCOMPARE(home.perform(Action::Restore), "");
        QVERIFY(sources(home) == before);
        QVERIFY2(!contentOf(path).toLower().contains("toolsluice"), contentOf(path));
    }

    void restoreKeepsLaterEdits() {
        const ClientHome home;
        const QString path = home.install("claude-desktop");
        QByteArray expected = contentOf(path);
        QCOMPARE(home.perform(Action::Protect), "");
        for (const auto& [from, to] : {std::pair{"Ctrl+Space", "Alt+Space"},
                                       {"/srv/projects", "/srv/other"},
                                       {"made-up-secret-value", "rotated"}}) {
            edit(home, path, from, to);
            expected.replace(from, to);
        }
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(path), expected);
    }

    void headerValuesMoveToTheEnvironment() {
        const ClientHome home;
        const QString path = home.install("vscode");
        QCOMPARE(home.perform(Action::Protect), "");
        const clients::Document document = clients::readDocument(path).value();
        const clients::Node& entry = *document.find({"servers", "code-host"});
        QCOMPARE(entry.find({"env", "TOOLSLUICE_HEADER_AUTHORIZATION"})->text, "Bearer ${input:token}");
        QCOMPARE(entry.member("type")->text, "stdio");
        const QString arguments = document.sourceOf(entry.member("args")->span);
        VERIFY_CONTAINS(arguments, "Authorization=TOOLSLUICE_HEADER_AUTHORIZATION");
        QVERIFY(!arguments.contains("Bearer"));
        for (const char* comment : {"falls back to SSE", "asked for once", "old-server", "pinned"}) {
            VERIFY_CONTAINS(document.text(), comment);
        }
    }

    void clientsShareAServerUnlessItsEnvironmentDiffers() {
        const ClientHome home;
        for (const char* client : {"claude-desktop", "claude-code", "codex", "cursor"}) {
            home.install(client);
        }
        QCOMPARE(home.perform(Action::Protect), "");
        const store::Config config = home.config();
        QCOMPARE(config.grantsOf("filesystem").size(), 2U);
        QCOMPARE(
            std::get<mcp::CommandSource>(config.findServer("filesystem-2")->source).environment.value("LOG"),
            "quiet");
        QCOMPARE(config.grantsOf("filesystem-2").size(), 1U);
        QCOMPARE(std::get<mcp::CommandSource>(config.findServer("db")->source).arguments.last(),
                 QString("sqlite:") + "/" + "/" + "/dev.db");
        QCOMPARE(std::get<mcp::CommandSource>(config.findServer("db-2")->source).program, "docker");
    }

    void aRelativePathInTwoProjectsIsTwoServers() {
        ClientHome home;
        for (const QString project : {"one", "two"}) {
            home.scratch.write(project + "/dist/index.js", "");
            home.scratch.write(
                project + "/.mcp.json",
                requoted("{'mcpServers': {'own': {'command': 'node', 'args': ['dist/index.js']}, "
                         "'shared': {'command': 'npx', 'args': ['-y', '@scope/server']}}}"));
            home.added << home.scratch.path(project);
        }
        QCOMPARE(home.perform(Action::Protect), "");
        QStringList names;
        for (const store::Server& server : home.config().servers) {
            names << server.name;
        }
        QCOMPARE(names, QStringList({"own", "shared", "own-2"}));
    }

    void keepsSymlinkModeAndEncoding() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        const ClientHome home;
        const QString link = home.install("zed");
        const QString text =
            QChar(QChar::ByteOrderMark) + QString::fromUtf8(contentOf(link)).replace('\n', "\r\n");
        const QByteArray original = QStringEncoder(QStringConverter::Utf16LE)(text);
        const QString target = home.scratch.write("dotfiles/zed.json", original);
        QVERIFY(QFile::remove(link) && QFile::link(target, link));
        QFile::setPermissions(target, QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup);
        const auto mode = QFile::permissions(target);

        QCOMPARE(home.perform(Action::Protect), "");
        QVERIFY(contentOf(target) != original && contentOf(target).startsWith("\xff\xfe"));
        QVERIFY(QFileInfo(link).isSymLink());
        QCOMPARE(QFile::permissions(target), mode);
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(target), original);
    }

    void aBadFileIsNamedAndStopsNoOther() {
        const ClientHome home;
        const QString broken = home.scratch.write(".cursor/mcp.json", "{\"mcpServers\": {");
        const QString readOnly = home.install("windsurf");
        QFile::setPermissions(readOnly, QFile::ReadOwner);
        home.install("zed");
        const CommandOutput output = home.scratch.run({"clients", "protect"});
        QCOMPARE(output.exitCode, 1);
        VERIFY_CONTAINS(output.err, broken + " cannot be read. Line 1");
        VERIFY_CONTAINS(output.err, readOnly + " is read-only");
        const CommandOutput missing = home.scratch.run({"clients", "list", "--file", "missing.json"});
        QCOMPARE(missing.exitCode, 1);
        VERIFY_CONTAINS(missing.err, "missing.json");
        QVERIFY(!missing.out.contains("Zed"));
        QVERIFY(home.statuses().contains("newer protected"));
        QVERIFY(home.config().findServer("memory") == nullptr);
    }

    void saysThatAFileHoldsNoServers() {
        const ClientHome home;
        home.scratch.write(".cursor/mcp.json", "");
        VERIFY_CONTAINS(home.scratch.run({"clients", "list"}).out, "(no servers)");
    }

    void protectsAUrlThatOnlyTheClientCanComplete() {
        const ClientHome home;
        const QByteArray original = requoted("{'mcpServers': {'host': {'url': 'https:/"
                                             "/${input:host}/mcp'}, "
                                             "'port': {'url': 'http:/"
                                             "/localhost:${input:port}/mcp'}, "
                                             "'whole': {'url': '${input:url}'}, 'none': {'url': ''}}}");
        const QString path = home.scratch.write(".cursor/mcp.json", original);
        VERIFY_CONTAINS(home.scratch.run({"clients", "list"}).out, "$(input:host)/mcp");
        QCOMPARE(home.perform(Action::Protect), "");
        QCOMPARE(home.statuses(),
                 QStringList({"host protected", "port protected", "whole protected", "none unsupported"}));
        QCOMPARE(home.config().servers.size(), 3U);
        VERIFY_CONTAINS(contentOf(path), requoted("'--url', '${input:url}'"));
        VERIFY_CONTAINS(home.scratch.run({"scan", "--server", "host"}).err, "must be a whole http");
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(path), original);
    }

    void aPreviewMasksKeysWhereverTheyStand() {
        const ClientHome home;
        home.scratch.write(".cursor/mcp.json",
                           requoted("{'mcpServers': {'a': {'command': 'a', 'args': ['--no-auth', '--quiet', "
                                    "'--api-key', 'made-up-1']}, "
                                    "'b': {'url': 'https:/"
                                    "/b.invalid/mcp?k=made-up-2', "
                                    "'headers': {'X-Team': 'made-up-3', 'X-User': '${env:USER_ID}'}}}}"));
        const QString preview = home.scratch.run({"clients", "protect", "--dry-run"}).out;
        QVERIFY2(!preview.contains("made-up"), qPrintable(preview));
        VERIFY_CONTAINS(preview, "--quiet");
        VERIFY_CONTAINS(preview, "${env:USER_ID}");
    }

    void leavesAWholeCommandLineAlone() {
        const ClientHome home;
        home.scratch.write(
            ".cursor/mcp.json",
            requoted(
                "{'mcpServers': {'a': {'command': 'npx -y a'}, "
                "'b': {'command': '/opt/my tools/b'}, 'c': {'command': 'npx -y c', 'args': []}, "
                "'d': {'command': 'uv run', 'args': ['d.py']}, 'e': {'command': '/opt/Drive - Work/e'}}}"));
        QCOMPARE(home.statuses(), QStringList({"a unsupported", "b unprotected", "c unsupported",
                                               "d unsupported", "e unprotected"}));
    }

    void removingAServerNamesTheClientsThatUseIt() {
        const ClientHome home;
        home.install("zed");
        QCOMPARE(home.perform(Action::Protect), "");
        VERIFY_CONTAINS(home.scratch.run({"server", "remove", "newer"}).err, "Zed still goes through it");
    }

    void startsAgainIfTheFileChangesMeanwhile() {
        const ClientHome home;
        const QString path = home.scratch.write("a.json", "{\"a\": 1}");
        int attempts = 0;
        VERIFY_OK(clients::rewriteFile(home.setting().home, path, [&](const clients::Document& document) {
            if (++attempts == 1) {
                home.scratch.write(path, "{\"a\": 2}");
            }
            return Result<QString>(document.text() + '\n');
        }));
        QCOMPARE(contentOf(path), "{\"a\": 2}\n");
    }

    void noticesAndRepairsAMovedProgram() {
        ClientHome home;
        const QString path = home.install("windsurf");
        const QByteArray original = contentOf(path);
        home.program = "/opt/old/toolsluice";
        QCOMPARE(home.perform(Action::Protect), "");
        home.program = toolsluicePath();
        QCOMPARE(home.statuses(), QStringList({"design moved", "memory moved"}));
        QCOMPARE(home.perform(Action::Protect), "");
        VERIFY_OK(store::revokeGrant(home.setting().home, "design", "Windsurf"));
        QCOMPARE(home.statuses(), QStringList({"design cut-off", "memory protected"}));
        QCOMPARE(home.perform(Action::Restore), "");
        QCOMPARE(contentOf(path), original);
    }

    void skipsAFileTrackedByGitUnlessChosen() {
        SKIP_ON_WINDOWS("It needs git.");
        const ClientHome home;
        const QByteArray original = contentOf(sourcePath("tests/fixtures/clients/claude-desktop.json"));
        const QString path = home.scratch.write("shop/.mcp.json", original);
        QCOMPARE(QProcess::execute("git", {"-C", home.scratch.path("shop"), "init", "-q"}), 0);
        QVERIFY(!clients::isTrackedByGit(path));
        QCOMPARE(QProcess::execute("git", {"-C", home.scratch.path("shop"), "add", "."}), 0);
        VERIFY_CONTAINS(home.scratch.run({"clients", "protect", "--project", "shop"}).err, "git tracks");
        QCOMPARE(contentOf(path), original);
        QCOMPARE(home.scratch.run({"clients", "protect", "--file", path}).exitCode, 0);
        VERIFY_CONTAINS(contentOf(path), "Claude Code");
    }

    void dryRunShowsTheChangeAndWritesNothing() {
        const ClientHome home;
        const QString path = home.install("claude-desktop");
        const QByteArray original = contentOf(path);
        const CommandOutput output = home.scratch.run({"clients", "protect", "--dry-run", "Claude Desktop"});
        VERIFY_CONTAINS(output.out, "Would protect filesystem");
        VERIFY_CONTAINS(output.out, "\"--grant\", \"Claude Desktop\"");
        QVERIFY(!output.out.contains("made-up-secret-value"));
        QCOMPARE(contentOf(path), original);
        QVERIFY(home.config().servers.empty());
    }

    void passesAnEditOfTheServerOnToItsEntry() {
        const ClientHome home;
        const QString path = home.install("vscode");
        QCOMPARE(home.perform(Action::Protect), "");
        const auto update = [&](const mcp::ServerSource& after) {
            clients::FoundFile file = home.survey().at(0);
            std::erase_if(file.servers, [](const auto& each) { return each.entry.name != "browser"; });
            const clients::SourceEdit change{home.config().findServer("browser")->source, after};
            return clients::perform(Action::Update, home.setting(), file, change)
                .value()
                .at(0)
                .problem.value_or(Error())
                .message;
        };
        const QByteArray wrapped = contentOf(path);
        VERIFY_CONTAINS(update(mcp::UrlSource{.url = QUrl("https://a.invalid/")}),
                        "cannot turn from a command");
        QCOMPARE(contentOf(path), wrapped);

        auto source = std::get<mcp::CommandSource>(home.config().findServer("browser")->source);
        source.arguments = QStringList{"browser-server@2.0.0", "--read-only"};
        source.environment.insert("LEVEL", "2");
        QCOMPARE(update(source), "");
        QVERIFY(home.statuses().contains("browser protected"));
        QCOMPARE(home.perform(Action::Restore), "");
        const auto restored = std::get<mcp::CommandSource>(sources(home).at(1).value());
        QCOMPARE(restored.arguments, source.arguments);
        QCOMPARE(restored.environment.value("LEVEL"), "2");
        VERIFY_CONTAINS(contentOf(path), "${userHome}");
    }
};

REGISTER_TEST(ProtectTest)

#include "protect_test.moc"
