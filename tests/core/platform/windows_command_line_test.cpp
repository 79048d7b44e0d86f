#include "core/platform/windows_command_line.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

/// What Windows then makes of these lines is tested under Wine, in windows/child_process.
class WindowsCommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void quotesForAProgram() {
        QCOMPARE(platform::programCommandLine(R"(C:\a b\x.exe)",
                                              {"a", "", "a b", R"(a\b)", "a b\\", "a\\\"b", "%a&"}),
                 QString("\"C:\\a b\\x.exe\" a \"\" \"a b\" a\\b \"a b\\\\\" \"a\\\\\\\"b\" %a&"));
    }

    void quotesForABatchFile() {
        const QString line =
            platform::batchCommandLine(R"(C:\a b\x.cmd)", {"-y", "@a/b", "a&b", "\" & calc", "%A%", "C:\\"})
                .value();
        const QString expected =
            "cmd.exe /d /e:on /v:off /s /c \"\"C:\\a b\\x.cmd\" -y @a/b \"a&b\" \"\"\" & calc\" "
            "\"%TOOLSLUICE_PERCENT%A%TOOLSLUICE_PERCENT%\" \"C:\\\\\"\"";
        QCOMPARE(line, expected);
    }

    void refusesWhatCmdCannotCarry() {
        VERIFY_CONTAINS(platform::batchCommandLine("x.cmd", {"a\ncalc"}).error().message, "line break");
        VERIFY_CONTAINS(platform::batchCommandLine("x.cmd", {QString(9000, 'a')}).error().message, "8,191");
    }

    void triesTheEndingsThatCanBeStarted() {
        QCOMPARE(platform::programFileNames("npx", ".CMD;.JS;.EXE"), QStringList({"npx.cmd", "npx.exe"}));
        QCOMPARE(platform::programFileNames("python3.12", "").value(1), "python3.12.exe");
        QCOMPARE(platform::programFileNames("a.EXE", ".CMD"), QStringList{"a.EXE"});
    }

    void seesThroughOnlyAShimThatDoesNothingElse() {
        const QString start =
            "CALL :find_dp0\r\n\r\nIF EXIST \"%dp0%\\node.exe\" (\r\n)\r\nendLocal & \"%_prog%\" ";
        const QString end = "\"%dp0%\\node_modules\\a\\cli.js\" %*\r\n";
        QCOMPARE(platform::scriptOfNodeShim(start + ' ' + end).value_or(""), "node_modules/a/cli.js");
        QVERIFY(!platform::scriptOfNodeShim(start + "--inspect " + end));
        QVERIFY(!platform::scriptOfNodeShim(start + end + "calc\r\n"));
        QVERIFY(!platform::scriptOfNodeShim("@node server.js %*"));
    }
};

REGISTER_TEST(WindowsCommandLineTest)

} // namespace toolsluice::test

#include "windows_command_line_test.moc"
