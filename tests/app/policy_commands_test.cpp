#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::test {

class PolicyCommandsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    CommandOutput check(const QByteArray& calls) const {
        const QByteArray policy = documentWith("'tools': {'t': {'rate_limit': '1/minute', 'deny_if': [" +
                                               ruleText("x", "eq", "1") + "]}}");
        return m_scratch.run({"check", m_scratch.write("policy.json", policy), "-"}, requoted(calls));
    }

    static QString decisionsIn(const CommandOutput& output) {
        QStringList decisions;
        for (const QString& line : output.out.split('\n', Qt::SkipEmptyParts)) {
            decisions << json(line.toUtf8()).at("decision").get<QString>();
        }
        return decisions.join(' ');
    }

private slots:
    void passesTheCases_data() {
        QTest::addColumn<QByteArray>("policy");
        QTest::addColumn<QByteArray>("calls");
        const QDir folder(sourcePath("tests/fixtures/policy-cases"));
        for (const QString& name : folder.entryList({"*.policy.json"})) {
            const QString calls = name.section('.', 0, 0) + ".calls.jsonl";
            QTest::newRow(qPrintable(name))
                << contentOf(folder.filePath(name)) << contentOf(folder.filePath(calls));
        }
        const QString manual = contentOf(sourcePath("docs/policy-language.md")) +
                               contentOf(sourcePath("docs/guardrails.md")) +
                               contentOf(sourcePath("docs/windows-and-macos.md"));
        const QRegularExpression example("```json\n([^`]+)```\\s*```jsonl\n([^`]+)```");
        int count = 0;
        for (const QRegularExpressionMatch& match : example.globalMatch(manual)) {
            QTest::addRow("manual %d", ++count) << match.captured(1).toUtf8() << match.captured(2).toUtf8();
        }
        QCOMPARE(count, manual.count("```json\n"));
        QVERIFY(count > 0);
    }

    void passesTheCases() {
        QFETCH(QByteArray, policy);
        QFETCH(QByteArray, calls);
        const CommandOutput output = m_scratch.run(
            {"check", m_scratch.write("policy.json", policy), m_scratch.write("calls.jsonl", calls)});
        QCOMPARE(output.err, "");
        QCOMPARE(output.exitCode, 0);
        QCOMPARE(output.out.count('\n'), calls.count("\"expect\""));
    }

    void readsRowsOfTheLog() {
        const CommandOutput output = check(
            "\xef\xbb\xbf{'tool': null, 'method': 'resources/read'}\r\n\r\n"
            "{'tool': 't', 'at': 1800000000.5, 'session': null, 'decision': 'deny', 'rule': '/hide'}\r\n"
            "{'tool': 't', 'at': 5}\n{'tool': 't', 'at': 1800000060.4}\n"
            "{'tool': 't', 'at': 1800000060.5, 'arguments': {'x': '?'}, 'redacted': ['/x']}\n{'tool': 't'}");
        QCOMPARE(decisionsIn(output), "allow deny deny unknown allow");
        VERIFY_CONTAINS(output.out, requoted("{'decision':'allow','rule':null,"));
        QCOMPARE(output.err, "");
        QCOMPARE(output.exitCode, 0);
    }

    void saysWhenItSkipsALineWithNoTool() {
        const CommandOutput output = check("{'tool': 't'}\n{'name': 't', 'expect': 'deny'}");
        QCOMPARE(decisionsIn(output), "allow");
        QCOMPARE(output.exitCode, 0);
        VERIFY_CONTAINS(output.err, "-:2: Skipped");
    }

    void skipsCommentsAndFences() {
        const CommandOutput output = check("```jsonl\n# first\n{'tool': 't'}\n  /"
                                           "/ again\n{'tool': 't'}\n```\n");
        QCOMPARE(decisionsIn(output), "allow deny");
        QCOMPARE(output.err, "");
        VERIFY_CONTAINS(check("[\n{'tool': 't'}\n]").err, "turn a list into lines");
    }

    void reportsEachFailedExpectation() {
        const CommandOutput output =
            check("{'tool': 't', 'expect': 'deny'}\n{'tool': 't', 'expect': 'deny', 'rule': '/hide'}");
        QCOMPARE(output.exitCode, 1);
        VERIFY_CONTAINS(output.err, ":1: t: expected deny, but got allow.");
        VERIFY_CONTAINS(output.err, ":2: t: expected deny by /hide, but got deny by /tools/t/limits/0.");
    }

    void namesABadLine() {
        for (const QByteArray line : {"{'tool': ", "[]", "{'tool': 5}", "{'tool': 't', 'expect': 'denied'}",
                                      "{'tool': 't', 'at': 'noon'}"}) {
            const CommandOutput output = check('\n' + line);
            QCOMPARE(output.exitCode, 2);
            VERIFY_CONTAINS(output.err, "-:2: ");
        }
    }

    void validates() {
        const CommandOutput invalid = m_scratch.run({"validate", "-"}, documentWith("\n'hid': []"));
        QCOMPARE(invalid.exitCode, 1);
        QCOMPARE(invalid.err, requoted("-:2:1: error: /hid: Unknown key 'hid'. Did you mean 'hide'?\n"));
        const CommandOutput valid =
            m_scratch.run({"validate", sourcePath("tests/fixtures/policy-cases/as-typed.policy.json")});
        QCOMPARE(valid.exitCode, 0);
        VERIFY_CONTAINS(valid.err, "note: /tools/run/rate_limit");
        QCOMPARE(m_scratch.run({"validate", m_scratch.path("missing.json")}).exitCode, 2);
    }

    void exports() {
        const QString plain = sourcePath("tests/fixtures/policy-cases/rate-dotted.policy.json");
        QCOMPARE(m_scratch.run({"export", plain}).out.toUtf8(), contentOf(plain));
        const CommandOutput portable = m_scratch.run(
            {"export", "--portable", sourcePath("tests/fixtures/policy-cases/budgets.policy.json")});
        QCOMPARE(json(portable.out.toUtf8()).at("version").get<QString>(), "1");
        VERIFY_CONTAINS(portable.err, "loosened: /tools/shared/limits/0");
    }

    void diffsTwoPolicies() {
        const QString strict =
            m_scratch.write("strict.json", documentWith("'tools': {'a': {'action': 'deny'}, 'b': {}}"));
        const QString mixed =
            m_scratch.write("mixed.json", documentWith("'tools': {'a': {}, 'b': {'action': 'deny'}}"));
        const QString closed = m_scratch.write(
            "closed.json", documentWith("'tools': {'a': {'action': 'deny'}, 'b': {'action': 'deny'}}"));
        const CommandOutput looser = m_scratch.run({"diff", mixed, strict});
        QCOMPARE(looser.out, "looser   b: Deny → Allow\ntighter  a: Allow → Deny\n");
        QCOMPARE(looser.exitCode, 1);
        const CommandOutput tighter = m_scratch.run({"diff", "--json", strict, "-"}, contentOf(closed));
        QVERIFY(json(tighter.out.toUtf8()) ==
                json(requoted("{'changes': [{'direction': 'tighter', 'text': 'b: Allow → Deny'}]}")));
        QCOMPARE(tighter.exitCode, 0);
        QCOMPARE(m_scratch.run({"diff", strict, strict}).out, "The policies are the same.\n");
        const CommandOutput invalid = m_scratch.run({"diff", strict, m_scratch.write("bad.json", "{")});
        VERIFY_CONTAINS(invalid.err, "bad.json is not a valid policy");
        QCOMPARE(invalid.exitCode, 2);
    }

    void theSameNameInAnotherFolderIsAnotherSharedPolicy() {
        QStringList paths;
        for (const QString folder : {"a/", "b/"}) {
            m_scratch.write(folder + "base.json", documentWith("'tools': {}"));
            paths << m_scratch.write(folder + "p.json", documentWith("'extends': 'base.json'"));
        }
        QCOMPARE(m_scratch.run({"diff", paths[0], paths[1]}).exitCode, 1);
        QCOMPARE(m_scratch.run({"server", "add", "s", "--policy", paths[0], "--", "true"}).exitCode, 0);
        VERIFY_CONTAINS(m_scratch.run({"server", "edit", "s", "--policy", paths[1]}).err,
                        "a/base.json no longer apply");
    }
};

REGISTER_TEST(PolicyCommandsTest)

} // namespace toolsluice::test

#include "policy_commands_test.moc"
