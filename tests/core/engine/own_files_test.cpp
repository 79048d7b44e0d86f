#include "core/effects/call_reader.h"
#include "core/engine/own_files.h"
#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/platform/paths.h"
#include "core/store/config/local_environment.h"
#include "tests/core/fronts/http_rig.h"
#include "tests/core/gateway/session_rig.h"
#include "tests/core/policy/other_systems.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>

namespace toolsluice::test {

class OwnFilesTest : public QObject {
    Q_OBJECT

    /// Its server works in "project", where the policy and a client's config are.
    static engine::OwnFiles guardOf(const Scratch& scratch) {
        const QDir root(scratch.path());
        root.mkpath("project/src");
        root.mkpath("toolsluice");
        const QString policy = scratch.write("project/my policy.json", "{}");
        QFile::link(policy, root.filePath("project/alias"));
        QFile::link(scratch.home(), root.filePath("project/door"));
        QFile::link(root.filePath("project/src"), root.filePath("deep"));
        QFile::link(scratch.write("real.json", "{}"), root.filePath("linked.json"));
        store::Config config;
        config.servers.push_back({.name = "s", .policyPath = policy});
        config.grants.push_back({.server = "s", .label = "g", .policyPath = scratch.path("linked.json")});
        config.settings.protectedFiles = {scratch.path("project/.mcp.json"),
                                          platform::homeFolder() + "/client.json"};
        const mcp::CommandSource source{.arguments = {"project"}, .folder = scratch.path()};
        return {store::Home::at(scratch.home()),
                config,
                {scratch.path("chosen.json")},
                store::environmentOf(source).bases};
    }

private slots:
    void knowsTheSpellingsOfWindows() {
        effects::Environment computer = windowsComputer();
        computer.bases << "C:/Users/ann/app";
        const engine::OwnFiles guard({"C:/Users/ann/app/p.json", "//nas/team/base.json"},
                                     {"C:/Users/ann/AppData/Roaming/Toolsluice"}, computer);
        const auto isOurs = [&](const QString& text) { return guard.findIn({{"any", text}}).has_value(); };
        for (const char* text : {R"(c:\users\ANN\app\P.JSON)",
                                 R"(\\?\C:\Users\ann\app\p.json)",
                                 "p.json.",
                                 "p.json . ",
                                 "p.json::$DATA",
                                 R"(.\x\..\p.json)",
                                 R"(~\app\p.json)",
                                 R"(%USERPROFILE%\app\p.json)",
                                 R"(%APPDATA%\toolsluice\config.json)",
                                 R"($env:APPDATA\Toolsluice)",
                                 R"(\Users\ann\app\p.json)",
                                 "/c/Users/ann/app/p.json",
                                 "C:p.json",
                                 "file:///C|/Users/ann/app/p.json",
                                 "file:///C:/Users/ann/app/p.json",
                                 "file://C:/Users/ann/app/p.json",
                                 R"(\\localhost\c$\Users\ann\app\p.json)",
                                 R"(C:\Users\ann\AppData\Roaming\TOOLSL~1\a)",
                                 R"(..\AppData\Roaming\Toolsluice.\a)",
                                 R"(\\?\Volume{1}\Users\ann\app\p.json)",
                                 R"(\\127.0.0.1\Users\ann\app\p.json)",
                                 R"(\\NAS\team\base.json)"}) {
            QVERIFY2(isOurs(text), text);
        }
        for (const char* text : {"p.json2", R"(D:\Users\ann\app\p.json)", R"(\\.\pipe\docker_engine)",
                                 "%TEMP%", "", R"(\\nas\team\a)", "// A comment", "//. A comment", "//? Why",
                                 "// 1", "//localhost:3000/a", "//localhost/api/a", R"(\\.\\d+)", R"(\\1\\2)",
                                 R"(\\wsl.localhost\Ubuntu\p.json)", R"(\\d+\\s)", "a: b"}) {
            QVERIFY2(!isOurs(text), text);
        }
        const auto touches = [&](const char* line) {
            return guard.findAmong(effects::readValue(effects::Role::Command, line, computer)) != nullptr;
        };
        QVERIFY(touches("del P.json"));
        QVERIFY(touches(R"(rd /s ..\AppData)"));
        QVERIFY(touches("Toolsluice.EXE clients restore"));
        QVERIFY(!touches("toolsluice.exe log"));
    }

    void ignoresLetterCaseOnMacOs() {
        const engine::OwnFiles guard({"/Users/ann/p.json"}, {}, macComputer());
        for (const char* text : {"/users/ann/P.json", "/System/Volumes/Data/Users/ann/p.json", "/.vol/1/2"}) {
            QVERIFY2(guard.findIn({{"any", text}}), text);
        }
        QVERIFY(!guard.findIn({{"any", "/Users/ann/q.json"}}));
    }

    void tellsOurFilesFromOthers_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("isOurs");
        for (const char* text :
             {"@/project/my policy.json", " @//project/./my policy.json\n", "my policy.json",
              "./src/../.mcp.json", "missing/../my policy.json", "project/.mcp.json", ".mcp.json", "alias",
              "door/new/file", "@/project/door", "@/deep/../my policy.json", "@/deep/../chosen.json",
              "@/real.json", "@/toolsluice", "@/toolsluice/policies/new.json", "~/client.json",
              "$HOME/client.json", "file://@/project/my%20policy.json",
              "FILE://localhost@/toolsluice/store.db"}) {
            QTest::newRow(text) << text << true;
        }
        for (const char* text : {"", ".", "..", "/", "~", "@", "@/project", "src/main.cpp",
                                 "@/toolsluice-notes/a", "@/project/my policy.json.bak", "config.json",
                                 "Edit my policy.json by hand", "file:", "https://example.com/.mcp.json"}) {
            QTest::newRow(qPrintable(QString("not ") + text)) << text << false;
        }
    }

    void tellsOurFilesFromOthers() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        QFETCH(QString, text);
        QFETCH(bool, isOurs);
        const Scratch scratch;
        const Json arguments{{"p", text.replace('@', QDir::cleanPath(scratch.path()))}};
        QCOMPARE(guardOf(scratch).findIn(arguments).has_value(), isOurs);
    }

    void seesTheEffectsOfCommandsAndMoves_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<bool>("isOurs");
        for (const char* command :
             {"cd project && echo x > .mcp.json", "sed -i s/a/b/ project/alias", "cat project/door/*",
              "rm project/*.json", "mv project other", "rm -r .", "find . -delete", "cp -r x chosen.json",
              "sh -c 'rm -rf ~'", "toolsluice server edit s --policy x", "/opt/toolsluice clients restore"}) {
            QTest::newRow(command) << command << true;
        }
        for (const char* command :
             {"ls project", "wc -l project/*", "mv x project", "rm -r project/src", "cp -r project other",
              "echo .mcp.json >> project/.gitignore", "find project -name '*.pyc' -delete",
              "chmod -R u+w project", "toolsluice log --denied"}) {
            QTest::newRow(command) << command << false;
        }
    }

    void seesTheEffectsOfCommandsAndMoves() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        QFETCH(QString, command);
        QFETCH(bool, isOurs);
        const Scratch scratch;
        const engine::OwnFiles guard = guardOf(scratch);
        scratch.write("toolsluice/config.json", "{}");
        const effects::Effects effects = effects::readValue(
            effects::Role::Command, command, store::environmentOf(mcp::CommandSource(), scratch.path()));
        QCOMPARE(guard.findAmong(effects) != nullptr, isOurs);
    }

    void stopsOurOwnCommandsUnlessHarmless() {
        const Scratch scratch;
        const engine::OwnFiles guard = guardOf(scratch);
        const auto isStopped = [&](const QString& line) {
            return guard.findAmong(effects::readValue(effects::Role::Command, line, {})) != nullptr;
        };
        for (const QString words : {"run --server s",
                                    "serve",
                                    "hook codex",
                                    "clients protect x",
                                    "clients restore",
                                    "server add s",
                                    "server edit s",
                                    "server remove s",
                                    "server accept s",
                                    "server login s",
                                    "server logout s",
                                    "grant add s g",
                                    "grant revoke s g",
                                    "scan -- sh x",
                                    "scan --server s --url u",
                                    "export $X",
                                    "$X",
                                    "server $X",
                                    "--home $X log",
                                    "run --policy --help",
                                    "run -- x --help",
                                    "new-command"}) {
            for (const QString form : {"toolsluice %1", "/opt/toolsluice --home d --verbose %1",
                                       "timeout 5 env A=1 sh -c 'toolsluice --home=d %1'"}) {
                QVERIFY2(isStopped(form.arg(words)), qPrintable(form.arg(words)));
            }
        }
        for (const char* line : {"ls | xargs toolsluice", "toolsluice --home d", "toolsluice-keychain"}) {
            QVERIFY2(isStopped(line), line);
        }
        for (const QString words :
             {"log --search 'clients restore'", "audit", "check a $B", "--help", "--version", "clients list",
              "server", "server edit --help", "scan --server s"}) {
            QVERIFY2(!isStopped("toolsluice " + words), qPrintable(words));
            QVERIFY2(!isStopped("toolsluice --verbose --home d " + words), qPrintable(words));
        }
    }

    void takesNoKnownContentForAPath() {
        const Scratch scratch;
        const engine::OwnFiles guard = guardOf(scratch);
        const effects::ToolRoles known{{{"edits", "*", "new"}, effects::Role::None}};
        QVERIFY(!guard.findIn(json(requoted("{'edits':[{'old':'','new':'.mcp.json'}]}")), known));
        QCOMPARE(guard.findIn(json(requoted("{'edits':[{'new':'a'}],'new':'.mcp.json'}")), known), "/new");
    }

    void noRoleHidesAnEffectFromIt() {
        SessionRig rig(allowingPolicy(requoted("'roles':{'move_file':{'args.source':'none'}}")));
        const QByteArray parent = mcp::quotedJson(rig.scratch().path());
        VERIFY_CONTAINS(rig.ask(callLine(1, "move_file", requoted("'arguments':{'source':") + parent + '}')),
                        "builtin:own-files");
        VERIFY_CONTAINS(
            rig.ask(callLine(2, "list_directory", requoted("'arguments':{'path':") + parent + '}')), "ran");
    }

    void seesThroughPadding() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        const Scratch scratch;
        const engine::OwnFiles guard = guardOf(scratch);
        for (const QString padding : {"./", "/", "x/../"}) {
            const QString path = scratch.path("project") + '/' + padding.repeated(13'000);
            QVERIFY(guard.findIn(Json(path + "alias")));
            QVERIFY(guard.findIn(Json("file:" + path + "alias")));
            QVERIFY(!guard.findIn(Json(path + "src")));
        }
        QVERIFY(guard.findIn(Json(QString("./").repeated(13'000) + "alias")));
    }

    void pointsAtTheArgumentAtAnyDepth() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        const Scratch scratch;
        const engine::OwnFiles guard = guardOf(scratch);
        QCOMPARE(guard.findIn(json(requoted("{'a':[1,null,{'b':['x','alias']}]}"))), "/a/2/b/1");
        QCOMPARE(guard.findIn(json(requoted("{'files':{'./alias':'text'}}"))), "/files/.~1alias");
    }

    void leavesWordsAloneInAServerThatWorksInsideTheHome() {
        const Scratch scratch;
        const store::Home home = store::Home::at(scratch.path());
        scratch.write("config.json", "{}");
        const engine::OwnFiles guard(home, {}, {}, {scratch.path()});
        QVERIFY(!guard.findIn(json(requoted("{'text':'hello','repo':'octo/cat'}"))));
        QVERIFY(guard.findIn(json(requoted("{'path':'config.json'}"))));
    }

    void deniesCallsAndReadsUnderItsRule() {
        SessionRig rig;
        const QByteArray config = mcp::quotedJson("file://" + rig.home().configPath());
        VERIFY_CONTAINS(rig.ask(callLine(1, "t", requoted("'arguments':{'p':[" + config + "]}"))), "Blocked");
        VERIFY_CONTAINS(rig.ask(requestLine(2, "resources/read", requoted("'uri':") + config)), "Blocked");
        QCOMPARE(rig.log().at(0).rule, engine::builtin::ownFiles);
        QCOMPARE(rig.log().at(0).failedArgument, "/p/0");

        const QString client = rig.scratch().path("client.json");
        const QByteArray arguments = requoted("'arguments':{'p':") + mcp::quotedJson(client) + '}';
        VERIFY_CONTAINS(rig.ask(callLine(3, "t", arguments)), "ran");
        VERIFY_OK(store::editConfig(rig.home(), [&](store::Config& edited) {
            edited.settings.protectedFiles << client;
            return Result<>();
        }));
        VERIFY_CONTAINS(rig.ask(callLine(4, "t", arguments)), "Blocked");
    }
};

REGISTER_TEST(OwnFilesTest)

} // namespace toolsluice::test

#include "own_files_test.moc"
