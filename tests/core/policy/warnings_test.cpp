#include "core/policy/format/writer.h"
#include "core/policy/lint/suggestions.h"
#include "core/policy/lint/warnings.h"
#include "core/policy/operators/operator.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/random_policy.h"
#include "tests/support/registry.h"

using namespace toolsluice;
using namespace toolsluice::test;
using policy::WarningKind;

namespace {

constexpr const char* reviewedSchema =
    "{'type': 'object', 'required': ['n', 'command', 'mode'], 'properties': {'n': {'type': 'number'},"
    "'command': {'type': 'string'}, 'mode': {'enum': ['a', 'b']}, 'amount': {'type': 'integer'},"
    "'force': {'type': 'boolean', 'default': false}, 'free': {'type': 'object'},"
    "'tags': {'type': 'array', 'items': {'type': 'string'}}}}";

policy::KnownServer reviewedTools() {
    return {{{"t", SharedJson(json(requoted(reviewedSchema))), false}, {"drop_all", {}, true}}};
}

QByteArray rulesText(const QByteArray& kind, const QByteArrayList& rules) {
    return "'" + kind + "': [" + rules.join(',') + "]";
}

QStringList suggestedTitles(const QByteArray& properties, const policy::RuleSet& present = {}) {
    const ArgumentSchema schema = readArgumentSchema(json(requoted("{'properties': {" + properties + "}}")));
    QStringList titles;
    for (const policy::Suggestion& suggestion : policy::suggestRules(schema, present)) {
        titles << suggestion.title;
    }
    return titles;
}

} // namespace

class PolicyWarningsTest : public QObject {
    Q_OBJECT

private slots:
    void judgesRules_data() {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<int>("kind");
        const auto row = [](const QByteArray& members, std::optional<WarningKind> kind = {}) {
            QTest::newRow(members.constData()) << members << (kind ? static_cast<int>(*kind) : -1);
        };
        const auto require = [](const QByteArrayList& rules) { return rulesText("require", rules); };
        const auto deny = [](const QByteArray& rule) { return rulesText("deny_if", {rule}); };

        row(require({ruleText("amuont", "lte", "5")}), WarningKind::UnknownName);
        row(require({ruleText("n.x", "eq", "5")}), WarningKind::UnknownName);
        row("'limits': [{'counter': 'c', 'window': 60, 'max': 1, 'increment_from': 'args.sum'}]",
            WarningKind::UnknownName);
        row(require({ruleText("free.anything", "eq", "5")}));
        row(deny(ruleText("**", "has_secret", "true")));

        row(deny(ruleText("amount", "gt", "5")), WarningKind::SkippedByOmission);
        row(deny(ruleText("tags.*", "eq", "'x'")), WarningKind::SkippedByOmission);
        row(deny(ruleText("amount", "gt", "5")) + ',' + require({ruleText("amount", "exists", "true")}));
        row(deny(ruleText("n", "gt", "5")));
        row(deny(ruleText("force", "eq", "true")));

        row(require({ruleText("command", "regex", "'^ls|pwd$'")}), WarningKind::UnanchoredPattern);
        row(require({ruleText("command", "regex", "'^(ls|pwd)$'")}));

        row(deny(ruleText("command", "command_in", "['rm']")), WarningKind::CommandDenyList);
        row(deny(ruleText("command", "regex", "'rm -rf'")), WarningKind::CommandDenyList);
        row(require({ruleText("command", "not_in", "['rm']")}), WarningKind::CommandDenyList);
        row(require({ruleText("command", "command_in", "['ls']")}));

        row(require({ruleText("n", "gt", "5"), ruleText("n", "lte", "5")}), WarningKind::NeverMatches);
        row(require({ruleText("n", "gte", "5"), ruleText("n", "lte", "5")}));
        row(require({ruleText("n", "gt", "5"), ruleText("n", "lt", "5.5")}));
        row(require({ruleText("n", "in", "[1, 2]"), ruleText("n", "gt", "2")}), WarningKind::NeverMatches);
        row(require({ruleText("n", "exists", "false"), ruleText("n", "eq", "2")}), WarningKind::NeverMatches);
        row(rulesText("deny_if", {ruleText("n", "gt", "9"), ruleText("n", "lt", "1")}));
        row(deny(ruleText("mode", "eq", "'c'")), WarningKind::NeverMatches);
        row(require({ruleText("tags", "regex", "'^a$'")}), WarningKind::NeverMatches);
        row(require({ruleText("command", "command_in", "[]")}), WarningKind::NeverMatches);
        row(require({"{'conditions': []}"}), WarningKind::NeverMatches);
        row("'action': 'deny', 'rate_limit': '1/minute'", WarningKind::DormantRules);
        row("'action': 'deny'");
    }

    void judgesRules() {
        QFETCH(QByteArray, members);
        QFETCH(int, kind);
        QList<int> kinds;
        for (const policy::Warning& warning : policy::findWarnings(policyForTool(members), reviewedTools())) {
            kinds << static_cast<int>(warning.kind);
        }
        QCOMPARE(kinds, kind < 0 ? QList<int>() : QList<int>{kind});
    }

    void judgesTools() {
        const policy::Policy loose = policyFrom("{'version': 1, 'default': 'allow', 'hide': ['t', "
                                                "'dropall'], 'tools': {'t': {'action': 'deny'}}}");
        const auto warnings = policy::findWarnings(loose, reviewedTools());
        QCOMPARE(warnings.size(), 3U);
        QCOMPARE(warnings[0].kind, WarningKind::CriticalByDefault);
        VERIFY_CONTAINS(warnings[0].message, "drop_all");
        QCOMPARE(warnings[1].pointer, "/hide/1");
        VERIFY_CONTAINS(warnings[1].message, "Did you mean \"drop_all\"?");
        QCOMPARE(warnings[2].kind, WarningKind::DormantRules);
        QVERIFY(policy::findWarnings(loose) == std::vector{warnings[2]});
    }

    void readsAnchors() {
        const auto whyTooLoose = policy::specOf(policy::Operator::Regex).whyTooLoose;
        for (const char* pattern : {"^a$", "(?i)^a$", "^a$|^b$", "(^a$|\\Ab\\z)", "(?i:^a$)", "^[|(]$",
                                    "^[]|]$", "^a\\|b$", "^[[:alpha:]|]+$", "(?P<n>^a$)"}) {
            QVERIFY2(!whyTooLoose(Json(pattern)), pattern);
        }
        for (const char* pattern : {"", "a", "^a|b$", "[^a]\\$", "(?m)^a$", "(^a$)?", "^a$|", "(^a|b$)"}) {
            QVERIFY2(whyTooLoose(Json(pattern)).value_or("").contains("before or after"), pattern);
        }
    }

    void everyWarningHasAPlace() {
        RandomPolicies random(7);
        std::size_t count = 0;
        for (int round = 0; round < 200; ++round) {
            const policy::Policy made = random.nextGuardedPolicy();
            const QByteArray text = policy::writePolicy(made);
            for (const auto& located : policy::locateWarnings(policy::findWarnings(made), made, text)) {
                QVERIFY(json(text).contains(Json::json_pointer(located.pointer.toStdString())));
                QVERIFY(located.position.line > 1);
                ++count;
            }
        }
        QVERIFY(count > 0);
    }

    void validatePrintsThemWhereTheyWereWritten() {
        const Scratch scratch;
        const QByteArray text =
            documentWith("'tools': {\r\n'exit_containr': {'action': 'deny', 'deny_if': [\r\n" +
                         ruleText("command", "command_in", "['rm']") + "]}}");
        const QString file = scratch.write("p.json", "\xEF\xBB\xBF" + text);
        const CommandOutput alone = scratch.run({"validate", file});
        QCOMPARE(alone.exitCode, 0);
        VERIFY_CONTAINS(alone.out, "with 2 warnings");
        VERIFY_CONTAINS(alone.err, ":2:19: warning: /tools/exit_containr/action: ");
        VERIFY_CONTAINS(alone.err, ":3:42: warning: /tools/exit_containr/deny_if/0/conditions/0/op: ");
        VERIFY_CONTAINS(scratch.run({"validate", file, "--", toolsluicePath(), "demo-server"}).err,
                        ":2:1: warning: /tools/exit_containr: The server has no tool");
        QCOMPARE(scratch.run({"validate", file, "--tools", scratch.path("none.json")}).exitCode, 2);
    }

    void suggestsByNameAndType() {
        const QByteArray strings = "{'type': 'array', 'items': {'type': 'string'}}";
        QCOMPARE(suggestedTitles("'workingDir': {'type': 'string'}, 'to': {'format': 'uri'}, 'commands': " +
                                 strings + ", 'unit_amount': {'type': 'integer'}"),
                 (QStringList{"Keep workingDir inside a folder", "Allow only these hosts in to",
                              "Allow only these commands in each item of commands",
                              "Allow these commands in each item of commands, and ask for any other",
                              "Cap unit_amount", "Block secrets in arguments"}));
        const policy::Policy blocking =
            policyForTool(rulesText("deny_if", {ruleText("**", "has_secret", "true")}));
        QCOMPARE(
            suggestedTitles("'owner': {}, 'repo': {}, 'path': {}, 'price': {'type': 'string'}, 'a.url': {},"
                            "'cmd': {'enum': ['x']}, 'command': " +
                                strings,
                            blocking.tools.at(0).checks),
            QStringList());
    }
};

REGISTER_TEST(PolicyWarningsTest)
#include "warnings_test.moc"
