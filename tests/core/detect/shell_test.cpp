#include "core/detect/shell/syntax.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class ShellSyntaxTest : public QObject {
    Q_OBJECT

    using Node = detect::shell::Node;

private slots:
    void removesQuotesAndKeepsExpansions() {
        const detect::shell::Script script = detect::shell::parse(uR"(A=1 a\ 'b'"c$D"$(e) 2>f # g)");
        QCOMPARE(script.unclear, "");
        const Node& command = script.root.children.at(0);
        QCOMPARE(command.assignments.at(0).assignedNameLength(), 1);
        QCOMPARE(command.words.size(), 1U);
        QStringList parts;
        for (const detect::shell::Part& part : command.words[0].parts) {
            parts << (part.isQuoted ? '"' + part.text + '"' : part.text);
        }
        QCOMPARE(parts, QStringList({"a", "\" bc\"", "\"$D\"", "$(e)"}));
        QCOMPARE(command.words[0].substitutions.at(0).children.at(0).text, "e");
        QCOMPARE(command.redirects.at(0).target->parts.at(0).text, "f");
    }

    void fillsHereDocumentsInOrder() {
        const detect::shell::Script script =
            detect::shell::parse(u"a <<'X' <<-Y; b\n$(c)\nX\n\t$(d)\n\tY\ne");
        QCOMPARE(script.unclear, "");
        QCOMPARE(script.root.children.size(), 3U);
        const Node& command = script.root.children[0];
        QCOMPARE(command.redirects.at(0).target->parts.at(0).text, "$(c)\n");
        QVERIFY(command.redirects.at(0).target->substitutions.empty());
        QCOMPARE(command.redirects.at(1).target->substitutions.size(), 1U);
    }

    void keepsWhatCameBeforeAnError() {
        const detect::shell::Script script = detect::shell::parse(u"a b; c 'd");
        QCOMPARE(script.unclear, "a quote is not closed");
        QCOMPARE(script.root.children.at(0).text, "a b");
    }

    void refusesWhatIsPastTheLimits() {
        const auto nested = [](int depth) {
            return QString("( ").repeated(depth) + 'a' + QString(" )").repeated(depth);
        };
        QCOMPARE(detect::shell::parse(nested(detect::shell::maxNesting - 1)).unclear, "");
        QCOMPARE(detect::shell::parse(nested(detect::shell::maxNesting)).unclear,
                 "it is nested more than 32 deep");
        for (const QString opening :
             {"$(", "\"$(", "${a:-", "{ ", "if ", "$((", "f() ", "function f ", "<("}) {
            QVERIFY2(!detect::shell::parse(opening.repeated(20'000)).unclear.isEmpty(), qPrintable(opening));
        }
        QCOMPARE(detect::shell::parse(QString(detect::shell::maxLength, 'a')).unclear, "");
        QCOMPARE(detect::shell::parse(QString(detect::shell::maxLength + 1, 'a')).unclear,
                 "it is longer than 262144 characters");
    }
};

REGISTER_TEST(ShellSyntaxTest)

} // namespace toolsluice::test

#include "shell_test.moc"
