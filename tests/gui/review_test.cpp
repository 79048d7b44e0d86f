#include "gui/state/policy_draft.h"
#include "gui/widgets/line_diff.h"
#include "tests/core/policy/policy_text.h"
#include "tests/gui/policy_bench.h"
#include "tests/support/registry.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace toolsluice::test {

using policy::ToolState;

class ReviewTest : public QObject {
    Q_OBJECT

    static QByteArray cappedRefunds() {
        return documentWith("'tools': {'read_file': {}, 'write_file': {'action': 'deny'}, 'sandbox.exec': "
                            "{}, 'create_refund': {"
                            "'rate_limit': '10/minute', 'require': [" +
                            ruleText("amount", "lte", "500") + ',' + ruleText("reason", "exists", "true") +
                            "]}}");
    }

    static QString detailOf(const PolicyBench& bench, const QString& tool) {
        return bench.table()
            ->model()
            ->index(bench.rowOf(tool), 0)
            .data(gui::ToolModel::DetailRole)
            .toString();
    }

    static QStringList toolsWithRules(const policy::Policy& policy) {
        QStringList names;
        for (const policy::ToolEntry& entry : policy.tools) {
            names << (entry.checks.ruleCount() > 0 ? QStringList{entry.name} : QStringList());
        }
        names.sort();
        return names;
    }

private slots:
    void aStateKeepsTheRulesAndLimits() {
        PolicyBench bench;
        bench.openWith(cappedRefunds());
        const policy::Policy original = bench.onDisk();
        VERIFY_CONTAINS(detailOf(bench, "create_refund"), "Allow · 10 a minute · 2 rules");
        bench.clickState("create_refund", ToolState::Ask);
        VERIFY_CONTAINS(detailOf(bench, "create_refund"), "Ask · 10 a minute · 2 rules");
        click(bench.page, "apply");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 501}, {"reason", "late"}}), "deny");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 500}, {"reason", "late"}}), "ask");
        for (const ToolState state : {ToolState::Deny, ToolState::Hide}) {
            bench.clickState("create_refund", state);
            click(bench.page, "apply");
            QCOMPARE(policy::settingOf(bench.onDisk(), "create_refund").state, state);
        }
        bench.clickState("create_refund", ToolState::Allow);
        applyLooser(bench.page);
        QCOMPARE(bench.onDisk(), original);
    }

    void aLooserDraftIsReviewedWithTheCallsThatWouldRun() {
        PolicyBench bench;
        bench.openWith(cappedRefunds());
        QCOMPARE(bench.enforced("write_file", {{"path", "/srv/a"}}), "deny");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 900}, {"reason", "late"}}), "deny");
        bench.clickState("write_file", ToolState::Allow);
        bench.clickState("sandbox.exec", ToolState::Ask);
        bench.select("create_refund");
        typeInto(bench.page, "value", "1000");
        click(bench.page, "apply");
        QCOMPARE(changesShown(bench.page), (QStringList{"Looser: write_file: Deny → Allow",
                                                        "Looser: create_refund: “Allow only if amount is at "
                                                        "most 500” → “Allow only if amount is at most 1000”",
                                                        "Tighter: sandbox.exec: Allow → Ask"}));
        QVERIFY(bench.comesToShow("2 changes let more through") &&
                bench.comesToShow("2 blocked calls would have run"));
        QVERIFY(bench.comesToShow("1 blocked call would have run"));
        screenshot(find(bench.page, "changeReview"), "review");
        click(bench.page, "toggleJson");
        VERIFY_CONTAINS(find<QPlainTextEdit>(bench.page, "changesAsJson")->toPlainText(), "1000");
        screenshot(find(bench.page, "changeReview"), "review-json");
        click(find(bench.page, "changeReview"), "cancel");
        QCOMPARE(contentOf(bench.path()), cappedRefunds());

        click(bench.page, "apply");
        click(bench.page, "undoChange");
        QCOMPARE(bench.stateOf("write_file"), "Deny");
        click(bench.page, "showOpenedCalls");
        QCOMPARE(find<QTreeWidget>(bench.page, "replayList")->topLevelItem(0)->text(2), "create_refund");
        click(find(bench.page, "replayDialog"), "cancel");
        click(bench.page, "confirmChanges");
        QCOMPARE(bench.enforced("write_file", {{"path", "/srv/a"}}), "deny");
        QCOMPARE(bench.enforced("create_refund", {{"amount", 900}, {"reason", "late"}}), "allow");
    }

    void overwritingAFileReviewsWhatItWouldLose() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.clickState("read_file", ToolState::Ask);
        const QByteArray theirs = requoted("{'version': '1', 'default': 'allow', 'hide': ['write_file']}");
        bench.scratch.write("policy.json", theirs);
        QVERIFY(!bench.page->apply());
        click(bench.page, "overwriteFile");
        find(bench.page, "changeReview");
        QCOMPARE(changesShown(bench.page).first(), "Looser: write_file: Hide → Allow (by default)");
        QCOMPARE(contentOf(bench.path()), theirs);
    }

    void anEditGoesToEverySelectedToolThatItFits() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("write_file");
        bench.select("read_file", Qt::ControlModifier);
        bench.select("create_refund", Qt::ControlModifier);
        chooseFromMenu(bench.page, "suggestions", "Keep path inside a folder");
        typeInto(bench.page->focusWidget(), "/work-area\n");
        VERIFY_CONTAINS(find<QLabel>(bench.page, "leftOut")->text(), "create_refund");
        screenshot(bench.page, "policy-selection");
        click(bench.page, "apply");
        QCOMPARE(toolsWithRules(bench.onDisk()), (QStringList{"read_file", "write_file"}));
        QCOMPARE(bench.enforced("read_file", {{"path", "/work-area/a"}}), "allow");
        QCOMPARE(bench.enforced("read_file", {{"path", "/elsewhere/a"}}), "deny");
    }

    void copiesARuleToOtherToolsAndKeepsTheirState() {
        PolicyBench bench;
        bench.openWith(documentWith("'tools': {'write_file': {'require': [" +
                                    ruleText("path", "path_within", "['/a']") + "]}}"));
        bench.select("write_file");
        click(bench.page, "copyCheck");
        click(bench.page, "tickAll");
        screenshot(find(bench.page, "copyDialog"), "policy-copy");
        click(bench.page, "confirmCopy");
        QCOMPARE(detailOf(bench, "read_file").section(" — ", 0, 0), "Deny · 1 rule");
        click(bench.page, "apply");
        QCOMPARE(toolsWithRules(bench.onDisk()), (QStringList{"read_file", "write_file"}));
        QCOMPARE(bench.enforced("read_file", {{"path", "/a/b"}}), "deny");
    }

    void aBudgetShowsItsUnitAndHoldsForADayAndAllClients() {
        PolicyBench bench;
        bench.openWith(openPolicy,
                       requoted("[{'name': 'create_refund', 'inputSchema': {'properties': {'amount': "
                                "{'type': 'integer', 'description': 'In cents.'}}}}]"));
        bench.select("create_refund");
        click(bench.page, "addLimit");
        choose(bench.page, "measure", "in total of");
        QCOMPARE(find<QLabel>(bench.page, "unit")->text(), "cents");
        screenshot(bench.page, "policy-budget");
        const policy::Limit budget = bench.page->draft().policy().tools.at(0).checks.limits.at(0);
        QCOMPARE(budget.window, std::chrono::hours(24));
        QCOMPARE(budget.scope, policy::Scope::Server);
    }

    void aDiffKeepsEveryLineOfBothTexts() {
        using Kind = gui::DiffLine::Kind;
        const std::vector<gui::DiffLine> expected{{Kind::Same, "a"},
                                                  {Kind::Removed, "b"},
                                                  {Kind::Same, "c"},
                                                  {Kind::Added, "d"},
                                                  {Kind::Same, "e"}};
        QVERIFY(gui::diffLines("a\nb\nc\ne", "a\nc\nd\ne") == expected);
        QCOMPARE(gui::diffLines(QString("x\n").repeated(50'000) + 'x', QString("y\n").repeated(50'000) + 'y')
                     .size(),
                 100'002U);
    }
};

REGISTER_TEST(ReviewTest)

} // namespace toolsluice::test

#include "review_test.moc"
