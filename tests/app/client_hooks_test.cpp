#include "core/json/json.h"
#include "tests/core/clients/hook_home.h"
#include "tests/support/registry.h"

#include <QProcess>

using namespace toolsluice;
using namespace toolsluice::test;

class ClientHooksTest : public QObject {
    Q_OBJECT

    static Json hooksOf(const ClientHome& home) {
        return json(home.scratch.run({"clients", "list", "--json"}).out.toUtf8()).at("hooks");
    }

private slots:
    void onlyTheFlagInstallsHooks() {
        const HookHome home("gemini-cli");
        home.write(home.path(), "{'mcpServers': {'notes': {'command': 'notes-server'}}}");
        home.write(".claude.json", "{}");
        const QStringList original = home.tree();
        QVERIFY(!home.scratch.run({"clients", "protect"}).out.contains("hook"));
        QCOMPARE(home.status(), "not-installed");
        QCOMPARE(home.scratch.run({"clients", "restore"}).exitCode, 0);

        const CommandOutput output = home.scratch.run({"clients", "protect", "--built-in"});
        QCOMPARE(output.exitCode, 0);
        VERIFY_CONTAINS(output.out, "Protected notes");
        VERIFY_CONTAINS(output.out, "Installed the hook for Claude Code");
        VERIFY_CONTAINS(output.out, "only in folders that you trust");
        QCOMPARE(output.out.count("Installed"), 2);
        QCOMPARE(home.scratch.run({"clients", "protect", "--built-in"}).out, "Nothing to change.\n");

        VERIFY_CONTAINS(home.scratch.run({"clients", "restore"}).out, "Removed the hook for Gemini CLI");
        QCOMPARE(home.tree(), original);
        QCOMPARE(home.scratch.run({"clients", "restore"}).out, "Nothing to change.\n");
    }

    void aNamedClientNeedsAHookFormButNoFiles() {
        const HookHome home("codex");
        VERIFY_CONTAINS(home.scratch.run({"clients", "protect", "--built-in"}).err,
                        "No client that takes a hook");
        home.install("zed");
        const QStringList before = home.tree();
        const CommandOutput refused = home.scratch.run({"clients", "protect", "--built-in", "zed"});
        QCOMPARE(refused.exitCode, 2);
        VERIFY_CONTAINS(refused.err, "no hook for 'zed'");
        QCOMPARE(home.tree(), before);
        for (int time = 0; time < 2; ++time) {
            const CommandOutput output = home.scratch.run({"clients", "protect", "--built-in", "codex"});
            VERIFY_CONTAINS(output.out + output.err, "Hooks need review");
        }
    }

    void aDryRunShowsTheLinesAndWritesNothing() {
        const HookHome home("claude-code");
        home.write(home.path(), "{'env': {'KEY': 'made-up-secret'}}");
        const QString planned = home.scratch.run({"clients", "protect", "--built-in", "--dry-run"}).out;
        VERIFY_CONTAINS(planned, "Would install the hook for Claude Code in " + home.path() + "\n+ {");
        VERIFY_CONTAINS(planned, "hook claude-code --home " + home.scratch.home());
        QVERIFY(!planned.contains("made-up"));
        QCOMPARE(home.status(), "not-installed");
        QVERIFY(home.config().servers.empty());

        QCOMPARE(home.change(clients::Action::Protect), "");
        VERIFY_CONTAINS(home.scratch.run({"clients", "restore", "--dry-run"}).out, home.path() + "\n- {");
        QCOMPARE(home.status(), "installed");
    }

    void restoresOnlyWhatWasChosen() {
        const HookHome home("codex");
        const QString servers = home.write(".codex/config.toml", "");
        QCOMPARE(home.change(clients::Action::Protect), "");
        QCOMPARE(home.scratch.run({"clients", "restore", "cursor"}).out, "Nothing to change.\n");
        QCOMPARE(home.scratch.run({"clients", "restore", "--file", servers}).out, "Nothing to change.\n");
        const CommandOutput output = home.scratch.run({"clients", "restore", "--file", home.path()});
        QCOMPARE(output.err, "");
        QCOMPARE(output.exitCode, 0);
        QCOMPARE(home.status(), "not-installed");
    }

    void oneFailureExitsOneAndStopsNoOther() {
        const HookHome home("qwen-code");
        home.write(home.path(), "{}");
        const QString broken = home.write(".claude/settings.json", "{");
        const CommandOutput output = home.scratch.run({"clients", "protect", "--built-in"});
        QCOMPARE(output.exitCode, 1);
        VERIFY_CONTAINS(output.err, "The hook for Claude Code was not installed. " + broken);
        QCOMPARE(home.status(), "installed");

        QVERIFY(QFile::setPermissions(home.path(), QFile::ReadOwner));
        const CommandOutput kept = home.scratch.run({"clients", "restore"});
        QCOMPARE(kept.exitCode, 1);
        VERIFY_CONTAINS(kept.err, "The hook for Qwen Code was not removed");
        QVERIFY(!kept.err.contains(broken));
    }

    void listsStatusLastRunAndToDo() {
        const HookHome home("claude-code");
        QCOMPARE(compactJson(hooksOf(home)), "[]");
        QCOMPARE(home.change(clients::Action::Protect), "");
        const Json expected{{"client", "claude-code"}, {"name", "Claude Code"},
                            {"file", home.path()},     {"status", "installed"},
                            {"last_run", nullptr},     {"to_do", "Restart each running Claude Code."},
                            {"problem", nullptr}};
        QCOMPARE(compactJson(hooksOf(home).at(0)), compactJson(expected));
        VERIFY_CONTAINS(home.scratch.run({"clients", "list"}).out, "installed  has not run yet");

        QCOMPARE(home.scratch
                     .run({"hook", "claude-code"},
                          compactJson({{"tool_name", "Bash"}, {"tool_input", {{"command", "ls"}}}}))
                     .exitCode,
                 0);
        QVERIFY(
            QDateTime::fromString(hooksOf(home).at(0).at("last_run").get<QString>(), Qt::ISODate).isValid());
        VERIFY_CONTAINS(home.scratch.run({"clients", "list"}).out, "installed  last ran 2");
    }

    void warnsOfAFileThatGitTracks() {
        const HookHome home("claude-code");
        home.write(home.path(), "{}");
        QCOMPARE(QProcess::execute("git", {"-C", home.scratch.path(".claude"), "init", "-q"}), 0);
        QCOMPARE(QProcess::execute("git", {"-C", home.scratch.path(".claude"), "add", "."}), 0);
        VERIFY_CONTAINS(home.scratch.run({"clients", "protect", "--built-in"}).err,
                        "Git tracks " + home.path());
    }
};

REGISTER_TEST(ClientHooksTest)

#include "client_hooks_test.moc"
