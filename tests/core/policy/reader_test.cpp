#include "core/policy/format/writer.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

#include <QStringEncoder>

namespace toolsluice::test {

using namespace policy;

class ReaderTest : public QObject {
    Q_OBJECT

    static void addError(const QByteArray& text, const QString& pointer, const QString& part) {
        QTest::newRow('<' + text.right(110).simplified() + '>')
            << requoted(text) << pointer << QString::fromUtf8(requoted(part.toUtf8()));
    }
    static void addToolError(const QByteArray& members, const QString& pointer, const QString& part) {
        addError(documentWith("'tools': {'t': {" + members + "}}"), "/tools/t" + pointer, part);
    }
    static void addConditionError(const QByteArray& rule, const QString& key, const QString& part) {
        addToolError("'require': [" + rule + "]", "/require/0/conditions/0/" + key, part);
    }
    static void addLimitError(const QByteArray& members, const QString& key, const QString& part) {
        addToolError("'limits': [{'counter': 'c', " + members + "}]", "/limits/0/" + key, part);
    }

private slots:
    void readsFilesAsPeopleSaveThem() {
        const QString clean = documentWith("\n'hide': ['é // /* ,]']\n");
        const Policy expected = policyFrom(clean.toUtf8());
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        const QByteArrayList variants{
            "\xef\xbb\xbf" + clean.toUtf8(),
            QString(clean).replace("\n", "\r\n").toUtf8(),
            utf16(clean),
            "\n```json\r\n" + clean.toUtf8() + "\r\n```\r\n",
            "~~~\n" + clean.toUtf8() + "~~~",
            requoted(
                "// a\n{'version': 1, /* b */ 'default': 'DENY',\u00a0'hide': ['é // /* ,]', // c\r],}")};
        for (const QByteArray& variant : variants) {
            const ReadResult read = readPolicy(variant);
            VERIFY_OK(read);
            QVERIFY(read->policy == expected);
        }
    }

    void readsUtf16WithoutAByteOrderMark() {
        const QString clean = documentWith("'hide': ['é']");
        for (const auto encoding : {QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            for (const char* start : {"", "\r\n", "// mine\n", "```json\n"}) {
                const ReadResult read =
                    readPolicy(QByteArray(QStringEncoder(encoding)(QString(start + clean))));
                VERIFY_OK(read);
                QCOMPARE(read->policy.hide, QStringList{"é"});
            }
        }
    }

    void convertsShorthand() {
        const QByteArray rule = ruleText("x", "EQ", "1");
        const QByteArray limit = "{'counter': 'c', 'window': 3600, 'max': 1, 'scope': 'Server'}";
        const Policy expected =
            policyForTool("'deny_if': [{'conditions': [], 'on_deny': 'No'}, " + rule + "], 'limits': [" +
                          limit + ", {'counter': 't_rate', 'window': 'minute', 'max': 10}]");
        for (const QByteArray rate : {"'10/minute'", "' 10 / Minute'", "{'max': 10, 'window': 60}"}) {
            const ReadResult read =
                readPolicy(documentWith("'tools': {'t': {'rate_limit': " + rate + ", 'limits': [" + limit +
                                        "], 'deny_if': [" + rule + "], 'action': 'Deny', 'reason': 'No'}}"));
            VERIFY_OK(read);
            QVERIFY(read->policy == expected);
            VERIFY_CONTAINS(read->notes.front().message, "session");
        }
        QVERIFY(policyForTool("'action': 'allow'") == policyForTool(""));
        QVERIFY(policyForTool("'action': 'require_approval'") ==
                policyForTool("'ask_if': [{'conditions': []}]"));
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("part");
        addError(" \n", "", "empty");
        addError("[]", "", "Expected an object");
        addError("# mine\nversion: '1'\ntools:\n", "", "YAML");
        addError("{'version': '1'}", "", "'default' is missing");
        addError("{'version': '2', 'default': 'deny'}", "/version", "1+ext");
        addError("{'version': true, 'default': 'deny'}", "/version", "1+ext");
        addError("{'version': '1', 'default': 'alow'}", "/default", "'allow'?");
        addError("{'version': '1' 'default': 'deny'}", "", "Expected ',' or '}'");
        addError("{“version”: 1}", "", "straight double quotes");
        addError("{'version': '1', 'hide': [,]}", "/hide/0", "Expected a value");
        addError("{'version': 1e999}", "/version", "not a JSON number");
        addError("{'version': '\\d'}", "/version", "backslash");
        addError("{'version': '1", "/version", "not closed");
        addError("{'version': 1 /* a", "", "never closed");
        addError(documentWith("'hide': []") + " {}", "", "more text");
        addError(documentWith("'hide': " + QByteArray(100'000, '[')), "", "64 levels");
        addError(documentWith("'d\\u0065fault': 'allow'"), "/default", "twice");
        addError(documentWith("'hide': 'a'"), "/hide", "a list");
        addError(documentWith("'tools': {'*': {}}"), "/tools/*", "all_tools");
        addError(documentWith("'tools': {'a/b': null}"), "/tools/a~1b", "an object");
        addError(documentWith("'all_tools': {'action': 'deny'}"), "/all_tools/action", "Unknown key");
        addToolError("'denyIf': []", "/denyIf", "'deny_if'?");
        addToolError("'deny_if': [{}]", "/deny_if/0", "'conditions' is missing");
        addToolError("'reason': 'a'", "/reason", "action");
        addToolError("'rate_limit': '10 per minute'", "/rate_limit", "10/minute");
        addToolError("'rate_limit': '10/min'", "/rate_limit", "'minute'?");
        addToolError("'rate_limit': '-1/hour'", "/rate_limit", "negative");
        addToolError("'limits': [{'counter': '', 'window': 1, 'max': 1}]", "/limits/0/counter", "empty");
        addToolError("'require': [{'conditions': [{'path': 'x', 'op': 'eq', 'value': 1}]}]",
                     "/require/0/conditions/0/path", "'args.x'?");
        addConditionError(ruleText("a..b", "eq", "1"), "path", "empty segment");
        addConditionError(ruleText("a.0", "eq", "1"), "path", "array index");
        addConditionError(ruleText("a[0].b", "eq", "1"), "path", "array index");
        addConditionError(ruleText("**.b", "eq", "1"), "path", "last segment");
        addConditionError(ruleText("a", "regexp", "'a'"), "op", "'regex'?");
        addConditionError(ruleText("a", "regex", "'(?=a)'"), "value", "RE2");
        addConditionError(ruleText("a", "gt", "'5'"), "value", "a number");
        addConditionError(ruleText("a", "in", "'a'"), "value", "a list");
        addConditionError(ruleText("a", "exists", "1"), "value", "true or false");
        addConditionError(ruleText("a", "path_within", "['~other/a']"), "value", "absolute");
        addConditionError(ruleText("a", "host_in", "['https://a.test/b']"), "value", "'a.test'?");
        addConditionError(ruleText("a", "command_in", "[' ']"), "value", "empty");
        addLimitError("'max': 1, 'window': 0", "window", "positive");
        addLimitError("'max': 1, 'window': 'week'", "window", "minute, hour, day");
        addLimitError("'window': 1, 'max': -1", "max", "negative");
        addLimitError("'window': 1, 'max': 1, 'scope': 'global'", "scope", "server");
        addLimitError("'window': 1, 'max': 1, 'increment': 0", "increment", "positive");
        addLimitError("'window': 1, 'max': 1, 'increment': 1, 'increment_from': 'args.a'", "increment",
                      "beside");
        addLimitError("'window': 1, 'max': 1, 'increment_from': 'args.a.*'", "increment_from", "one number");
    }

    void refuses() {
        QFETCH(QByteArray, text);
        const ReadResult read = readPolicy(text);
        QVERIFY(!read);
        QVERIFY2(read.error().all.size() == 1, qPrintable(read.error().message));
        QTEST(read.error().all.front().pointer, "pointer");
        QFETCH(QString, part);
        VERIFY_CONTAINS(read.error().message, part);
    }

    void placesEveryError() {
        const ReadResult read = readPolicy(requoted("```\r\n{'version': 1, /* é */ 'defualt': 'deny',\r\n  "
                                                    "'hide': ['a', 5],\r\n'tools': {'t': {}, 't': {}}}"));
        QVERIFY(!read);
        QStringList places;
        for (const Diagnostic& error : read.error().all) {
            places << error.place() + error.pointer;
        }
        QCOMPARE(places, QStringList({"2:1", "2:24/defualt", "3:17/hide/1", "4:20/tools/t"}));
    }

    void locatesTheNearestAncestorOfAMissingPlace() {
        const QString text = documentWith("\n'tools': {\n  'a/b': {}}");
        const TextPosition expected{3, 3, text.indexOf("a/b") - 1, 5};
        QVERIFY(locatePointers(text, {"/tools/a~1b", "/tools/a~1b/limits/0"}) == std::vector(2, expected));
    }

    void refusesAHugeFile() {
        const ReadResult read = readPolicy(documentWith("'hide': []") + QByteArray(maxPolicyBytes, ' '));
        QVERIFY(!read);
        VERIFY_CONTAINS(read.error().message, "16 MB");
    }

    void writesTheNormalForm() {
        const Policy shuffled = policyFrom("{'tools': {'z': {'limits': [{'max': 2.0, 'window': 86400, "
                                           "'counter': 'c'}], 'require': []}, 'a': {}},"
                                           "'all_tools': {}, 'hide': [], 'resources': 'allow', 'default': "
                                           "'deny', 'description': 'd', 'version': '1+ext'}");
        QCOMPARE(writePolicy(shuffled),
                 prettyJson(json(requoted(
                     "{'version': '1', 'description': 'd', 'default': 'deny', 'tools': {'z': {'limits':"
                     "[{'counter': 'c', 'window': 'day', 'max': 2, 'scope': 'grant'}]}, 'a': {}}}"))) +
                     '\n');
    }

    void marksEachExtension() {
        const QByteArrayList extended{
            "'resources': 'deny'",
            "'prompts': 'deny'",
            "'all_tools': {'deny_if': [{'conditions': []}]}",
            "'all_tools': {'limits': [{'counter': 'c', 'window': 60, 'max': 1, 'scope': 'session'}]}",
            "'tools': {'t': {'rate_limit': '1/10'}}",
            "'tools': {'t': {'action': 'require_approval'}}",
            "'tools': {'t': {'require': [" + ruleText("a.*", "eq", "1") + "]}}",
            "'tools': {'t': {'require': [" + ruleText("a", "has_secret", "true") + "]}}"};
        for (const QByteArray& members : extended) {
            VERIFY_CONTAINS(writePolicy(policyFrom(documentWith(members))), "1+ext");
        }
    }
};

REGISTER_TEST(ReaderTest)

} // namespace toolsluice::test

#include "reader_test.moc"
