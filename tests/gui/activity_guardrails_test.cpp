#include "core/json/json.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/activity/activity_page.h"
#include "gui/pages/activity/call_model.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/live_client.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QTableView>
#include <QTextEdit>

namespace toolsluice::test {

namespace {

constexpr const char* demoShell = "execute_command_in_container";
constexpr const char* demoWriter = "create_file_in_container";

QByteArray openPolicyWith(const QByteArray& members) {
    return requoted("{'version': '1+ext', 'default': 'allow'" + (members.isEmpty() ? "" : ", " + members) +
                    '}');
}

/// The whole app with the demo server, whose clients start in a project.
struct LayeredApp : RunningApp {
    explicit LayeredApp(const QByteArray& own = {}) {
        addDemo();
        policyPath = *workspace.config().findServer("demo")->policyPath;
        put(policyPath, own);
        scratch.write("app/.env", "A=1");
        project = QDir(scratch.path("app")).canonicalPath();
        window = launch();
    }

    QString put(const QString& path, const QByteArray& members) const {
        return scratch.write(QDir(scratch.path()).relativeFilePath(path), openPolicyWith(members));
    }
    QString machinePath() const { return workspace.home().machinePolicyPath(); }

    bool passes(const QString& tool, const QByteArray& arguments, const QString& server = "demo") const {
        finishEdits();
        LiveClient client(scratch, QStringList{"--server", server, "--grant", "Cursor"}, project);
        return !client.reply(client.send(tool, arguments)).contains("Blocked by policy");
    }
    bool mayWrite(const QByteArray& path, const QString& server = "demo") const {
        return passes(demoWriter, "{'path': '" + path + "', 'content': 'x'}", server);
    }
    store::LogRow newestCall() {
        return store::readLog(database, {.grant = "Cursor"}, store::LogOrder::NewestFirst, 1).value().at(0);
    }
    void openNewestCall() { window->showActivity().showRow(newestCall().id); }
    bool offersEdit(const QString& text) const {
        return eventually([&] { return changesShown(window).join(' ').contains(text); });
    }

    QString policyPath;
    QString project;
    gui::MainWindow* window = nullptr;
};

} // namespace

class ActivityGuardrailsTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { qunsetenv("TOOLSLUICE_MANAGED_POLICY"); }

    void blockingAFileOnOneToolBlocksItOnAll() {
        LayeredApp app;
        QVERIFY(app.passes(demoShell, "{'command': 'ls && cat .env'}"));
        app.openNewestCall();
        click(app.window, "blockAlike");
        QVERIFY(app.offersEdit(".env"));
        choose(app.window, "amendChoice", "Reading or changing " + app.project + "/.env");
        QVERIFY(app.offersEdit(app.project + "/.env"));
        screenshot(find(app.window, "amendDialog"), "block-effect");
        click(app.window, "applyAmendment");
        QVERIFY(app.mayWrite("notes.txt") && !app.mayWrite("./.env"));

        app.openNewestCall();
        const QString effect = "changes " + app.project + "/.env";
        QVERIFY(eventually([&] { return shownText(find(app.window, "callDetail")).contains("Blocked"); }));
        QCOMPARE(find<QTextEdit>(app.window, "detailEffect")->toPlainText(), "This call " + effect);
        const QAbstractItemModel* list = find<QTableView>(app.window)->model();
        QVERIFY(eventually([&] { return list->index(0, 3).data() == effect; }));
        VERIFY_CONTAINS(list->index(0, 3).data(gui::CallModel::SecondLineRole).toString(), "Files: deny");
        screenshot(app.window, "effect-decided");
        click(app.window, "copyCase");
        const QByteArray line = QApplication::clipboard()->text().toUtf8();
        VERIFY_CONTAINS(line, "/guardrails/files/deny/0");
        QCOMPARE(app.scratch.run({"check", app.policyPath, "-"}, line).exitCode, 0);
    }

    void editsTheLayersThatDecidedAndSaysWhomThatAffects() {
        LayeredApp app;
        const QString base =
            app.put(app.scratch.path("base.json"), "'guardrails': {'writes': {'deny': ['.env']}}");
        app.put(app.policyPath, "'extends': ['" + base.toUtf8() + "']");
        app.put(app.machinePath(), "'guardrails': {'files': {'deny': ['@secret-files']}}");
        const QByteArray before = contentOf(app.policyPath) + contentOf(base) + contentOf(app.machinePath());
        QVERIFY(!app.mayWrite(".env"));
        VERIFY_CONTAINS(app.scratch.run({"log"}).out, "changes " + app.project + "/.env  [Every server]");
        QVERIFY(!store::toCheckCase(app.newestCall()).contains("expect"));
        app.openNewestCall();
        QVERIFY(app.shows("From: Every server"));
        screenshot(app.window, "layer-decided");

        click(app.window, "allowAlike");
        QVERIFY(app.shows("affects all your servers") &&
                app.shows("every policy that extends it (here: demo)"));
        screenshot(find(app.window, "amendDialog"), "allow-layers");
        click(app.window, "applyAmendment");
        QVERIFY(app.mayWrite(".env") && !app.mayWrite("sub/.env") && !app.mayWrite("a.pem"));
        VERIFY_CONTAINS(contentOf(base), "!${project}/.env");
        click(app.window, "undoAmendment");
        app.finishEdits();
        QCOMPARE(contentOf(app.policyPath) + contentOf(base) + contentOf(app.machinePath()), before);
    }

    void neverEditsTheOrganisationsLayer() {
        LayeredApp app;
        const QString managed =
            app.put(app.scratch.path("org.json"), "'guardrails': {'files': {'deny': ['.env']}}");
        qputenv("TOOLSLUICE_MANAGED_POLICY", managed.toUtf8());
        QVERIFY(!app.mayWrite(".env"));
        app.openNewestCall();
        QVERIFY(app.shows("From: Your organisation"));
        click(app.window, "allowAlike");
        QVERIFY(app.shows("Toolsluice never edits that"));
        QVERIFY(!find(app.window, "applyAmendment")->isEnabled());
        screenshot(find(app.window, "amendDialog"), "allow-managed");
    }

    void thePromptShowsAllThatWouldBeApproved() {
        LayeredApp app;
        app.put(app.machinePath(),
                "'guardrails': {'commands': {'allow': ['@read-only'], 'otherwise': 'ask'}}");
        app.window->showActivity();
        LiveClient client(app.scratch, QStringList{"--server", "demo", "--grant", "Cursor"}, app.project);
        const int held = client.send(demoShell, "{'command': 'ls; npm test && rm -rf out'}");
        QWidget* prompt = &app.desktop->prompts();
        QVERIFY(eventually([&] {
            return find<QTextEdit>(prompt, "promptCall")
                ->toPlainText()
                .contains("• runs ls\n▲ runs npm test\n▲ runs rm -rf out\n• changes out");
        }));
        VERIFY_CONTAINS(shownText(prompt), "Cursor wants to run npm test, and more");
        VERIFY_CONTAINS(shownText(prompt), "Every server — Commands");
        QVERIFY(eventually([&] { return find(prompt, "allowOnce")->isEnabled(); }));
        screenshot(prompt, "prompt-effects");
        screenshot(app.window, "waiting-effect");
        click(prompt, "allowAlways");
        QVERIFY(eventually([&] { return shownText(prompt).contains("affects all your servers"); }));
        screenshot(find(prompt, "amendDialog"), "always-guardrail");
        click(prompt, "applyAmendment");
        QVERIFY(!client.reply(held).contains("Blocked"));
        QCOMPARE(store::policyVerdict(app.newestCall()), policy::Verdict::Allow);
        QVERIFY(app.passes(demoShell, "{'command': 'rm -rf out'}"));
        const int wider = client.send(demoShell, "{'command': 'rm -rf out src'}");
        QVERIFY(eventually([&] { return shownText(prompt).contains("wants to run rm -rf out src"); }));
        click(prompt, "allowOnce");
        QVERIFY(!client.reply(wider).contains("Blocked"));
        QCOMPARE(store::policyVerdict(app.newestCall()), policy::Verdict::Ask);
    }

    void alwaysAllowsAHeldResourceRead() {
        LayeredApp app("'guardrails': {'hosts': {'otherwise': 'ask'}}");
        LiveClient client(app.scratch, "demo", "Cursor");
        const int held = client.request("resources/read", {{"uri", "https://docs.test/a"}});
        QWidget* prompt = &app.desktop->prompts();
        QVERIFY(eventually([&] { return find(prompt, "allowOnce")->isEnabled(); }));
        VERIFY_CONTAINS(shownText(prompt), "Cursor wants to reach docs.test");
        screenshot(prompt, "prompt-resource");
        click(prompt, "allowAlways");
        click(prompt, "applyAmendment");
        QVERIFY(eventually([&] { return client.hasReply(held); }));
        VERIFY_CONTAINS(contentOf(app.policyPath), "docs.test");
    }

    void replaysWithTheOtherLayersAndEachProject() {
        LayeredApp app;
        app.addDemo("second");
        app.put(*app.workspace.config().findServer("second")->policyPath, {});
        QVERIFY(QFile::link(app.project + "/.env", app.project + "/link"));
        QVERIFY(app.mayWrite("link") && app.mayWrite("a.txt") && app.mayWrite(".env", "second"));
        const policy::Policy draft =
            store::loadPolicy(app.put(app.scratch.path("draft.json"),
                                      "'guardrails': {'files': {'deny': ['${project}/.env']}}"))
                .value();
        const auto replayed = [&](const QString& path) {
            const store::LogReplay replay = store::replayLog(app.database, {"demo", path, draft}).value();
            QStringList parts{QString::number(replay.callCount)};
            for (const store::ReplayedRow& change : replay.changes) {
                parts << change.row.server + ' ' + change.after.rule.section('/', 0, 2);
            }
            return parts.join(", ");
        };
        QCOMPARE(replayed(app.policyPath), "2, demo /guardrails/files");
        QCOMPARE(replayed(app.machinePath()),
                 "3, second machine:/guardrails/files, demo machine:/guardrails/files");
        app.put(app.machinePath(), "'guardrails': {'files': {'deny': ['.env']}}");
        QCOMPARE(replayed(app.policyPath), "2");
    }
};

REGISTER_TEST(ActivityGuardrailsTest)

} // namespace toolsluice::test

#include "activity_guardrails_test.moc"
