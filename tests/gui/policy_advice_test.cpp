#include "core/policy/format/writer.h"
#include "gui/pages/policy/json/json_editor.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"
#include "tests/gui/policy_bench.h"
#include "tests/support/random_policy.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QUndoStack>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// Picks the suggestion, and types into whatever then has the focus.
void takeSuggestion(const PolicyBench& bench, const QString& tool, const QString& title,
                    const QString& typed) {
    bench.select(tool);
    chooseFromMenu(bench.page, "suggestions", title);
    typeInto(bench.page->focusWidget(), typed);
}

} // namespace

class PolicyAdviceTest : public QObject {
    Q_OBJECT

private slots:
    void suggestionsBecomeEnforcedRules() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        takeSuggestion(bench, "write_file", "Keep path inside a folder", "/work-area\n");
        takeSuggestion(bench, "browser_navigate", "Allow only these hosts in url", "a.test\n");
        takeSuggestion(bench, "create_refund", "Cap amount", "500");
        takeSuggestion(bench, "sandbox.exec", "Allow only these commands in command", "ls\n");
        chooseFromMenu(bench.page, "suggestions", "Block secrets in arguments");
        QVERIFY(
            !findAction(find<QPushButton>(bench.page, "suggestions")->menu(), "Block secrets in arguments"));
        click(bench.page, "apply");

        QCOMPARE(bench.enforced("write_file", {{"path", "/work-area/a"}}), "allow");
        QCOMPARE(bench.enforced("write_file", {{"path", "/elsewhere/a"}}), "deny");
        QCOMPARE(bench.enforced("browser_navigate", {{"url", "https://b.test/"}}), "deny");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 500}}), "allow");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 501}}), "deny");
        QCOMPARE(bench.enforced("sandbox.exec", {{"command", "ls -l"}}), "allow");
        QCOMPARE(bench.enforced("sandbox.exec", {{"command", "ls sk-" + std::string(20, 'a')}}), "deny");
    }

    void warnsBesideTheRuleUntilItIsFixed() {
        PolicyBench bench;
        bench.openWith(
            "{\"version\": 1, \"default\": \"allow\", \"tools\": {\"red_file\": {}, \"write_file\": {"
            "\"rate_limit\": \"10/minute\", \"require\": [{\"conditions\": [{\"path\": \"args.path\","
            "\"op\": \"regex\", \"value\": \"notes\"}]}]}}}");
        openNotices(bench.page);
        QVERIFY(bench.comesToShow("3 warnings"));
        VERIFY_CONTAINS(shownText(find(bench.page, "warningNotice")), "create_refund");
        QMenu* menu = find<QPushButton>(bench.page, "listWarnings")->menu();
        emit menu->aboutToShow();
        menu->actions().at(1)->trigger();
        VERIFY_CONTAINS(find<QLabel>(bench.page, "warning")->text(), "Did you mean \"read_file\"?");
        menu->actions().at(2)->trigger();
        VERIFY_CONTAINS(find<QLabel>(find(bench.page, "ruleCard"), "warning")->text(), "before or after");
        QVERIFY(bench.comesToShow("None of it is used"));
        const QWidget* pattern = find(bench.page, "value");
        QVERIFY(eventually([&] { return pattern->visibleRegion().boundingRect() == pattern->rect(); }));
        screenshot(bench.page, "policy-warnings");
        bench.page->resize(1024 - 210, 670);
        screenshot(bench.page, "policy-warnings-narrow");
        typeInto(bench.page, "value", "^notes$");
        QVERIFY(bench.comesToShow("2 warnings"));
        QVERIFY(!isShown(bench.page, "warning"));
    }

    void oneClickMovesARuleToAGuardrail() {
        PolicyBench bench;
        bench.openWith(
            "{\"version\": 1, \"default\": \"deny\", \"tools\": {\"write_file\": {}, \"read_file\": {"
            "\"deny_if\": [{\"conditions\": [{\"path\": \"args.path\", \"op\": \"regex\","
            "\"value\": \"\\\\.env$\"}]}]}}}");
        const policy::Policy before = bench.page->draft().policy();
        bench.select("read_file");
        QVERIFY(bench.comesToShow("another spelling"));
        screenshot(bench.page, "policy-move");
        click(bench.page, "fixWarning");
        QVERIFY(eventually([&] { return !bench.page->draft().policy().guardrails.isEmpty(); }));
        screenshot(bench.page, "policy-moved");
        bench.page->draft().undoStack()->undo();
        QCOMPARE(bench.page->draft().policy(), before);
        bench.page->draft().undoStack()->redo();
        applyLooser(bench.page);
        QCOMPARE(bench.enforced("read_file", {{"path", "/a/.env/"}}), "deny");
        QCOMPARE(bench.enforced("write_file", {{"path", "/a/.env"}, {"content", ""}}), "deny");
        QCOMPARE(bench.enforced("write_file", {{"path", "/a/.gitignore"}, {"content", ".env"}}), "allow");
    }

    void showsAndResetsALimitsUse() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("write_file");
        click(bench.page, "addLimit");
        typeInto(bench.page, "max", "2");
        choose(bench.page, "window", "day");
        click(bench.page, "apply");
        QVERIFY(bench.comesToShow("None of it is used"));
        for (const char* decision : {"allow", "allow", "deny"}) {
            QCOMPARE(bench.enforced("write_file", Json::object()), decision);
        }
        QVERIFY(bench.comesToShow("“default” has used 2 of 2"));
        screenshot(bench.page, "policy-limit-use");
        click(bench.page, "resetLimit");
        screenshot(find(bench.page, "question"), "policy-limit-reset");
        click(find(bench.page, "question"), "cancel");
        QCOMPARE(bench.enforced("write_file", Json::object()), "deny");
        click(bench.page, "resetLimit");
        click(bench.page, "confirmReset");
        QVERIFY(bench.comesToShow("None of it is used"));
        QCOMPARE(bench.enforced("write_file", Json::object()), "allow");
    }

    void showingARandomPolicyChangesNothing() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        RandomPolicies random(3);
        for (int round = 0; round < 20; ++round) {
            const policy::Policy made = random.nextPolicy();
            const QByteArray bytes = "// mine\n" + policy::writePolicy(made);
            const QString file = bench.scratch.write(QString("%1.json").arg(round), bytes);
            bench.page->showPolicy(file);
            choose(bench.page, "tabs", "JSON");
            QCOMPARE(policy::readPolicyText(find<gui::JsonEditor>(bench.page)->exactText())->policy, made);
            for (const policy::ToolEntry& entry : made.tools) {
                bench.page->showTool(entry.name);
                QCOMPARE(find<gui::RuleSetEditor>(bench.page)->checks(), entry.checks);
            }
            choose(bench.page, "tabs", "Tools");
            click(bench.page, "editAllTools");
            QCOMPARE(find<gui::RuleSetEditor>(bench.page)->checks(), made.allTools);
            QCOMPARE(bench.page->undoStack()->count(), 0);
            QVERIFY(bench.page->apply());
            bench.finishEdits();
            QCOMPARE(bench.page->draft().policy(), made);
            QCOMPARE(contentOf(file), bytes);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
    }

    void buildsOnARecursiveSchema() {
        PolicyBench bench;
        bench.openWith(openPolicy, "[{\"name\": \"walk\", \"inputSchema\": {\"properties\": {"
                                   "\"url\": {\"type\": \"string\"}, \"next\": {\"$ref\": \"#\"},"
                                   "\"all\": {\"type\": \"array\", \"items\": {\"$ref\": \"#\"}}}}}]");
        takeSuggestion(bench, "walk", "Allow only these hosts in next.url", "a.test\n");
        click(bench.page, "apply");
        QCOMPARE(bench.enforced("walk", {{"next", {{"url", "https://a.test/"}}}}), "allow");
        QCOMPARE(bench.enforced("walk", {{"next", {{"url", "https://b.test/"}}}}), "deny");
    }
};

REGISTER_TEST(PolicyAdviceTest)
#include "policy_advice_test.moc"
