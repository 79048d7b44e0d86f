#include "core/clients/known_clients.h"
#include "core/json/json.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

/// See tests/fixtures/hooks/README.md.
class HookPayloadsTest : public QObject {
    Q_OBJECT

    static Json denialFor(const QString& client, const Json& reason) {
        if (client == "gemini-cli" || client == "opencode") {
            return {{"decision", "deny"}, {"reason", reason}};
        }
        if (client == "copilot-cli") {
            return {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}};
        }
        if (client == "cursor") {
            return {{"permission", "deny"}, {"user_message", reason}, {"agent_message", reason}};
        }
        return {{"hookSpecificOutput",
                 {{"hookEventName", "PreToolUse"},
                  {"permissionDecision", "deny"},
                  {"permissionDecisionReason", reason}}}};
    }

    static QString printed(const Json& answer) { return QString::fromUtf8(compactJson(answer)) + '\n'; }

    static QString answerFor(const QString& client, const Json& row) {
        if (row.at("decision") == "deny") {
            return printed(denialFor(client, row.at("message")));
        }
        return client == "cursor" ? printed({{"permission", "allow"}}) : QString();
    }

    /// "Bash allow", or "Bash deny read /a/.env".
    static QString summaryOf(const Json& row) {
        QStringList words{row.at("tool").get<QString>(), row.at("decision").get<QString>()};
        if (const Json& effect = row.at("effect"); effect.is_object()) {
            words << effect.at("kind").get<QString>() << effect.at("text").get<QString>();
        }
        return words.join(' ');
    }

    static QString expectedSummaryOf(const Json& sample) {
        return sample.at("tool").get<QString>() + (sample.contains("denied")
                                                       ? " deny " + sample.at("denied").get<QString>()
                                                       : QString(" allow"));
    }

    static std::vector<Json> linesOf(const QByteArray& text) {
        std::vector<Json> lines;
        std::ranges::transform(text.trimmed().split('\n'), std::back_inserter(lines), json);
        return lines;
    }

private slots:
    void answersAndLogs_data() {
        QTest::addColumn<QString>("client");
        for (const QString& client : clients::idsOfClientsWithHook()) {
            QTest::newRow(qPrintable(client)) << client;
        }
    }

    void answersAndLogs() {
        QFETCH(QString, client);
        const Scratch scratch;
        scratch.write("project/.env", "TOKEN=1");
        scratch.write("project/src/main.c", "");
        scratch.write(
            "toolsluice/machine.json",
            R"({"version":"1+ext","default":"allow","guardrails":{"hosts":{"deny":["blocked.example"]}}})");
        const std::vector<Json> samples =
            linesOf(contentOf(sourcePath("tests/fixtures/hooks/" + client + ".jsonl"))
                        .replace("/home/user", QDir(scratch.path()).canonicalPath().toUtf8()));

        std::vector<QString> answers;
        for (const Json& sample : samples) {
            const CommandOutput answer = scratch.run({"hook", client}, compactJson(sample.at("input")));
            QCOMPARE(answer.err, "");
            QCOMPARE(answer.exitCode, 0);
            answers.push_back(answer.out);
        }

        const std::vector<Json> rows =
            linesOf(scratch.run({"log", "--json", "--server", client + "-built-in"}).out.toUtf8());
        QCOMPARE(rows.size(), samples.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const QString name = samples[i].at("case").get<QString>() + ": ";
            QCOMPARE(name + summaryOf(rows[i]), name + expectedSummaryOf(samples[i]));
            QCOMPARE(name + answers[i], name + answerFor(client, rows[i]));
        }
    }
};

REGISTER_TEST(HookPayloadsTest)

} // namespace toolsluice::test

#include "hook_payloads_test.moc"
