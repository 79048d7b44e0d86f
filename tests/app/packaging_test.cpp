#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QProcess>
#include <QRegularExpression>

namespace toolsluice::test {

namespace {

QStringList sortedCaptures(const QString& text, const QString& pattern) {
    QStringList captures;
    const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : expression.globalMatch(text)) {
        captures << match.captured(1);
    }
    captures.sort();
    return captures;
}

QStringList commandsInHelp(const Scratch& scratch) {
    return sortedCaptures(scratch.run({"--help"}).out, "^  (\\S+( \\S+)?)  ");
}

/// What bash offers for the last word of `line`.
QStringList bashCompletions(const Scratch& scratch, const QString& line) {
    const QString script = "source \"$1\"; shift; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); "
                           "_toolsluice \"$1\"; printf '%s\\n' \"${COMPREPLY[@]}\"";
    QProcess bash;
    bash.setProcessEnvironment(scratch.environment());
    bash.setProcessChannelMode(QProcess::MergedChannels);
    bash.start("bash", QStringList{"-c", script, "bash", sourcePath("packaging/linux/toolsluice.bash"),
                                   toolsluicePath()} +
                           line.split(' '));
    bash.waitForFinished(timeoutMs);
    return sortedCaptures(QString::fromUtf8(bash.readAll()), "^(.+)$");
}

} // namespace

class PackagingTest : public QObject {
    Q_OBJECT

private slots:
    void theManPageListsEveryCommandAndNoOther() {
        const QString page =
            QString::fromUtf8(contentOf(sourcePath("packaging/linux/toolsluice.1"))).replace("\\-", "-");
        const QString section = page.section(".SH COMMANDS", 1).section(".SH ", 0, 0);
        const QStringList commands = commandsInHelp(Scratch());
        QVERIFY(commands.contains("clients restore"));
        QCOMPARE(sortedCaptures(section, "^\\.TP\\n\\.B (.+)$").join(", "), commands.join(", "));
    }

    void bashCompletesEveryCommandAndOption() {
        const Scratch scratch;
        const QStringList firstWords = bashCompletions(scratch, "");
        for (const QString& command : commandsInHelp(scratch)) {
            const QStringList words = command.split(' ');
            QVERIFY2(firstWords.contains(words.first()), qPrintable(command));
            QVERIFY2(words.size() == 1 ||
                         bashCompletions(scratch, words.first() + ' ').contains(words.last()),
                     qPrintable(command));
            const QString options = scratch.run(words + QStringList{"--help"}).out.section("\nOptions:", 1);
            QCOMPARE(bashCompletions(scratch, command + " --"), sortedCaptures(options, "^ +(--\\S+)"));
        }
    }

    void bashCompletesByPosition_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("offered");
        QTest::newRow("a command after --home") << "--home folder tou"
                                                << "tour";
        QTest::newRow("a command after --verbose") << "--verbose --home folder tou"
                                                   << "tour";
        QTest::newRow("after --home=") << "--home = folder grant rev"
                                       << "revoke";
        QTest::newRow("an option after --home") << "--home folder log --fol"
                                                << "--follow";
        QTest::newRow("an option after an operand") << "server add files --pol"
                                                    << "--policy";
        QTest::newRow("the folder of --home") << "--home "
                                              << "";
        QTest::newRow("a file") << "validate "
                                << "";
        QTest::newRow("the server's own options") << "run -- server --"
                                                  << "";
        QTest::newRow("an unknown command") << "nothing such --"
                                            << "";
    }

    void bashCompletesByPosition() {
        QFETCH(QString, line);
        QFETCH(QString, offered);
        QCOMPARE(bashCompletions(Scratch(), line).join(' '), offered);
    }
};

REGISTER_TEST(PackagingTest)

} // namespace toolsluice::test

#include "packaging_test.moc"
