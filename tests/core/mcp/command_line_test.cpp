#include "core/mcp/upstream/command_line.h"
#include "core/platform/paths.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QProcess>

namespace toolsluice::test {

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void splits_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QStringList>("words");
        const QStringList usual{"npx", "-y", "my server"};
        const QString home = QDir::toNativeSeparators(platform::homeFolder());
        QTest::newRow("quotes") << "npx  '-y' \"my \"server" << usual;
        QTest::newRow("escape") << "npx -y my\\ server" << usual;
        QTest::newRow("prompt") << "# Start it\n$ npx -y 'my server' # now\n" << usual;
        QTest::newRow("continued") << "npx \\\r\n  -y \\ \n 'my server'\r\n" << usual;
        QTest::newRow("continued, in one line") << "npx \\   -y \\ 'my server' \\" << usual;
        QTest::newRow("smart quotes") << "npx ‘-y’ “my server”" << usual;
        QTest::newRow("from a page") << " \uFEFF`npx\u00A0-y 'my server'`" << usual;
        QTest::newRow("fenced") << "```sh\nnpx -y 'my server'\n```" << usual;
        QTest::newRow("apostrophe") << "a Bob’s \"“x”\"" << QStringList{"a", "Bob’s", "“x”"};
        QTest::newRow("empty word") << "a '' b=c d#e" << QStringList{"a", "", "b=c", "d#e"};
        QTest::newRow("quoted shell")
            << "sh -c 'a | $B' \"\\$\\d\"" << QStringList{"sh", "-c", "a | $B", "$\\d"};
        QTest::newRow("home") << "~/a ~ '~' ~b --c=~/d \"$HOME/e\""
                              << QStringList{home + "/a", home, "~", "~b", "--c=" + home + "/d", home + "/e"};
    }

    void splits() {
        QFETCH(QString, line);
        QFETCH(QStringList, words);
        const auto source = mcp::splitCommandLine(line, System::Linux);
        VERIFY_OK(source);
        QCOMPARE(QStringList{source->program} + source->arguments, words);
    }

    void keepsTheBackslashesOfWindows() {
        const auto wordsOf = [](const QString& line) {
            const auto source = mcp::splitCommandLine(line, System::Windows);
            return source ? QStringList{source->program} + source->arguments
                          : QStringList{source.error().message};
        };
        const QStringList words{R"(C:\Program Files\node.exe)",
                                "\\\\nas\\a\\",
                                "D:\\",
                                "O'Brien",
                                "a%20b",
                                "%A% $B \"c\"",
                                "a b\\"};
        QCOMPARE(wordsOf("PS C:\\Users\\ann> \"C:\\Program Files\\node.exe\" \\\\nas\\a\\ D:\\"),
                 words.first(3));
        QCOMPARE(wordsOf(mcp::joinCommandLine(words, System::Windows)), words);
        QCOMPARE(wordsOf("npx ^\r\n -y `\n a \\\n b"), QStringList({"npx", "-y", "a", "b"}));
        QCOMPARE(wordsOf(R"(a %UserProfile%\b ~\c)"),
                 QStringList({"a", QDir::toNativeSeparators(platform::homeFolder()) + "\\b",
                              QDir::toNativeSeparators(platform::homeFolder()) + "\\c"}));
        VERIFY_CONTAINS(wordsOf("a %TOKEN%").first(), "No shell will fill in %TOKEN%");
    }

    void takesLeadingAssignmentsAsTheEnvironment() {
        const auto source = mcp::splitCommandLine("A='x y' B= C=d=e F=~/g node H=i", System::Linux);
        VERIFY_OK(source);
        QCOMPARE(source->environment,
                 (QMap<QString, QString>{{"A", "x y"},
                                         {"B", ""},
                                         {"C", "d=e"},
                                         {"F", QDir::toNativeSeparators(platform::homeFolder()) + "/g"}}));
        QCOMPARE(source->arguments, QStringList{"H=i"});
    }

    void explainsWhatItCannotRun() {
        const QMap<QString, QString> causes{
            {"a | b", "'|' needs a shell"}, {"cd x && a", "'&' needs"},     {"a <folder>", "'<' needs"},
            {"a 'b", "never closed"},       {"a “b", "never closed"},       {"a $KEY", "$KEY"},
            {"a \"$(pwd)\"", "$(pwd)"},     {"a\nb", "more than one line"}, {"a –y", "typographic dash"},
            {"  ", "Enter the command"},    {"A=b", "Enter the command"},   {"{\"command\": \"a\"}", "JSON"}};
        for (auto cause = causes.cbegin(); cause != causes.cend(); ++cause) {
            const auto source = mcp::splitCommandLine(cause.key());
            QVERIFY2(!source, qPrintable(cause.key()));
            VERIFY_CONTAINS(source.error().message, cause.value());
        }
    }

    void joinsSoThatItAndAShellReadTheSame() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const QStringList words{"",     "a b",    "it's", "“x”", "~", "$HOME", "#",      "\\",
                                "a\nb", "a\r\nb", "–",    "é",   "*", "`",     "a\u200B"};
        const mcp::CommandSource source{
            .program = "a=b", .arguments = words, .environment = {{"K", "~/'v'"}}};
        QCOMPARE(mcp::splitCommandLine(mcp::joinCommandLine(source)).value(), source);

        QProcess shell;
        shell.start("sh", {"-c", mcp::joinCommandLine(QStringList{"printf", "%s;"} + words)});
        QVERIFY(shell.waitForFinished(-1));
        QCOMPARE(QString::fromUtf8(shell.readAllStandardOutput()), words.join(';') + ';');
    }

    void displaysAnOrdinaryCommandWhole() {
        for (const char* line : {"npx -y @modelcontextprotocol/server-filesystem@2026.8.31 /home/me/keys",
                                 "docker run -i --rm -e GITHUB_TOKEN ghcr.io/github/github-mcp-server",
                                 "uvx mcp-server-keycloak serve --no-auth --port 8080"}) {
            QCOMPARE(mcp::displayText(mcp::splitCommandLine(line, System::Linux).value()), line);
        }
    }

    void displaysNoSecret() {
        for (const char* line :
             {"K=hunter2 a", "a --api-key hunter2", "a --token=hunter2", "docker run -e DB=hunter2",
              "a -H 'X: hunter2'", "a postgres://me:hunter2@db/x", "a 'https://x.test/?k=hunter2'",
              "sh -c 'a --password hunter2'", "a 'Bearer hunter2'", "a ghp_hunter2abcdefghijklmnopqrstuvwxyz",
              "a '{\"apiKey\":\"hunter2\"}'"}) {
            const QString text = mcp::displayText(mcp::splitCommandLine(line, System::Linux).value());
            QVERIFY2(!text.contains("hunter2"), qPrintable(text));
        }
        const mcp::UrlSource remote{.url = QUrl("https://me:pw@x.test/s/0123456789abcdef01234567/mcp?key=1"),
                                    .headers = {{"Authorization", "hunter2"}}};
        QCOMPARE(mcp::displayText(remote), "https://…@x.test/s/…/mcp?…");
    }
};

REGISTER_TEST(CommandLineTest)

} // namespace toolsluice::test

#include "command_line_test.moc"
