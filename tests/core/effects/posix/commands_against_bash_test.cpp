#include "core/effects/commands/command.h"
#include "core/effects/commands/command_line.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QRandomGenerator>
#include <QStandardPaths>

namespace toolsluice::test {

namespace {

/// Lines of stand-in programs. None holds a slash, so none can reach past its folder or its PATH.
class ShellLineGenerator {
public:
    explicit ShellLineGenerator(quint32 seed) : m_random(seed) {}

    /// Half have a character or two added or dropped, to reach what no grammar would write.
    QString next() {
        QString text = fill("%L", 3);
        if (text.contains("while")) {
            // A change could make the loop endless.
            return text;
        }
        for (int changes = m_random.bounded(-1, 3); changes > 0; --changes) {
            const qsizetype at = m_random.bounded(text.size());
            if (m_random.bounded(3) == 0) {
                text.remove(at, 1);
            } else {
                text.insert(at, pick({"'", "\"", "\\", "\\\n", "\n", "#", " ", "`", "$", "(",
                                      ")", "{",  "}",  ";",    "&",  "<", ">", "=", "!", "-"}));
            }
        }
        return text;
    }

private:
    QString pick(const QStringList& choices) { return choices[m_random.bounded(choices.size())]; }

    QString part(QChar kind, int depth) {
        static const QStringList lists{"%C",
                                       "%C",
                                       "%C; %L",
                                       "%C && %L",
                                       "%C || %L",
                                       "%C | %C",
                                       "%C\n%L",
                                       "%C & %L",
                                       "! %C",
                                       "%C # %C\n%C",
                                       "( %L )",
                                       "{ %L; }",
                                       "if %C; then %L; else %C; fi",
                                       "for v in %W %W; do %L; done",
                                       "while no; do %C; done",
                                       "pa <<E\n%W\nE\n%C",
                                       "pa <<'E'\n%W\nE\n%C",
                                       "pa <<-E; %C\n\t%W\\\nE\n\tE\n%C"};
        static const QStringList commands{
            "%P",      "%P %W",        "%P %W %W",         "v=%W %P",           "v=%W",          "%P >f %W",
            "2>&1 %P", "%P <<<%W",     "eval %Q",          "bash -c %Q",        "command %P %W", "env v=1 %P",
            "time %P", "(exec %P %W)", "timeout 60 %P %W", "echo x | xargs %P", "%P \\\n%W"};
        static const QStringList programs{"pa",   "pb",     "no",        "'pa'",   "p\"b\"",
                                          "\\pa", "p\\\nb", "$'p\\x61'", "{pa,pb}"};
        static const QStringList words{"x",
                                       "'a; pb'",
                                       "\"a' b\"",
                                       "$v",
                                       "\"$v\"",
                                       "a\\;pb",
                                       "a#b",
                                       "$(%L)",
                                       "\"$(%L)\"",
                                       "`%P`",
                                       "\"`%P x`\"",
                                       "${u:-$(%C)}",
                                       "\"${u:-\"$(%C)\"}\"",
                                       "'$(pb)'",
                                       "\"\\$(pb)\"",
                                       "{a,b}c",
                                       "''",
                                       "\"\\a\\\\\"",
                                       "$'a\\n'"};
        switch (kind.unicode()) {
        case 'L':
            return fill(depth > 0 ? pick(lists) : "%C", depth - 1);
        case 'C':
            return fill(depth >= 0 ? pick(commands) : "%P", depth);
        case 'W':
            return fill(depth >= 0 ? pick(words) : "x", depth - 1);
        case 'Q':
            return effects::quotedWord(fill("%L", depth - 1));
        default:
            return pick(programs);
        }
    }

    QString fill(const QString& form, int depth) {
        QString text;
        for (qsizetype at = 0; at < form.size(); ++at) {
            text += form[at] == '%' ? part(form[++at], depth) : form[at];
        }
        return text;
    }

    QRandomGenerator m_random;
};

bool reportsStarted(const effects::Effects& found, const QStringList& started) {
    return std::ranges::any_of(found, [&](const effects::Effect& effect) {
        if (!effect.command || effect.command->words.empty()) {
            return false;
        }
        QStringList known;
        for (const effects::CommandWord& word : effect.command->words) {
            if (!word.isLiteral()) {
                return started.mid(0, known.size()) == known;
            }
            known << word.text;
        }
        return started == known;
    });
}

} // namespace

class CommandsAgainstBashTest : public QObject {
    Q_OBJECT

    /// Each record is the line's number, the program and its arguments.
    static QList<QStringList> startedBy(const QStringList& lines) {
        const Scratch scratch;
        const QString bash = QStandardPaths::findExecutable("bash");
        const QByteArray note = "IFS='\037'; printf '%s\\0' \"$CASE\037$name$*\" >>\"$LOG\"\n";
        for (const QString name : {"pa", "pb", "no", "bash", "env", "timeout", "xargs"}) {
            const QString end = name.size() > 2 ? "exec " + QStandardPaths::findExecutable(name) + " \"$@\""
                                                : (name == "no" ? "exit 1" : "exit 0");
            const QString path =
                scratch.write("bin/" + name, "#!/bin/sh\nname=\"${0##*/}${1+\037}\"; " + note + end.toUtf8());
            QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        }
        scratch.write("work/f", "");
        scratch.write("lines", lines.join(QChar(0)).toUtf8() + '\0');
        const QString driver = "command_not_found_handle() {\n" + note + "return 127; }; export CASE=0\n" +
                               "while IFS= read -r -d '' line; do (eval \"$line\"; wait) </dev/null; "
                               "CASE=$((CASE + 1)); done <../lines";
        QProcess process;
        process.setEnvironment(
            {"PATH=" + scratch.path("bin"), "HOME=" + scratch.path("work"), "LOG=" + scratch.path("log")});
        process.setWorkingDirectory(scratch.path("work"));
        process.start(bash, {"--norc", "-c", driver});
        if (!process.waitForFinished(timeoutMs)) {
            return {};
        }
        QList<QStringList> records;
        for (const QString& record : QString::fromUtf8(contentOf(scratch.path("log")).replace('\0', '\036'))
                                         .split('\036', Qt::SkipEmptyParts)) {
            records << record.split('\037');
        }
        return records;
    }

private slots:
    void reportsEveryProgramThatBashStarts() {
        // Set this for a longer search.
        const int count = std::max(qEnvironmentVariableIntValue("TOOLSLUICE_TEST_SHELL_LINES"), 400);
        ShellLineGenerator generator(13);
        QStringList lines;
        for (int index = 0; index < count; ++index) {
            const QString line = generator.next();
            if (std::ranges::none_of(effects::readCommandLine(line), [](const effects::Effect& effect) {
                    return effect.kind == effects::EffectKind::Command && effect.isUnclear();
                })) {
                lines << line;
            }
        }
        QVERIFY2(lines.size() > count / 2, qPrintable(QString::number(lines.size())));
        const QList<QStringList> records = startedBy(lines);
        QVERIFY(records.size() > lines.size());
        QStringList missed;
        for (const QStringList& record : records) {
            const QString& line = lines.at(record[0].toInt());
            if (!reportsStarted(effects::readCommandLine(line), record.mid(1))) {
                missed << record.mid(1).join('|') + "  in  " + QString(line).replace('\n', "⏎");
            }
        }
        QVERIFY2(missed.isEmpty(), qPrintable(missed.join('\n')));
    }
};

REGISTER_TEST(CommandsAgainstBashTest)

} // namespace toolsluice::test

#include "commands_against_bash_test.moc"
