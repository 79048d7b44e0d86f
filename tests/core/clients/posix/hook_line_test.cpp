#include "core/json/json.h"
#include "tests/core/clients/hook_home.h"
#include "tests/support/registry.h"

#include <QProcess>

using namespace toolsluice;
using namespace toolsluice::test;
using clients::Action;

/// Runs what was installed, as its client would.
class HookLineTest : public QObject {
    Q_OBJECT

    static constexpr const char* awkwardFolder = "it's \"a\" $HOME ${PATH} `id` %s %1 \\n \xc3\xa9";

    static QByteArray eventOf(const HookHome& home, const QString& command) {
        const Json arguments{{"command", command}};
        const QString folder = home.scratch.path();
        switch (home.client->hook.value().dialect) {
        case clients::HookDialect::Opencode:
            return compactJson(arguments);
        case clients::HookDialect::Copilot:
            return compactJson(
                {{"sessionId", "s"}, {"cwd", folder}, {"toolName", "bash"}, {"toolArgs", arguments}});
        case clients::HookDialect::Claude:
        case clients::HookDialect::Gemini:
        case clients::HookDialect::Cursor:
            break;
        }
        const QHash<QString, QString> tools{
            {"cursor", "Shell"}, {"gemini-cli", "run_shell_command"}, {"qwen-code", "run_shell_command"}};
        return compactJson({{"cwd", folder},
                            {"tool_name", tools.value(home.client->id, "Bash")},
                            {"tool_input", arguments}});
    }

    static CommandOutput execute(const HookHome& home, const QStringList& words, const QByteArray& input) {
        QProcess process;
        process.setProcessEnvironment(home.environment);
        process.setWorkingDirectory(home.scratch.path());
        process.start(words.first(), words.sliced(1));
        process.write(input);
        process.closeWriteChannel();
        process.waitForFinished(timeoutMs);
        return {process.exitCode(), QString::fromUtf8(process.readAllStandardOutput()),
                QString::fromUtf8(process.readAllStandardError())};
    }

    static QString lineOf(const HookHome& home) {
        return home.handler().at(home.client->id == "copilot-cli" ? "bash" : "command").get<QString>();
    }

    static CommandOutput runHook(const HookHome& home, const QString& command) {
        if (home.client->id != "opencode") {
            return execute(home, {"/bin/sh", "-c", lineOf(home)}, eventOf(home, command));
        }
        home.scratch.write("plugin.mjs", contentOf(home.path()));
        const QString host = home.scratch.write(
            "host.mjs", "import { readFileSync } from 'node:fs'; import { Toolsluice } from './plugin.mjs';"
                        "const hooks = await Toolsluice({ directory: process.cwd() });"
                        "await hooks['tool.execute.before']({ tool: 'bash', sessionID: 's' }, { args: "
                        "JSON.parse(readFileSync(0)) })"
                        ".catch((error) => { console.error(error.message); process.exitCode = 2; });");
        return execute(home, {"node", host}, eventOf(home, command));
    }

    /// What the model is told if the program fails. Empty if the client would not block the call.
    static QString explanationOf(const HookHome& home) {
        // More than a pipe holds, so that a program that reads nothing breaks it.
        const CommandOutput output = runHook(home, QString("ls ").repeated(50'000));
        if (home.client->id != "copilot-cli" && home.client->id != "cursor") {
            return output.exitCode == 2 ? output.err : QString();
        }
        const Json answer = parseJson(output.out.toUtf8()).value_or(Json());
        const bool isCursor = home.client->id == "cursor";
        const bool denies = output.exitCode == 0 &&
                            stringMember(answer, isCursor ? "permission" : "permissionDecision") == "deny";
        return denies ? answer.at(isCursor ? "agent_message" : "permissionDecisionReason").get<QString>()
                      : QString();
    }

    /// With the program and the client's files in an awkward folder.
    static void install(HookHome& home) {
        const QString folder = home.scratch.path(QString::fromUtf8(awkwardFolder));
        home.environment.insert("HOME", folder);
        home.program = folder + "/toolsluice";
        QCOMPARE(home.change(Action::Protect), "");
    }

    static void standIn(const HookHome& home, const QByteArray& script) {
        QVERIFY(QFile::setPermissions(home.scratch.write(home.program, "#!/bin/sh\n" + script),
                                      QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner));
    }

private slots:
    void passesOnTheProgramsAnswer_data() { addHookClientRows(); }
    void passesOnTheProgramsAnswer() {
        QFETCH(QString, client);
        HookHome home(client);
        install(home);
        QVERIFY(QFile::link(toolsluicePath(), home.program));
        const CommandOutput passed = runHook(home, "ls");
        QCOMPARE(passed.err, "");
        QCOMPARE(passed.exitCode, 0);
        QCOMPARE(passed.out.trimmed(), client == "cursor" ? "{\"permission\":\"allow\"}" : "");
        QVERIFY(home.find().lastRun.has_value());

        const CommandOutput denied = runHook(home, "cat .env");
        QCOMPARE(denied.exitCode, client == "opencode" ? 2 : 0);
        VERIFY_CONTAINS(denied.out + denied.err, "secret");
        QVERIFY2(!(denied.out + denied.err).contains("could not run"), qPrintable(denied.out + denied.err));
    }

    void blocksAndExplainsWhenTheProgramFails_data() { addHookClientRows(); }
    void blocksAndExplainsWhenTheProgramFails() {
        QFETCH(QString, client);
        HookHome home(client);
        install(home);
        const QString missing = explanationOf(home);
        VERIFY_CONTAINS(missing, "The Toolsluice hook could not run");
        VERIFY_CONTAINS(missing, "if Toolsluice was removed");
        VERIFY_CONTAINS(missing, home.path());
        for (const char* script : {"kill -KILL $$", "exit 1", "printf '{\"half'; kill -KILL $$"}) {
            standIn(home, script);
            VERIFY_CONTAINS(explanationOf(home), home.path());
        }
        standIn(home, "printf '%s\\n' 'toolsluice: The store is locked.' '\"100%s\t\\' >&2; exit 2");
        VERIFY_CONTAINS(explanationOf(home), "toolsluice: The store is locked.");
        standIn(home, "exit 2");
        VERIFY_CONTAINS(explanationOf(home), "is blocked");
    }

    void givesOnlyTheCauseThatTheProgramGave_data() { addHookClientRows(); }
    void givesOnlyTheCauseThatTheProgramGave() {
        QFETCH(QString, client);
        HookHome home(client);
        install(home);
        standIn(home, "echo [] | '" + toolsluicePath().toUtf8() + "' \"$@\"");
        const QString refusal = explanationOf(home);
        VERIFY_CONTAINS(refusal, "It is not a JSON object.");
        QVERIFY2(!refusal.contains("could not run") && !refusal.contains("removed"), qPrintable(refusal));
    }

    void thePluginBlocksOnAnyOtherAnswer() {
        HookHome home("opencode");
        install(home);
        for (const char* script : {"echo hello", "echo null", "echo '{\"decision\":\"allow\"}'",
                                   "echo '{\"decision\":\"deny\"}'"}) {
            standIn(home, script);
            VERIFY_CONTAINS(explanationOf(home), "could not run");
        }
    }

    void takesItsInputAsCursorAppendsIt() {
        for (const char* client : {"cursor", "claude-code"}) {
            const HookHome home(client);
            QCOMPARE(home.change(Action::Protect), "");
            const QString script = lineOf(home) + " <<'END'\n" + eventOf(home, "cat .env") + "\nEND";
            VERIFY_CONTAINS(execute(home, {"/bin/sh", "-c", script}, {}).out, "secret");
        }
    }

    void hasNoVariableThatAClientWouldFillIn() {
        for (const char* client : {"gemini-cli", "qwen-code"}) {
            HookHome home(client);
            install(home);
            QVERIFY2(!lineOf(home).contains(QRegularExpression("[$][{A-Za-z0-9_]")),
                     qPrintable(lineOf(home)));
        }
    }

    void outlastsAHoldAndFailsClosed_data() {
        QTest::addColumn<QString>("client");
        QTest::addColumn<QByteArray>("members");
        const auto row = [](const char* client, const Json& members) {
            QTest::newRow(client) << client << compactJson(members);
        };
        row("claude-code", {{"timeout", 90}, {"onFailure", "block"}});
        row("codex", {{"timeout", 90}, {"onFailure", "block"}});
        row("gemini-cli", {{"timeout", 90'000}});
        row("qwen-code", {{"timeout", 90}});
        row("copilot-cli", {{"timeoutSec", 90}});
        row("cursor", {{"timeout", 90}, {"failClosed", true}});
    }
    void outlastsAHoldAndFailsClosed() {
        QFETCH(QString, client);
        QFETCH(QByteArray, members);
        const HookHome home(client);
        QCOMPARE(home.change(Action::Protect), "");
        Json expected = home.handler();
        expected.update(json(members));
        QCOMPARE(compactJson(home.handler()), compactJson(expected));
    }
};

REGISTER_TEST(HookLineTest)

#include "hook_line_test.moc"
