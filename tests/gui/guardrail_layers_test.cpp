#include "gui/pages/activity/activity_page.h"
#include "gui/shell/sidebar.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/segmented_control.h"
#include "tests/gui/policy_bench.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMenu>

using namespace toolsluice;
using namespace toolsluice::test;

class GuardrailLayersTest : public QObject {
    Q_OBJECT

    /// `keys` are those after the default, with ' for ".
    static QByteArray layerWith(QByteArray keys) {
        return R"({"version": "1+ext", "default": "allow", )" + keys.replace('\'', '"') + '}';
    }

    static bool comesToHold(QWidget* root, const QString& name, const QString& text) {
        return eventually([&] { return shownText(find(root, name)).contains(text); });
    }

private slots:
    void cleanup() { qunsetenv("TOOLSLUICE_MANAGED_POLICY"); }

    void showsOtherLayersInPlaceAndFollowsTheirFiles() {
        PolicyBench bench;
        bench.opensTools = false;
        qputenv("TOOLSLUICE_MANAGED_POLICY",
                bench.scratch.write("managed.json", layerWith("'guardrails': {'sql': {'otherwise': 'deny'}}"))
                    .toUtf8());
        bench.openWith(openPolicy);
        QVERIFY(comesToHold(bench.page, "sql:deny", "Any other statement\nfrom your organisation"));

        const QString machine = bench.workspace.home().machinePolicyPath();
        bench.scratch.write(machine, layerWith("'guardrails': {'files': {'deny': ['@secret-files', 'a']}}"));
        QVERIFY(comesToHold(bench.page, "files:deny", "Secret files ▾\na\nfrom Every server"));
        QVERIFY(!isShown(bench.page, "remove:a"));
        typeInto(bench.page, "trialText", "/srv/.env");
        QVERIFY(bench.comesToShow("is a secret file, from Every server"));

        bench.scratch.write(machine, layerWith("'guardrails': {'flies': {}}"));
        QVERIFY(comesToHold(bench.page, "layerNotice", "flies"));
        QVERIFY(bench.comesToShow("No decision while a layer cannot be read"));
        QVERIFY(isShown(bench.page, "card:sql"));
        screenshot(bench.page, "guardrails-bad-layer");
        QVERIFY(QFile::remove(machine));
        QVERIFY(bench.comesToShow("✓ Allowed"));
        QVERIFY(!isShown(bench.page, "layerNotice") && !bench.page->hasDraft());
    }

    void saysThatAnAllowEntryLiftsNoOtherLayer() {
        PolicyBench bench;
        bench.opensTools = false;
        bench.openWith(openPolicy);
        bench.scratch.write(bench.workspace.home().machinePolicyPath(),
                            layerWith("'guardrails': {'commands': {'allow': ['ls'], 'otherwise': 'ask'}}"));
        QVERIFY(comesToHold(bench.page, "commands:allow", "from Every server"));
        click(find(bench.page, "commands:allow"), "addEntry");
        typeInto(find(bench.page, "commands:allow"), "newEntry", "make *\n");
        QVERIFY(comesToHold(bench.page, "card:commands", "cannot allow what Every server stops"));
        QVERIFY(bench.page->draft().policy().guardrails[policy::GuardrailKind::Commands].otherwise ==
                policy::Answer::Allow);
        screenshot(bench.page, "guardrails-limited");
    }

    void extendsAFileByClicking() {
        PolicyBench bench;
        bench.opensTools = false;
        bench.openWith(openPolicy);
        click(bench.page, "addSharedPolicy");
        answerPathDialog(bench.page,
                         bench.scratch.write("team/loop.json", layerWith("'extends': '../policy.json'")));
        QVERIFY(comesToHold(bench.page, "message", "leads in a circle"));
        click(bench.page, "cancel");
        click(bench.page, "addSharedPolicy");
        answerPathDialog(
            bench.page,
            bench.scratch.write("team/base.json", layerWith("'guardrails': {'files': {'deny': 'a'}}")));
        QVERIFY(comesToHold(bench.page, "files:deny", "from team/base.json"));
        click(bench.page, "apply");
        QCOMPARE(bench.enforced("read_file", {{"path", "/srv/a"}}), "deny");

        bench.page->draft().edit("extend", [](policy::Policy& draft) { draft.extends << "missing.json"; });
        click(bench.page, "apply");
        QVERIFY(comesToHold(bench.page, "report", "Nothing was written"));
        QCOMPARE(bench.onDisk().extends, QStringList{"team/base.json"});
    }

    void theToolsTabAgreesWithTheLayers() {
        PolicyBench bench;
        bench.openWith(openPolicy);
        bench.scratch.write(
            bench.workspace.home().machinePolicyPath(),
            layerWith("'hide': ['write_file'], 'guardrails': {'files': {'deny': '@secret-files'}}"));
        QVERIFY(eventually([&] {
            return bench.table()
                       ->model()
                       ->index(bench.rowOf("write_file"), 0)
                       .data(gui::ToolModel::MarkRole) == "Hidden by Every server";
        }));
        bench.select("read_file");
        QVERIFY(bench.comesToShow("must also pass the guardrails"));
        typeInto(find<QLineEdit>(find(bench.page, "tryIt")), "/srv/.env");
        QVERIFY(comesToHold(bench.page, "tryIt", "✕ Blocked"));
        QVERIFY(comesToHold(bench.page, "tryIt", "from Every server"));
        screenshot(bench.page, "tools-with-layers");
    }

    void everyServerMakesItsFileOnlyOnApply() {
        RunningApp app;
        app.addDemo();
        const QByteArray command = R"({"container_id": "dev-1", "command": "sudo reboot"})";
        VERIFY_CONTAINS(app.call("demo", "execute_command_in_container", command),
                        "needs a person's approval");
        gui::MainWindow* window = app.launch();
        const QString machine = app.workspace.home().machinePolicyPath();
        click(window, "navEveryServer");
        QCOMPARE(find<gui::SegmentedControl>(window, "tabs")->labels(),
                 (QStringList{"Guardrails", "Sandbox", "JSON", "History"}));
        QVERIFY(!find(window, "apply")->isEnabled() && !isShown(window, "useRecommended"));
        QVERIFY(findAction(find<QPushButton>(window, "more")->menu(), "Strict") == nullptr);
        click(find(window, "commands:deny"), "offer:@dangerous");
        QCOMPARE(find<gui::NavButton>(window, "navEveryServer")->status(), "Draft");
        screenshot(window, "every-server");
        QVERIFY(!QFile::exists(machine));

        window->showServer("demo");
        window->close();
        click(window, "applyDraft");
        click(window, "cancel");
        app.finishEdits();
        policy::Policy expected{.unlisted = policy::Permission::Allow};
        expected.guardrails[policy::GuardrailKind::Commands].entries(policy::Answer::Deny) << "@dangerous";
        QVERIFY(store::loadPolicy(machine) == expected);
        VERIFY_CONTAINS(app.call("demo", "execute_command_in_container", command), "dangerous command");

        emit window->showActivity().ruleRequested("demo", {}, "machine:/guardrails/commands/deny/0");
        QVERIFY(isShown(window, "remove:Dangerous commands"));
        QVERIFY(QFile::remove(machine));
        QVERIFY(eventually([&] { return !isShown(window, "remove:Dangerous commands"); }));
        QVERIFY(!find(window, "apply")->isEnabled());

        click(window, "recommendGuardrails");
        QVERIFY(!find(window, "recommendGuardrails")->isEnabled());
        click(window, "apply");
        app.finishEdits();
        QVERIFY(store::loadPolicy(machine) == policy::recommendedMachinePolicy());
    }

    void everyServerAsksBeforeItDeniesByDefault() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        click(window, "navEveryServer");
        QApplication::clipboard()->setText(R"({"version": "1", "default": "deny", "hide": ["a"]})");
        chooseFromMenu(window, "more", "pastePolicy");
        click(window, "apply");
        QVERIFY(app.shows("Deny all other tools, on every server?"));
        QVERIFY(!app.workspace.queues().isSaving() &&
                !QFile::exists(app.workspace.home().machinePolicyPath()));
        click(window, "allowOthers");
        app.finishEdits();
        QCOMPARE(store::loadPolicy(app.workspace.home().machinePolicyPath())->unlisted,
                 policy::Permission::Allow);
    }

    void everyServerLeadsToTheServersThatLackRoles() {
        RunningApp app;
        app.scratch.write("heard.tools",
                          '[' + contentOf(sourcePath("tests/fixtures/guardrail-tools/sqlite.json")) + ']');
        app.addServer("shop",
                      {"node", sourcePath("tests/fixtures/servers/scripted.mjs"), app.scratch.path("heard")});
        app.scratch.write(*app.workspace.config().findServer("shop")->policyPath, openPolicy);
        gui::MainWindow* window = app.launch();
        click(window, "navEveryServer");
        click(find(window, "sql:allow"), "offer:select");
        choose(find(window, "card:sql"), "otherwise", "Deny");
        click(window, "apply");
        QVERIFY(comesToHold(window, "rolesNotice", "arguments of shop"));
        click(window, "addRoles");
        QVERIFY(comesToHold(window, "rolesNotice", "query of read_query"));
        click(window, "addRoles");
        applyLooser(window);
        VERIFY_CONTAINS(app.call("shop", "read_query", R"({"query": "DROP TABLE users"})"), "Blocked");
    }
};

REGISTER_TEST(GuardrailLayersTest)
#include "guardrail_layers_test.moc"
