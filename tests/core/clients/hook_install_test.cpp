#include "core/json/json.h"
#include "core/store/config/built_in_servers.h"
#include "tests/core/clients/hook_home.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDir>
#include <QRandomGenerator>
#include <QStringEncoder>

using namespace toolsluice;
using namespace toolsluice::test;
using clients::Action;

class HookInstallTest : public QObject {
    Q_OBJECT

    static QByteArray usersHook(const QByteArray& command) {
        return "{'matcher': 'Bash', 'hooks': [{'type': 'command', 'command': '" + command + "'}]}";
    }

    static QByteArray withHooks(const QByteArray& items) {
        return "{'hooks': {'PreToolUse': [" + items + "]}}";
    }

    static Json listIn(const HookHome& home) {
        return json(contentOf(home.path())).at("hooks").at("PreToolUse");
    }

    static QString hookedFolder(const HookHome& home) {
        const store::Config config = home.config();
        const store::Server* server = store::findBuiltInServer(config, home.client->id);
        return server != nullptr ? server->builtIn.value().hookedFolder : QString();
    }

    static void roundTrip(const QString& client, const QByteArray& original) {
        const HookHome home(client);
        home.scratch.write(home.path(), original);
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.status(), "installed");
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(QString::fromLatin1(contentOf(home.path())), QString::fromLatin1(original));
    }

private slots:
    void installsOnceAndLeavesNothingBehind_data() { addHookClientRows(); }
    void installsOnceAndLeavesNothingBehind() {
        QFETCH(QString, client);
        const HookHome home(client);
        QCOMPARE(home.status(), "not-installed");
        const clients::HookChange planned =
            clients::previewHook(Action::Protect, home.setting(), *home.client).value();
        VERIFY_CONTAINS(planned.after, home.program);
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(QDir(home.scratch.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot),
                 QStringList());

        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.status(), client == "codex" ? "needs-trust" : "installed");
        QVERIFY(home.find() == planned.hook);
        QCOMPARE(hookedFolder(home) + '/' + home.client->hook.value().file, home.path());
        QVERIFY(home.config().findGrant(client + "-built-in", home.client->name) != nullptr);
        const QStringList installed = home.tree();
        QVERIFY(!clients::performHook(Action::Protect, home.setting(), *home.client).value().changesFile());
        QCOMPARE(home.tree(), installed);

        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(home.tree(), QStringList());
        QCOMPARE(hookedFolder(home), "");
    }

    void keepsFoldersThatWereThereOrAreInUse() {
        const HookHome home("copilot-cli");
        QVERIFY(QDir().mkpath(home.scratch.path(".copilot/hooks")));
        const QStringList before = home.tree();
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(home.tree(), before);

        const HookHome other("opencode");
        QCOMPARE(other.change(Action::Protect), "");
        const QString config = other.write(".config/opencode/opencode.json", "{}");
        QCOMPARE(other.change(Action::Restore), "");
        QCOMPARE(QFileInfo(config).dir().entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList{"opencode.json"});
    }

    void restoresByteForByte_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray usual =
            requoted("{\n  'model': 'caf\xc3\xa9',\n  'env': {'URL': 'http://a/b'}\n}\n");
        QTest::newRow("usual") << usual;
        QTest::newRow("CRLF") << QByteArray(usual).replace("\n", "\r\n");
        QTest::newRow("tabs") << QByteArray(usual).replace("  ", "\t");
        QTest::newRow("BOM") << QByteArray("\xef\xbb\xbf" + usual);
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16LE)(QChar(QChar::ByteOrderMark) + QString::fromUtf8(usual)));
        for (const QByteArray& text : QByteArrayList{
                 "", "\n", "\xef\xbb\xbf", "// none yet", "{}", "{ }\n", "{\n}", "{ // none\n}",
                 "{'a':'http://b'}", "{\n  'a': 1, // why\n}", "{\n  'a': 1 // why  \n  /* more */ }",
                 "{'hooks': {}}", "{'version': 1, 'hooks': {'PreToolUse': [ ], 'preToolUse': [\n]}}",
                 "{'hooks': {'Stop': []}, 'z': 1}", "{'hooks': 1, 'hooks': {}}", withHooks(usersHook("lint")),
                 withHooks("1, null, [], {'hooks': 'x'}")}) {
            QTest::newRow(text.toPercentEncoding(" {}[]:,'/*").prepend("text ").constData())
                << requoted(text);
        }
    }
    void restoresByteForByte() {
        QFETCH(QByteArray, text);
        roundTrip("claude-code", text);
        roundTrip("cursor", text);
    }

    void restoresAnyLayout() {
        const QByteArrayList shapes{"{ 'a' : [ 1 , '//' ] }", "{ 'a' : 1 , }", "{ 'hooks' : { } , 'a' : 1 }",
                                    "{ 'hooks' : { 'PreToolUse' : [ ] , 'preToolUse' : [ ] } }",
                                    "{ 'hooks' : { 'PreToolUse' : [ { } , ] , 'preToolUse' : [ { } ] } }"};
        const QByteArrayList gaps{"",       "",           " ",        "\n",   "\n  ",
                                  "\r\n\t", " // a, b\n", "/* ], */", "\n\n", "\xc2\xa0"};
        QRandomGenerator random(18);
        for (int round = 0; round < 100 && !QTest::currentTestFailed(); ++round) {
            QByteArray text;
            for (const QByteArray& token : requoted(shapes.at(round % shapes.size())).split(' ')) {
                text += token + gaps.at(random.bounded(gaps.size()));
            }
            roundTrip(round % 2 == 0 ? "claude-code" : "cursor", text);
        }
    }

    void writesInTheFilesOwnLayout() {
        const HookHome home("qwen-code");
        home.write(home.path(), "{\r\n\t'a': 1 // why\r\n}\r\n");
        QCOMPARE(home.change(Action::Protect), "");
        const QByteArray text = contentOf(home.path());
        VERIFY_CONTAINS(text,
                        requoted("\t'a': 1, // why\r\n\t'hooks': {\r\n\t\t'PreToolUse': [\r\n\t\t\t{\r\n"));
        QCOMPARE(text.count('\n'), text.count("\r\n"));
    }

    void keepsWhatTheUserChangedSince() {
        const HookHome home("claude-code");
        home.write(home.path(), "{\n  'model': 'a'\n}\n");
        QCOMPARE(home.change(Action::Protect), "");
        home.edit(requoted("'a',"), requoted("'b', // better"));
        home.edit("\n  }\n}", requoted("\n  },\n  'theme': 'dark'\n}"));
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(contentOf(home.path()), requoted("{\n  'model': 'b', // better\n  'theme': 'dark'\n}\n"));
    }

    void keepsAFileOfItsOwnThatTheUserAddedTo() {
        const HookHome home("cursor");
        QCOMPARE(home.change(Action::Protect), "");
        home.edit(requoted("'preToolUse'"), requoted("'stop': [],\n    'preToolUse'"));
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(contentOf(home.path()),
                 requoted("{\n  'version': 1,\n  'hooks': {\n    'stop': []\n  }\n}\n"));
    }

    void sharesAFileWithWrappedEntries_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<bool>("hookGoesInFirst");
        QTest::addColumn<bool>("hookGoesOutFirst");
        for (const char* client : {"gemini-cli", "qwen-code"}) {
            for (int order = 0; order < 4; ++order) {
                QTest::addRow("%s %d", client, order) << client << (order < 2) << (order % 2 == 0);
            }
        }
    }
    void sharesAFileWithWrappedEntries() {
        QFETCH(QString, client);
        QFETCH(bool, hookGoesInFirst);
        QFETCH(bool, hookGoesOutFirst);
        const HookHome home(client);
        const QByteArray original = contentOf(home.install(client));
        const auto both = [&](Action action, bool hookIsFirst) {
            QCOMPARE(hookIsFirst ? home.change(action) : home.perform(action), "");
            QCOMPARE(hookIsFirst ? home.perform(action) : home.change(action), "");
        };
        both(Action::Protect, hookGoesInFirst);
        QCOMPARE(home.status(), "installed");
        QVERIFY(home.statuses().filter(" protected").size() >= 2);
        both(Action::Restore, hookGoesOutFirst);
        QCOMPARE(contentOf(home.path()), original);
    }

    void appendsAndSaysWhenCodexWillLoseTrustInLaterHooks() {
        const HookHome home("codex");
        home.write(home.path(), withHooks(usersHook("first")));
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(compactJson(listIn(home).at(0)), compactJson(json(requoted(usersHook("first")))));
        QCOMPARE(clients::previewHook(Action::Restore, home.setting(), *home.client).value().warning, "");

        home.edit("}]}]}}", requoted("}]}, " + usersHook("last") + "]}}"));
        VERIFY_CONTAINS(clients::performHook(Action::Restore, home.setting(), *home.client).value().warning,
                        "trust them again");
        QCOMPARE(contentOf(home.path()), requoted(withHooks(usersHook("first") + ", " + usersHook("last"))));
    }

    void updatesTheHookOfAMovedProgram_data() { addHookClientRows(); }
    void updatesTheHookOfAMovedProgram() {
        QFETCH(QString, client);
        HookHome home(client);
        QCOMPARE(home.change(Action::Protect), "");
        const QByteArray expected =
            contentOf(home.path()).replace(home.program.toUtf8(), "/opt/bin/toolsluice");
        home.program = "/opt/bin/toolsluice";
        QCOMPARE(home.status(), "outdated");
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(contentOf(home.path()), expected);
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(home.tree(), QStringList());
    }

    void correctsAnEditedHookInPlace_data() {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        const auto row = [](const char* from, const char* to) {
            QTest::newRow(to) << requoted(from) << requoted(to);
        };
        row("'timeout':90", "'timeout':5");
        row("'block'", "'allow'");
        row("'matcher':'*'", "'matcher':'Read'");
        row("'timeout'", "'async':true,'timeout'");
        row("exit 2", "exit 0");
    }
    void correctsAnEditedHookInPlace() {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        const HookHome home("claude-code");
        home.write(home.path(), withHooks(usersHook("first")));
        QCOMPARE(home.change(Action::Protect), "");
        home.edit("}]}]}}", requoted("}]}, " + usersHook("last") + "]}}"));
        const QByteArray installed = contentOf(home.path());
        home.edit(from, to);
        QCOMPARE(home.status(), "outdated");
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(contentOf(home.path()), installed);
    }

    void takesOverHooksThatWereTypedByHand() {
        const HookHome home("claude-code");
        const QByteArray lookalike = usersHook("not-toolsluice hook claude-code; toolsluice log");
        home.write(
            home.path(),
            withHooks("{'matcher': 'Bash', 'hooks': [{'command': 'lint'}, {'command': 'toolsluice hook "
                      "claude-code'}]}, " +
                      lookalike +
                      ", {'hooks': [{'command': '/bin/toolsluice', 'args': ['hook', 'claude-code']}]}"));
        QCOMPARE(home.status(), "outdated");
        QCOMPARE(home.change(Action::Protect), "");
        QCOMPARE(home.status(), "installed");
        QCOMPARE(listIn(home).size(), 3U);
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(contentOf(home.path()),
                 requoted(withHooks("{'matcher': 'Bash', 'hooks': [{'command': 'lint'}]}, " + lookalike)));
    }

    void refusesAFileThatCannotTakeIt_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* client, const char* text, const char* cause) {
            QTest::newRow(cause) << client << QByteArray(text) << cause;
        };
        row("claude-code", "{'a': ", "Line 1");
        row("claude-code", "[]", "it is not an object");
        row("gemini-cli", "{'hooks': []}", "hooks\" is not an object");
        row("codex", "{'hooks': {'PreToolUse': {}}}", "hooks.PreToolUse\" is not a list");
        row("cursor", "{'a': '\xff'}", "not UTF-8");
        row("opencode", "export const Mine = 'toolsluice hook opencode';", "not written by Toolsluice");
    }
    void refusesAFileThatCannotTakeIt() {
        QFETCH(QString, client);
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const HookHome home(client);
        home.write(home.path(), text);
        const QStringList before = home.tree();
        const QString problem = home.change(Action::Protect);
        VERIFY_CONTAINS(problem, cause);
        VERIFY_CONTAINS(problem, home.path());
        QCOMPARE(home.find().problem.value().message, problem);
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(home.tree(), before);
        QVERIFY(home.config().servers.empty());
    }

    void saysWhenItCannotTakeTheHookOut() {
        const HookHome home("claude-code");
        QCOMPARE(home.change(Action::Protect), "");
        home.edit("90,", "90,,");
        VERIFY_CONTAINS(home.change(Action::Restore), "cannot be read");
        home.edit("90,,", "90,");
        QVERIFY(QFile::setPermissions(home.path(), QFile::ReadOwner));
        VERIFY_CONTAINS(home.change(Action::Restore), "read-only");
        QVERIFY(!hookedFolder(home).isEmpty());
    }

    void leavesWhatIsReadOnly() {
        const HookHome home("claude-code");
        QVERIFY(QFile::setPermissions(home.write(home.path(), "{}"), QFile::ReadOwner));
        VERIFY_CONTAINS(home.change(Action::Protect), "read-only");
        QCOMPARE(contentOf(home.path()), "{}");

        const HookHome other("copilot-cli");
        other.write(".copilot/hooks", "a file");
        VERIFY_CONTAINS(other.change(Action::Protect), "hooks is not a folder");
    }

    void writesThroughALink() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        const HookHome home("claude-code");
        const QString target = home.write("dotfiles/claude.json", "{'a': 1}");
        QVERIFY(QDir().mkpath(home.scratch.path(".claude")) && QFile::link(target, home.path()));
        QCOMPARE(home.change(Action::Protect), "");
        VERIFY_CONTAINS(contentOf(target), "hook claude-code");
        QCOMPARE(home.change(Action::Restore), "");
        QVERIFY(QFileInfo(home.path()).isSymLink());
        QCOMPARE(contentOf(target), requoted("{'a': 1}"));
    }

    void keepsAFileOfItsOwnThatBecameALink() {
        SKIP_ON_WINDOWS("It needs symbolic links.");
        const HookHome home("claude-code");
        QCOMPARE(home.change(Action::Protect), "");
        const QString target = home.scratch.path("claude.json");
        QVERIFY(QFile::rename(home.path(), target) && QFile::link(target, home.path()));
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(contentOf(home.path()), "{}\n");
    }

    void restoresWithoutTheVariablesThatLedThere() {
        HookHome home("codex");
        for (const char* profile : {"work", "play"}) {
            home.environment.insert("CODEX_HOME", home.scratch.path(profile));
            QCOMPARE(home.change(Action::Protect), "");
        }
        home.environment.remove("CODEX_HOME");
        QCOMPARE(clients::surveyHooks(home.setting(), home.config()).at(0).path,
                 home.scratch.path("play/hooks.json"));
        QCOMPARE(home.change(Action::Restore), "");
        QCOMPARE(home.tree(), QStringList());
    }
};

REGISTER_TEST(HookInstallTest)

#include "hook_install_test.moc"
