#include "core/policy/format/writer.h"
#include "core/policy/presets/recommend.h"
#include "tests/gui/policy_bench.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QUndoStack>

using namespace toolsluice;
using namespace toolsluice::test;
using policy::ToolState;

class PolicyPageTest : public QObject {
    Q_OBJECT

private slots:
    void saysWhatEachRowsRulesAre() {
        PolicyBench bench;
        bench.openWith(
            QByteArray("{'version':'1','default':'deny','tools':{'read_file':{},'write_file':{'deny_if':[{'"
                       "conditions':[{'path':'args.path','op':'contains','value':'.env'}]}]}}}")
                .replace('\'', '"'));
        const auto detailOf = [&](const QString& tool) {
            return bench.table()
                ->model()
                ->index(bench.rowOf(tool), 0)
                .data(gui::ToolModel::DetailRole)
                .toString();
        };
        QCOMPARE(detailOf("read_file"), "Allow — Reads a file.");
        QCOMPARE(detailOf("write_file"), "Allow · 1 rule — Writes a file.");
        QCOMPARE(detailOf("create_refund"), "Deny by default — Refunds a payment.");
    }

    void showsTheDemoAndEnforcesAClick() {
        PolicyBench bench;
        bench.openDemo();
        QCOMPARE(bench.cell(bench.shownTools().first(), gui::ToolModel::RiskColumn),
                 "Destructive · Critical");
        QCOMPARE(bench.shownTools().last(), "list_containers");
        bench.select("execute_command_in_container");
        QCOMPARE(bench.cell("execute_command_in_container", gui::ToolModel::RiskColumn), "Execute · High");
        VERIFY_CONTAINS(shownText(bench.page), "Runs a shell command");
        VERIFY_CONTAINS(shownText(bench.page), "policies/demo/default.json");
        VERIFY_CONTAINS(bench.call("demo", "list_containers"), "dev-1");

        bench.clickState("list_containers", ToolState::Deny);
        QCOMPARE(bench.applyText(), "Apply (1)");
        VERIFY_CONTAINS(bench.call("demo", "list_containers"), "dev-1");
        click(bench.page, "apply");
        bench.finishEdits();
        QVERIFY(!bench.page->hasDraft());
        QVERIFY(!bench.call("demo", "list_containers").contains("dev-1"));

        bench.clickState("exit_container", ToolState::Hide);
        bench.clickState("create_container_environment", ToolState::Ask);
        bench.select("execute_command_in_container");
        screenshot(bench.page, "policy");
        const QSize besideTheSidebar(960 - 210, 610);
        bench.select("export_dockerfile", Qt::ControlModifier);
        QVERIFY(bench.page->minimumSizeHint().width() <= besideTheSidebar.width());
        QVERIFY(bench.page->minimumSizeHint().height() <= besideTheSidebar.height());
        bench.page->resize(besideTheSidebar);
        screenshot(bench.page, "policy-narrow");
    }

    void undoesEveryEdit() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        const QAbstractItemModelTester tester(bench.table()->model());
        const QAbstractItemModelTester sourceTester(bench.page->findChild<gui::ToolModel*>());
        QSignalSpy drafts(bench.page, &gui::PolicyPage::draftChanged);
        bench.select("write_file");
        click(bench.page, "addLimit");
        typeInto(bench.page, "max", "250");
        bench.clickState("write_file", ToolState::Deny);
        choose(bench.page, "default", "denied");
        QCOMPARE(bench.page->undoStack()->count(), 4);

        bench.clickState("write_file", ToolState::Allow);
        QCOMPARE(find(bench.page, "max")->property("text").toString(), "250");
        bench.page->undoStack()->setIndex(1);
        QCOMPARE(find(bench.page, "max")->property("text").toString(), "10");
        bench.page->undoStack()->undo();
        QVERIFY(!bench.page->hasDraft());
        QCOMPARE(drafts.size(), 2);
        bench.page->undoStack()->setIndex(2);
        click(bench.page, "discard");
        bench.page->undoStack()->undo();
        QVERIFY(bench.page->apply());
        QCOMPARE(rateOf(bench.onDisk(), "write_file"), policy::Rate{250});
    }

    void searchesFiltersAndSorts() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        typeInto(bench.page, "toolSearch", "SHELL exec");
        QCOMPARE(bench.shownTools(), QStringList{"sandbox.exec"});
        click(bench.page, "filterFinancial");
        QVERIFY(isShown(bench.page, "noMatch"));
        typeInto(bench.page, "toolSearch", "");
        QCOMPARE(bench.shownTools(), QStringList{"create_refund"});
        bench.page->showTool("read_file");
        QCOMPARE(bench.table()->selectedTools(), QStringList{"read_file"});
        bench.clickState("write_file", ToolState::Ask);
        choose(bench.page, "stateFilter", "Ask");
        QCOMPARE(bench.shownTools(), QStringList{"write_file"});
        choose(bench.page, "stateFilter", "Any state");
        choose(bench.page, "toolSort", "By name");
        QCOMPARE(bench.shownTools(), (QStringList{"browser_navigate", "create_refund", "read_file",
                                                  "sandbox.exec", "write_file"}));
    }

    void setsASelectionByMouseAndKeyboard() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.select("read_file");
        QVERIFY(!isShown(bench.page, "groupEditor"));
        QTest::keyClick(bench.table(), Qt::Key_Right);
        QCOMPARE(bench.stateOf("read_file"), "Ask");
        bench.select("write_file", Qt::ControlModifier);
        choose(bench.page, "toolState", "Hide");
        QCOMPARE(bench.stateOf("write_file"), "Hide");
        choose(bench.page, "toolState", "Allow");
        typeInto(bench.page, "bulkMax", "5");
        choose(bench.page, "bulkWindow", "hour");
        click(bench.page, "bulkSetRate");
        click(bench.page, "apply");
        for (const char* tool : {"read_file", "write_file"}) {
            QCOMPARE(rateOf(bench.onDisk(), tool), (policy::Rate{5, std::chrono::hours(1)}));
        }
        QCOMPARE(bench.onDisk().tools.size(), 2U);
    }

    void listsToolsThatTheServerLacks() {
        PolicyBench bench;
        bench.openWith("{\"version\": 1, \"default\": \"deny\", \"tools\": {\"<b>old\\u202e\": {}}}");
        const QString name = "<b>old" + QString(QChar(0x202e));
        QCOMPARE(bench.cell(name, gui::ToolModel::NameColumn), "<b>old<U+202E>");
        QCOMPARE(bench.cell(name, gui::ToolModel::RiskColumn), "Not on the server");
        QStringList others = bench.shownTools();
        QCOMPARE(others.takeLast(), name);
        bench.select(name);
        click(bench.page, "forgetTool");
        QCOMPARE(bench.shownTools(), others);
    }

    void handlesThousandsOfTools() {
        Json tools = Json::array();
        for (int number = 0; number < 5000; ++number) {
            tools.push_back({{"name", (number % 2 == 0 ? "get_" : "update_") + std::to_string(number)}});
        }
        PolicyBench bench;
        bench.openWith(openPolicy, compactJson(tools));
        QVERIFY(bench.page->findChildren<QWidget*>().size() < 500);
        chooseFromMenu(bench.page, "useRecommended", "Recommended");
        click(bench.page, "usePreset");
        typeInto(bench.page, "toolSearch", "get");
        QTest::keyClick(bench.table(), Qt::Key_A, Qt::ControlModifier);
        choose(bench.page, "toolState", "Hide");
        click(bench.page, "apply");
        QCOMPARE(bench.onDisk().hide.size(), 2500);
    }

    void findsToolsAndWritesAFirstPolicy() {
        PolicyBench bench;
        bench.registerServer({});
        bench.open();
        VERIFY_CONTAINS(shownText(bench.page), "no policy yet");
        click(bench.page, "scan");
        click(bench.page, "cancelScan");
        click(bench.page, "scan");
        QVERIFY(eventually([&] { return !bench.catalog().tools().empty(); }));
        chooseFromMenu(bench.page, "useRecommended", "Recommended");
        applyLooser(bench.page);
        QCOMPARE(bench.onDisk(), policy::recommendedPolicy(bench.catalog().badgedTools()));
        QVERIFY(!isShown(bench.page, "fileNotice"));
        QVERIFY(!bench.page->hasDraft());
    }

    void givesAWaitingServerTheRecommendedPolicyOnItsFirstScan() {
        PolicyBench bench;
        bench.registerServer({});
        VERIFY_OK(store::updateServer(bench.workspace.home(), "demo",
                                      [](store::Server& server) { server.recommendsOnFirstContact = true; }));
        bench.workspace.reloadConfig();
        bench.open();
        VERIFY_CONTAINS(shownText(bench.page), "gets the recommended policy");
        QVERIFY(!find(bench.page, "apply")->isEnabled());
        screenshot(bench.page, "policy-awaited");
        click(bench.page, "scan");
        QVERIFY(eventually([&] { return !bench.catalog().tools().empty(); }));
        QCOMPARE(bench.stateOf("list_containers"), "Allow");
        QCOMPARE(bench.onDisk(), policy::recommendedPolicy(bench.catalog().badgedTools()));
        QVERIFY(!isShown(bench.page, "fileNotice") && !bench.page->hasDraft());
    }

    void explainsAFailedScan() {
        PolicyBench bench;
        bench.registerServer(openPolicy, {"/bin/sh", "-c", "echo no API key >&2; exit 3"});
        bench.open();
        click(bench.page, "scan");
        VERIFY_CONTAINS(find(bench.page, "output")->property("plainText").toString(), "no API key");
        QCOMPARE(find<QPushButton>(bench.page, "scan")->text(), "Retry");
        screenshot(bench.page, "policy-failed");
    }

    void followsTheFileAndLosesNeitherSideOfAConflict() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.scratch.write("policy.json", "{\"version\": 1, \"default\": \"deny\"}");
        QVERIFY(eventually([&] { return bench.stateOf("read_file") == "Deny"; }));
        QVERIFY(!bench.page->hasDraft());

        bench.clickState("read_file", ToolState::Ask);
        const QByteArray theirs = "{\"version\": 1, \"default\": \"deny\", \"hide\": [\"write_file\"]}";
        bench.scratch.write("policy.json", theirs);
        QVERIFY(!bench.page->apply());
        QCOMPARE(contentOf(bench.path()), theirs);
        screenshot(bench.page, "policy-conflict");
        click(bench.page, "useFile");
        QCOMPARE(bench.stateOf("write_file"), "Hide");
        bench.page->undoStack()->undo();
        QCOMPARE(bench.stateOf("read_file"), "Ask");

        bench.scratch.write("policy.json", openPolicy);
        click(bench.page, "overwriteFile");
        bench.finishEdits();
        QCOMPARE(contentOf(bench.path() + ".bak"), openPolicy);
        QCOMPARE(policy::settingOf(bench.onDisk(), "read_file").state, ToolState::Ask);
        QVERIFY(!isShown(bench.page, "fileNotice"));
    }

    void keepsAnUnreadableFile() {
        const QByteArray broken = "{\"version\": 1, \"defualt\": \"deny\"}";
        PolicyBench bench;
        bench.openWith(broken);
        VERIFY_CONTAINS(shownText(bench.page), "defualt");
        chooseFromMenu(bench.page, "useRecommended", "Recommended");
        QVERIFY(!bench.page->apply());
        QCOMPARE(contentOf(bench.path()), broken);
        click(bench.page, "overwriteFile");
        click(bench.page, "confirmChanges");
        bench.finishEdits();
        QCOMPARE(contentOf(bench.path() + ".bak"), broken);
        QCOMPARE(bench.onDisk().tools.size(), 5U);
    }

    void exportsAndOpens() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.clickState("write_file", ToolState::Ask);
        const QString whole = bench.scratch.path("whole.json");
        click(bench.page, "export");
        answerPathDialog(bench.page, whole);
        VERIFY_CONTAINS(contentOf(whole), "ask_if");

        const QString portable = bench.scratch.path("portable.json");
        chooseFromMenu(bench.page, "more", "exportPortable");
        click(bench.page, "confirmExport");
        answerPathDialog(bench.page, portable);
        QVERIFY(!policy::usesExtensions(store::loadPolicy(portable).value()));

        chooseFromMenu(bench.page, "more", "openPolicy");
        answerPathDialog(bench.page, bench.scratch.write("bad.json", "{\"version\": 1}"));
        VERIFY_CONTAINS(shownText(bench.page), "bad.json was not opened");
        QCOMPARE(bench.stateOf("write_file"), "Ask");
        chooseFromMenu(bench.page, "more", "openPolicy");
        answerPathDialog(bench.page, portable);
        QCOMPARE(bench.stateOf("write_file"), "Deny");
        QCOMPARE(contentOf(bench.path()), openPolicy);
    }
};

REGISTER_TEST(PolicyPageTest)

#include "policy_page_test.moc"
