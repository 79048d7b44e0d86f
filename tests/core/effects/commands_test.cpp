#include "core/effects/commands/command_entry.h"
#include "core/effects/commands/command_line.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QRegularExpression>

namespace toolsluice::test {

class CommandsTest : public QObject {
    Q_OBJECT

    using CommandEntry = effects::CommandEntry;
    using Effect = effects::Effect;
    using Match = effects::Match;

    static QStringList fixtureLines(const QString& name) {
        QStringList lines = QString::fromUtf8(contentOf(sourcePath("tests/fixtures/commands/" + name)))
                                .split('\n', Qt::SkipEmptyParts);
        lines.removeIf([](const QString& line) { return line.startsWith('#'); });
        return lines.replaceInStrings("⏎", "\n");
    }

    /// The strictest of the commands: "read" is admitted, and "danger" is restricted.
    static QString answer(const effects::Effects& found, const QString& deny, const QString& allow) {
        const CommandEntry denied = CommandEntry::parse(deny).value();
        const CommandEntry allowed = CommandEntry::parse(allow).value();
        int strictest = 0;
        for (const Effect& effect : found) {
            if (effect.kind != effects::EffectKind::Command) {
                continue;
            }
            const Match match = effect.isUnclear() ? Match::Maybe : denied.restricts(*effect.command);
            if (match != Match::No) {
                strictest = std::max(strictest, match == Match::Yes ? 3 : 2);
            } else if (!effects::isPlainWrapper(*effect.command) && !allowed.admits(*effect.command)) {
                strictest = std::max(strictest, 1);
            }
        }
        return QStringList{"read", "other", "unclear", "danger"}[strictest];
    }

    static QString described(const Effect& effect) {
        const QStringList reaches{"", "-below", "-inside", "-new"};
        return (effect.isPossible ? "maybe-" : "") + effects::nameOf(effect.kind) +
               reaches[static_cast<int>(effect.file.reach)] + (effect.file.isGlob ? "-glob" : "") +
               (effect.isUnclear() ? "? " : " ") + effect.text;
    }

    static std::shared_ptr<const effects::Command> lastCommand(const QString& line) {
        std::shared_ptr<const effects::Command> last;
        for (const Effect& effect : effects::readCommandLine(line)) {
            last = effect.command ? effect.command : last;
        }
        return last;
    }

private slots:
    void sortsLinesIntoTheNamedSets() {
        QString expected;
        QStringList wrong;
        for (const QString& line : fixtureLines("sets.txt")) {
            if (line.startsWith('[') && !line.contains(' ')) {
                expected = line.mid(1).chopped(1);
            } else if (const QString got = answer(effects::readCommandLine(line), "@dangerous", "@read-only");
                       got != expected) {
                wrong << got + ": " + line;
            }
        }
        QCOMPARE(expected, "danger");
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void findsWhatALineNames() {
        const QStringList rows = fixtureLines("effects.txt");
        QVERIFY(!rows.isEmpty());
        for (const QString& row : rows) {
            const QString line = row.section(" =>", 0, 0);
            QStringList found;
            for (const Effect& effect : effects::readCommandLine(line)) {
                if (effect.kind != effects::EffectKind::Command) {
                    found << described(effect);
                }
            }
            QCOMPARE(QString(line + " => " + found.join(", ")).trimmed(), row);
        }
    }

    void restrictsWordsInAnyOrder_data() {
        QTest::addColumn<QString>("entry");
        QTest::addColumn<QStringList>("yes");
        QTest::addColumn<QStringList>("maybe");
        QTest::addColumn<QStringList>("no");
        const auto add = [](const char* entry, const QStringList& yes, const QStringList& maybe,
                            const QStringList& no) { QTest::newRow(entry) << entry << yes << maybe << no; };
        add("rm -rf", {"/bin/rm -f -R x", "rm --recursive --force x", "rm x -vfr"}, {"rm -r $X"},
            {"rm -r x", "rm -r -- -f", "echo rm -rf"});
        add("git push", {"git -C x push", "git --no-pager -c a=b push x"}, {"git --made-up x push"},
            {"git stash push", "git log push", "git -C push log", "git log $X"});
        add("git push origin main", {"git push -u origin main", "git push origin a:main"},
            {"git push origin \"$B\"", "git push origin m*"},
            {"git push origin a", "git push origin \"a/$B\""});
        add("git branch -D", {"git branch --delete --force a"}, {}, {"git branch -d a"});
        add("npm install *", {"npm i a", "npm -g install"}, {}, {"npm run install"});
        add("docker rm", {"docker rm a", "docker container rm a"}, {},
            {"docker run --rm a", "docker image rm a"});
        add("kubectl delete -n prod", {"kubectl --namespace=prod delete a"}, {},
            {"kubectl delete -n a prod"});
        add("made-up wipe -xy --env=a", {"made-up -y --env a -x wipe"}, {}, {"made-up wipe -x --env=a"});
        add("find -exec", {"find . -exec true {} +"}, {}, {"find . -name -exec"});
        add("rm *.db", {"rm a.db"}, {"rm \"$F\""}, {"rm a.txt"});
        add("timeout", {"timeout 5 true"}, {}, {"true"});
    }

    void restrictsWordsInAnyOrder() {
        QFETCH(QString, entry);
        QFETCH(QStringList, yes);
        QFETCH(QStringList, maybe);
        QFETCH(QStringList, no);
        for (const auto& [lines, expected] : {std::pair{yes, "danger"}, {maybe, "unclear"}, {no, "read"}}) {
            for (const QString& line : lines) {
                QCOMPARE(line + ": " + answer(effects::readCommandLine(line), entry, "*"),
                         line + ": " + expected);
            }
        }
    }

    void admitsExactWords() {
        const auto admits = [](const QString& entry, const QString& line) {
            return answer(effects::readCommandLine(line), "none", entry) == "read";
        };
        for (const char* line :
             {"npm test", "npm 'test' -- $X", "CI=1 timeout 5 npm test 2>&1", "sh -c 'npm test'"}) {
            QVERIFY2(admits("npm test *", line), line);
        }
        for (const char* line : {"npm tests", "npm -g test", "./npm test", "sudo npm test", "A=1 npm test",
                                 "npm test > a", "npm test; ls", "npm test $(ls)", "strace npm test"}) {
            QVERIFY2(!admits("npm test *", line), line);
        }
        QVERIFY(admits("make build", "make build"));
        QVERIFY(!admits("make build", "make build install"));
        QVERIFY(!admits("rm '*'", "rm *"));
        QVERIFY(!admits("timeout *", "timeout 5 ls"));
        QVERIFY(!admits("find *", "find . -exec rm {} +"));
        QVERIFY(admits("./gradlew test", "./gradlew test"));
        QVERIFY(admits("sudo apt update", "sudo apt update"));
        QVERIFY(admits("uv run pytest *", "uv run pytest -x"));
        QVERIFY(!CommandEntry::parse("ls").value().admits(*lastCommand("export PATH=/x; ls")));
    }

    void explainsEntriesThatCannotMatch() {
        for (const char* entry : {"", "@safe", "curl * | sh", "ls > a", "A=1 ls", "rm $X", "ls 'a"}) {
            const auto parsed = CommandEntry::parse(entry);
            QVERIFY2(!parsed && parsed.error().message.endsWith('.'), entry);
        }
    }

    void proposesEntries() {
        QCOMPARE(effects::entryAdmitting(*lastCommand("npm test -- a")), "npm test *");
        QCOMPARE(effects::entryAdmitting(*lastCommand("git log -3")), "git log -3");
        QCOMPARE(effects::entryAdmitting(*lastCommand("npm run build")), "npm run build");
        QCOMPARE(effects::entryAdmitting(*lastCommand("rm 'a b'")), "rm 'a b'");
        QCOMPARE(effects::entryAdmitting(*lastCommand("git reset --hard")), "git reset --hard");
        QCOMPARE(effects::entryAdmitting(*lastCommand("git push origin a")), "git push origin a");
        QCOMPARE(effects::entryAdmitting(*lastCommand("rm *")), std::nullopt);
        QCOMPARE(effects::entryAdmitting(*lastCommand("ls > a")), std::nullopt);
        QCOMPARE(effects::entryAdmitting(*lastCommand("@read-only")), std::nullopt);
        QCOMPARE(effects::entryRestricting(*lastCommand("/bin/git -C a push b")), "git push");
    }

    void readsWordsWithoutAShell() {
        QCOMPARE(
            answer(effects::readCommandWords({"echo", "$(rm -r x)", ">", "a"}), "@dangerous", "@read-only"),
            "read");
        QCOMPARE(answer(effects::readCommandWords({"sh", "-c", "rm -r x"}), "@dangerous", "*"), "danger");
        QCOMPARE(answer(effects::readCommandWords({"rm -r x"}), "@dangerous", "*"), "danger");
        QCOMPARE(effects::readCommandWords({"cat", "~/*"}).back().text, "./~/*");
        for (const QString word : {"a", "a b", "it's", "$a", "~", "*", "a\nb", "{a,b}", "#"}) {
            QCOMPARE(effects::readCommandLine(QString("cat " + effects::quotedWord("./" + word))).back().text,
                     "./" + word);
        }
    }

    void isUnclearPastItsLimits() {
        for (const QString& line :
             {QString("eval ").repeated(9) + "ls", QString("ls;").repeated(5000),
              QString("ls" + QString(" -a").repeated(5000)), QString("ls" + QString(300'000, ' '))}) {
            QCOMPARE(answer(effects::readCommandLine(line), "@dangerous", "@read-only"), "unclear");
        }
        QCOMPARE(answer(effects::readCommandLine(QString(QString("eval ").repeated(8) + "ls")), "@dangerous",
                        "@read-only"),
                 "read");
        QVERIFY(effects::readCommandLine(u"cd a; cd b; cd c; cd d; cat e").back().isUnclear());
    }

    /// This also parses the entry of every program.
    void describesTheSets() {
        const QStringList lines = effects::describeReadOnlyCommands();
        QVERIFY(lines.contains("git status"));
        QCOMPARE(lines.filter(QRegularExpression("^find.*not with.*-delete")).size(), 1);
        QVERIFY(lines.filter(QRegularExpression("^(rm|git push)\\b")).isEmpty());
        QVERIFY(effects::describeDangerousCommands().contains("git reset --hard"));
    }
};

REGISTER_TEST(CommandsTest)

} // namespace toolsluice::test

#include "commands_test.moc"
