#include "core/effects/built_in_tools.h"
#include "core/policy/eval/call_line.h"
#include "core/policy/guardrails/entry_list.h"
#include "tests/core/policy/other_systems.h"
#include "tests/core/policy/policy_text.h"

#include <QRandomGenerator>

namespace toolsluice::test {

class OtherSystemsTest : public QObject {
    Q_OBJECT

    using ShellDialect = effects::ShellDialect;

    static std::optional<effects::Environment> computerNamed(const QString& name) {
        const QMap<QString, effects::Environment> computers{
            {"windows", windowsComputer()},
            {"powershell", windowsComputer(ShellDialect::PowerShell)},
            {"git-bash", windowsComputer(ShellDialect::Posix)},
            {"no-disk", {.syntax = effects::usualSyntaxOf(System::Windows), .home = "C:/Users/ann"}},
            {"macos", macComputer()},
            {"linux", {.home = "/Users/ann"}}};
        return computers.contains(name) ? std::optional(computers[name]) : std::nullopt;
    }

    static QString verdictOn(const effects::Environment& computer, const QString& members,
                             const QString& tool, const Json& arguments) {
        const policy::ReadResult read = policy::readPolicy(
            QString(R"({"version": "1+ext", "default": "allow", %1})").arg(members).toUtf8());
        const policy::CallLine call{.tool = tool,
                                    .arguments = SharedJson(arguments),
                                    .cwd = computer.syntax.isWindows() ? R"(c:\Users\ann\app)"
                                                                       : "/Users/ann/app"};
        return read ? nameOf(policy::DryRun(read->policy, computer).judge(call).verdict)
                    : read.error().message;
    }

    static QString verdictOnText(const effects::Environment& computer, const QString& members,
                                 const QString& use, const QString& text) {
        const QMap<QString, std::pair<QString, std::string>> uses{{"read", {"read_file", "path"}},
                                                                  {"write", {"write_file", "path"}},
                                                                  {"move", {"move_file", "source"}},
                                                                  {"run", {"run", "command"}},
                                                                  {"url", {"fetch", "url"}}};
        return verdictOn(computer, members, uses[use].first, {{uses[use].second, text}});
    }

private slots:
    void judgesEachCase() {
        std::optional<effects::Environment> computer;
        QString members;
        QStringList wrong;
        int count = 0;
        for (const QString& line :
             QString::fromUtf8(contentOf(sourcePath("tests/fixtures/other-systems.txt")))
                 .split('\n', Qt::SkipEmptyParts)) {
            const QString first = line.section(' ', 0, 0);
            if (const auto named = computerNamed(first)) {
                computer = named;
                members = line.section(' ', 1);
            } else if (!first.startsWith('#')) {
                ++count;
                const QString got =
                    verdictOnText(*computer, members, line.section(' ', 1, 1), line.section(' ', 2));
                wrong << (got == first ? QStringList() : QStringList{got + ", not " + line});
            }
        }
        QVERIFY(count > 200);
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void aTeamPolicyMeansTheSameOnEachSystem() {
        const QString members = R"("guardrails": {
            "files": {"deny": ["@secret-files", "${project}/customers/"], "allow": ["${project}/", "~/notes/*.md"], "otherwise": "deny"},
            "writes": {"ask": ["@startup-files", "${project}/**/*.lock"]}})";
        const QStringList names{"app", "notes", "customers", ".git", "hooks", ".ssh",
                                "..",  ".",     "a.md",      ".env", "b.lock"};
        QRandomGenerator random(7);
        QMap<QString, int> seen;
        for (int round = 0; round < 400; ++round) {
            QStringList steps{random.bounded(2) == 0 ? "~" : "."};
            for (int count = random.bounded(1, 4); count > 0; --count) {
                steps << names[random.bounded(names.size())];
            }
            const QString onLinux = verdictOnText(*computerNamed("linux"), members, "write", steps.join('/'));
            QCOMPARE(steps.join('/') + verdictOnText(macComputer(), members, "write", steps.join('/')),
                     steps.join('/') + onLinux);
            QCOMPARE(steps.join('/') + verdictOnText(windowsComputer(), members, "write", steps.join('\\')),
                     steps.join('/') + onLinux);
            ++seen[onLinux];
        }
        QCOMPARE(seen.keys(), QStringList({"allow", "ask", "deny"}));
    }

    void theShellBesideACommandChoosesItsDialect() {
        const auto verdict = [](const char* arguments) {
            return verdictOn(
                windowsComputer(),
                R"("guardrails": {"commands": {"deny": ["@dangerous"], "allow": ["@read-only"], "otherwise": "ask"}})",
                "run", json(arguments));
        };
        QCOMPARE(verdict(R"({"command": "ls | wc -l"})"), "ask");
        QCOMPARE(verdict("{\"command\": \"ls | wc -l\", \"shell\": \"C:\\\\Program "
                         "Files\\\\Git\\\\bin\\\\bash.exe\"}"),
                 "allow");
        QCOMPARE(verdict(R"({"command": "cat 'a b'", "shell": "powershell.exe"})"), "allow");
        QCOMPARE(verdict("{\"command\": \"dir\", \"shell\": \"C:\\\\a\\\\cmd.exe\"}"), "ask");
        QCOMPARE(verdict(R"({"command": "dir", "env": {"PATH": "a"}})"), "ask");
        QCOMPARE(verdict("{\"command\": [\"type\", \"C:\\\\Program Files\\\\a\"]}"), "allow");
        QCOMPARE(verdict("{\"command\": [\"type\", \"a\\\" & calc & \\\"\"]}"), "ask");
        QCOMPARE(verdict(R"({"command": "cmd", "args": ["/c", "rd /s out"]})"), "deny");
    }

    void aBuiltInToolHasItsOwnShell() {
        effects::Environment computer = windowsComputer();
        computer.builtInTools = &effects::BuiltInTools::of("claude-code");
        const QString members =
            R"("guardrails": {"commands": {"allow": ["@read-only"], "otherwise": "ask"}})";
        QCOMPARE(verdictOn(computer, members, "Bash", {{"command", "ls | wc -l"}}), "allow");
        QCOMPARE(verdictOn(computer, members, "PowerShell", {{"command", "ls | wc -l"}}), "ask");
        QCOMPARE(verdictOn(computer, members, "PowerShell", {{"command", "Get-Content 'a b'"}}), "allow");
    }

    void aFolderOfProgramsIsNoProject() {
        for (const char* folder :
             {"C:\\", R"(c:\users\ANN)", R"(C:\Windows\System32)", R"(\\nas\share)",
              R"(C:\Program Files\Editor)", R"(C:\Users\ann\AppData\Local\Programs\Editor)"}) {
            QCOMPARE(effects::startedIn(windowsComputer(), folder).project, QString());
        }
        QCOMPARE(effects::startedIn(windowsComputer(), "d:\\work\\").project, "D:/work");
        QCOMPARE(effects::startedIn(windowsComputer(), "//nas/share/app").project, R"(\\nas\share/app)");
    }

    void theEntryForAPathMatchesJustThatPath() {
        for (const QString path : {"D:/a b/[1]{x}/$y", R"(\\nas\share/[1]/a)", "C:/Users/ann/a[1]"}) {
            const QString members = R"("guardrails": {"files": {"deny": [)" +
                                    toQString(compactJson(Json(policy::entryForPath(path, "C:/Users/ann")))) +
                                    "]}}";
            QCOMPARE(verdictOnText(windowsComputer(), members, "read", path), "deny");
            QCOMPARE(verdictOnText(windowsComputer(), members, "read", QString(path).replace("[1]", "1")),
                     "allow");
        }
    }

    void anEntryWithAnotherVariableSaysWhatToWrite() {
        const auto errorOf = [](const char* entry) {
            const Result<> checked =
                policy::checkEntry(policy::GuardrailKind::Files, policy::Answer::Deny, entry);
            return checked ? QString() : checked.error().message;
        };
        VERIFY_CONTAINS(errorOf(R"(%APPDATA%\Slack)"), R"(Did you mean "~/AppData/Roaming/Slack"?)");
        for (const char* entry : {"\\\\nas\\", R"(\\nas\*\a)", R"(\\?\C:\a)"}) {
            VERIFY_CONTAINS(errorOf(entry), "a whole share");
        }
        VERIFY_CONTAINS(errorOf(R"(%TEMP%\a)"), "stand for a folder");
        VERIFY_CONTAINS(errorOf(R"(.\src)"), R"(Did you mean "${project}/src"?)");
    }
};

REGISTER_TEST(OtherSystemsTest)

} // namespace toolsluice::test

#include "other_systems_test.moc"
