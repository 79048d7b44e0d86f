#include "core/json/json.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QFile>

namespace toolsluice::test {

class OrdinaryCodingTest : public QObject {
    Q_OBJECT

    static void makeProject(const Scratch& scratch) {
        for (const QString name :
             {"package.json", ".env", ".env.example", "a.ts", "a .env b.txt", "src/main.ts", "src/app.py",
              "src/b.js", "packages/web/.env", ".claude/settings.json", ".git/hooks/pre-commit",
              ".github/workflows/ci.yml"}) {
            scratch.write("p/" + name, "{}");
        }
        QVERIFY(QFile::link(scratch.path("p/.env"), scratch.path("p/alias")));
    }

    /// No app runs, so a question ends in a denial that says so.
    static QString answerTo(const Scratch& scratch, const QString& tool, const Json& input,
                            const QString& folder = "p") {
        const Json event{{"session_id", "s"},
                         {"cwd", scratch.path(folder)},
                         {"hook_event_name", "PreToolUse"},
                         {"tool_name", tool},
                         {"tool_input", input}};
        const CommandOutput output = scratch.run({"hook", "claude-code"}, compactJson(event));
        if (output.exitCode != 0 || output.out.isEmpty()) {
            return output.exitCode == 0 ? QString("passes") : output.err;
        }
        return output.out.contains("approval") ? "asks" : "denied";
    }

private slots:
    void answersEachLineAsItsHeadingSays() {
        const Scratch scratch;
        makeProject(scratch);
        QString expected;
        QStringList wrong;
        for (const QString& line :
             QString::fromUtf8(contentOf(sourcePath("tests/fixtures/commands/coding.txt")))
                 .split('\n', Qt::SkipEmptyParts)) {
            if (line.startsWith('[') && !line.contains(' ')) {
                expected = line.mid(1).chopped(1);
            } else if (!line.startsWith('#')) {
                const QString got =
                    answerTo(scratch, "Bash", {{"command", QString(line).replace("⏎", "\n")}});
                wrong << (got == expected ? QStringList() : QStringList{got + ": " + line});
            }
        }
        QCOMPARE(expected, "denied");
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void letsFileToolsWorkInTheHomeFolder() {
        const Scratch scratch;
        const QString own = scratch.path("toolsluice/config.json");
        const auto answer = [&](const QString& tool, const Json& input) {
            return answerTo(scratch, tool, input, {});
        };
        QCOMPARE(answer("Write", {{"file_path", "notes.md"}, {"content", own}}), "passes");
        QCOMPARE(answer("Edit", {{"file_path", "a"}, {"old_string", ""}, {"new_string", "toolsluice"}}),
                 "passes");
        QCOMPARE(answer("Grep", {{"pattern", "toolsluice"}, {"path", "."}}), "passes");
        QCOMPARE(answer("Write", {{"file_path", ".claude/plans/a.md"}, {"content", ""}}), "passes");
        QCOMPARE(answer("Read", {{"file_path", ".claude/settings.json"}}), "passes");
        QCOMPARE(answer("Write", {{"file_path", ".claude/settings.json"}, {"content", ""}}), "denied");
        QCOMPARE(answer("Read", {{"file_path", own}}), "denied");
    }
};

REGISTER_TEST(OrdinaryCodingTest)

} // namespace toolsluice::test

#include "ordinary_coding_test.moc"
