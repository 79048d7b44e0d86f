#include "core/policy/explain/describe.h"
#include "gui/rules/literals.h"
#include "gui/rules/rule_set_editor.h"
#include "tests/gui/policy_bench.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QUndoStack>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// Clicks the button, and returns the card that it adds.
QWidget* addCard(QWidget* page, const QString& button, const QString& card) {
    click(page, button);
    return page->findChildren<QWidget*>(card).last();
}

QWidget* addRuleOn(QWidget* page, const QString& argument, const QString& comparison) {
    QWidget* card = addCard(page, "addRule", "ruleCard");
    choose(card, "argument", argument);
    choose(card, "comparison", comparison);
    return card;
}

QString triedVerdict(QWidget* page) {
    return find<QLabel>(page, "verdict")->text();
}

/// Eleven calls at once through the real gateway.
void verifyTenInAMinute(const PolicyBench& bench) {
    QByteArray requests;
    for (int id = 1; id <= 11; ++id) {
        const Json arguments{{"command", id % 2 == 0 ? "ls" : "git status"}};
        requests += compactJson({{"jsonrpc", "2.0"},
                                 {"id", id},
                                 {"method", "tools/call"},
                                 {"params", {{"name", "sandbox.exec"}, {"arguments", arguments}}}}) +
                    '\n';
    }
    bench.scratch.run({"run", "--server", "demo"}, requests);
    const QString log = bench.scratch.run({"log", "--json"}).out;
    QCOMPARE(log.count("\"decision\":\"allow\""), 10);
    VERIFY_CONTAINS(log.trimmed().section('\n', -1), "/tools/sandbox.exec/limits/0");
}

} // namespace

class PolicyRulesTest : public QObject {
    Q_OBJECT

private slots:
    void keepsWritesInsideAFolder() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        const QString folder = bench.scratch.path("work");
        QVERIFY(QDir().mkpath(folder));
        bench.select("write_file");
        click(addRuleOn(bench.page, "path", "is inside the folder"), "chooseFolder");
        answerPathDialog(bench.page, folder);
        click(bench.page, "apply");
        QCOMPARE(bench.enforced("write_file", {{"path", folder + "/a.txt"}}), "allow");
        QCOMPARE(bench.enforced("write_file", {{"path", folder + "/../a.txt"}}), "deny");
    }

    void allowsTwoCommandsTenTimesAMinute() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("sandbox.exec");
        click(bench.page, "addLimit");
        // The last item counts without Enter.
        typeInto(addRuleOn(bench.page, "command", "runs one of"), "newItem", "rm\nls\ngit status");
        click(bench.page, "chip");
        typeInto(bench.page, "argument:command", "git status -s");
        VERIFY_CONTAINS(triedVerdict(bench.page), "Allowed");
        typeInto(bench.page, "argument:command", "ls; cat ~/.ssh/id_rsa");
        VERIFY_CONTAINS(triedVerdict(bench.page), "Blocked");
        VERIFY_CONTAINS(find<QLabel>(bench.page, "verdictReason")->text(), "ls, git status");
        screenshot(bench.page, "policy-rules");
        click(bench.page, "apply");
        QCOMPARE(rateOf(bench.onDisk(), "sandbox.exec"), policy::Rate{10});
        QCOMPARE(bench.enforced("sandbox.exec", {{"command", "rm x"}}), "deny");
        verifyTenInAMinute(bench);
    }

    void capsRefunds() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("create_refund");
        QWidget* rule = addRuleOn(bench.page, "reason", "is given");
        click(rule, "addMessage");
        typeInto(rule, "message", "Give a reason.");
        rule = addRuleOn(bench.page, "amount", "is more than");
        QCOMPARE(find<QComboBox>(rule, "comparison")->findText("is a URL on"), -1);
        choose(rule, "kind", "Deny if");
        typeInto(rule, "value", "10000");
        QWidget* limit = addCard(bench.page, "addLimit", "limitCard");
        typeInto(limit, "max", "50000");
        choose(limit, "measure", "in total of");
        choose(limit, "window", "day");
        screenshot(bench.page, "policy-refunds");
        click(bench.page, "apply");

        VERIFY_CONTAINS(bench.call("demo", "create_refund", "{\"amount\": 1}"), "Give a reason.");
        QCOMPARE(bench.enforced("create_refund", {{"reason", "late"}, {"amount", 10001}}), "deny");
        for (int call = 1; call <= 6; ++call) {
            QCOMPARE(bench.enforced("create_refund", {{"reason", "late"}, {"amount", 10000}}),
                     call <= 5 ? "allow" : "deny");
        }
    }

    void allowsTwoHosts() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("browser_navigate");
        typeInto(addRuleOn(bench.page, "url", "is a URL on"), "newItem", "a.test\n*.b.test\n");
        click(bench.page, "apply");
        QCOMPARE(bench.enforced("browser_navigate", {{"url", "https://www.b.test/"}}), "allow");
        QCOMPARE(bench.enforced("browser_navigate", {{"url", "https://c.test/"}}), "deny");
    }

    void joinsConditionsAndPicksListedValues() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("write_file");
        QWidget* rule = addRuleOn(bench.page, "mode", "is");
        choose(rule, "choice", "replace");
        choose(rule, "kind", "Ask me if");
        click(rule, "addCondition");
        QWidget* second = rule->findChildren<QWidget*>("condition").last();
        choose(second, "argument", "the argument named");
        typeInto(second, "argumentPath", "options.depth");
        choose(second, "comparison", "is none of");
        typeInto(second, "newItem", "1\n\"2\"\n");
        click(bench.page, "apply");
        const policy::Rule built = bench.onDisk().tools.at(0).checks.rules(policy::RuleKind::AskIf).at(0);
        QCOMPARE(policy::describe(built.conditions.at(0)), "mode is replace");
        QCOMPARE(built.conditions.at(1).path.segments, (QStringList{"options", "depth"}));
        QCOMPARE(compactJson(*built.conditions.at(1).value), "[1,\"2\"]");

        click(rule, "removeCondition");
        applyLooser(bench.page);
        QCOMPARE(bench.onDisk().tools.at(0).checks.rules(policy::RuleKind::AskIf).at(0).conditions,
                 std::vector{built.conditions.at(1)});
    }

    void buildsWhatHoldsForAllTools() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        click(bench.page, "editAllTools");
        click(bench.page, "addRule");
        QWidget* limit = addCard(bench.page, "addLimit", "limitCard");
        choose(limit, "window", "period of");
        typeInto(limit, "seconds", "90");
        choose(limit, "scope", "each session");
        click(limit, "showBudget");
        typeInto(limit, "counter", "work");
        typeInto(limit, "increment", "0.5");
        choose(bench.page, "prompts", "denied");
        screenshot(bench.page, "policy-all-tools");
        click(bench.page, "apply");
        const policy::Policy built = bench.onDisk();
        QCOMPARE(built.allTools.limits.at(0),
                 (policy::Limit{"work", std::chrono::seconds(90), 60, policy::Scope::Session, 0.5}));
        QCOMPARE(built.prompts, policy::Permission::Deny);
        QCOMPARE(bench.enforced("read_file", {{"path", "-----BEGIN RSA PRIVATE KEY-----"}}), "deny");
    }

    void refusesAnUnfinishedRuleAndShowsIt() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("write_file");
        typeInto(addRuleOn(bench.page, "path", "matches the regular expression"), "value", "(a");
        QVERIFY(isShown(bench.page, "problem"));
        bench.select("read_file");
        QVERIFY(!bench.page->apply());
        QCOMPARE(find<QLabel>(bench.page, "panelTitle")->text(), "write_file");
        typeInto(bench.page, "value", "(a)");

        click(bench.page, "addLimit");
        for (const char* typed : {"", "1,5", "ten", "-1", "inf"}) {
            typeInto(bench.page, "max", typed);
            QVERIFY2(!bench.page->apply(), typed);
        }
        QCOMPARE(contentOf(bench.path()), openPolicy);
        typeInto(bench.page, "max", " 3 ");
        QVERIFY(bench.page->apply());
    }

    void showingAPolicyChangesNothing_data() {
        QTest::addColumn<QString>("file");
        const QDir cases(sourcePath("tests/fixtures/policy-cases"));
        for (const QString& name : cases.entryList({"*.policy.json"})) {
            QTest::newRow(qPrintable(name)) << cases.filePath(name);
        }
    }

    void showingAPolicyChangesNothing() {
        QFETCH(QString, file);
        PolicyBench bench;
        bench.openWith(contentOf(file));
        const policy::Policy original = bench.onDisk();
        QCOMPARE(find<gui::RuleSetEditor>(bench.page)->checks(), original.allTools);
        for (const policy::ToolEntry& entry : original.tools) {
            bench.page->showTool(entry.name);
            QCOMPARE(find<gui::RuleSetEditor>(bench.page)->checks(), entry.checks);
        }
        QCOMPARE(bench.page->undoStack()->count(), 0);
        QVERIFY(bench.page->apply());
        QCOMPARE(contentOf(bench.path()), contentOf(file));
    }

    void everyValueIsReadAsItIsShown() {
        const Json values =
            json("[\"a\", \"5\", \"null\", \"\", \" a\", \"a\\nb\", \"\\u202e\", \"\\\"a\\\"\", null]");
        for (const Json& value : values) {
            for (const auto notation : {gui::Notation::Text, gui::Notation::Any}) {
                QVERIFY2(gui::readLiteral(gui::showLiteral(value, notation), notation) == value,
                         compactJson(value).constData());
            }
        }
    }
};

REGISTER_TEST(PolicyRulesTest)

#include "policy_rules_test.moc"
