#include "core/json/json.h"
#include "core/store/config/grants.h"
#include "core/store/policies/policy_files.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QSignalSpy>
#include <QTableView>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// The app, with HOME in its scratch folder and the demo server in three clients.
struct AppWithClients : RunningApp {
    AppWithClients() {
        qputenv("HOME", scratch.path().toUtf8());
        const QString script = scratch.write("start.sh", "touch \"$0.ran\"; exec \"$1\" demo-server\n");
        const Json entry{{"command", "sh"}, {"args", {script, toolsluicePath()}}};
        original = prettyJson({{"mcpServers", {{"sandbox", entry}}}});
        for (const char* name :
             {".cursor/mcp.json", ".claude.json", ".config/Claude/claude_desktop_config.json"}) {
            scratch.write(name, original);
        }
    }
    ~AppWithClients() { qputenv("HOME", formerHome); }
    Q_DISABLE_COPY_MOVE(AppWithClients)

    gui::MainWindow* openClients() {
        gui::MainWindow* window = start();
        click(window, "navClients");
        return window;
    }
    QByteArray cursorConfig() const { return contentOf(scratch.path(".cursor/mcp.json")); }
    bool hasStartedServer() const { return QFile::exists(scratch.path("start.sh.ran")); }

    QByteArray formerHome = qgetenv("HOME");
    QByteArray original;
};

} // namespace

class ClientsTest : public QObject {
    Q_OBJECT

private slots:
    void protectsInThreeClicksAndRestores() {
        AppWithClients app;
        gui::MainWindow* window = app.openClients();
        QVERIFY(app.shows("▲ Cursor: not protected"));
        screenshot(window, "clients");

        click(window, "protect:sandbox");
        QVERIFY(app.shows("\"--grant\", \"Claude Desktop\""));
        QVERIFY(!app.hasStartedServer());
        click(window, "scanFound");
        QVERIFY(app.shows("Will ask you first: exit_container"));
        screenshot(find(window, "changeDialog"), "protect");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: protected sandbox. Restart Cursor."));
        QCOMPARE(app.workspace.config().servers.size(), 1U);
        QCOMPARE(app.workspace.config().grantsOf("sandbox").size(), 3U);
        click(window, "cancel");
        QVERIFY(app.shows("✓ Cursor: protected"));

        const Json entry = json(app.cursorConfig())["mcpServers"]["sandbox"];
        const Json call{{"jsonrpc", "2.0"},
                        {"id", 1},
                        {"method", "tools/call"},
                        {"params", {{"name", "list_containers"}}}};
        VERIFY_CONTAINS(app.scratch.run(entry["args"].get<QStringList>(), compactJson(call) + '\n').out,
                        "dev-1");
        click(window, "navActivity");
        const QAbstractItemModel* calls = find<QTableView>(window, "callList")->model();
        QVERIFY(eventually([&] { return calls->rowCount() == 1; }));

        click(window, "navClients");
        click(window, "restoreAll");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: restored sandbox."));
        QCOMPARE(app.cursorConfig(), app.original);
    }

    void offersToPassAnEditOfTheServerOnToItsClients() {
        AppWithClients app;
        gui::MainWindow* window = app.openClients();
        click(window, "protect:client:cursor");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: protected sandbox."));
        click(window, "cancel");
        window->showServer("sandbox");
        chooseFromMenu(window, "more", "editServer");
        typeInto(window, "command",
                 "sh " + app.scratch.path("start.sh") + ' ' + toolsluicePath() + " --newer");
        click(window, "saveServer");
        QVERIFY(app.shows("Update the clients' entries?") && app.shows("\"--newer\""));
        screenshot(find(window, "changeDialog"), "update-entries");
        click(window, "cancel");
        QVERIFY(!app.cursorConfig().contains("--newer"));
        click(window, "navClients");
        QVERIFY(app.shows("Cursor starts it with another command"));
        screenshot(window, "clients-outdated");
        click(window, "update:sandbox");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: updated sandbox."));
        VERIFY_CONTAINS(app.cursorConfig(), "--newer");
        QVERIFY(eventually([&] { return !isShown(window, "update:sandbox"); }));
        VERIFY_CONTAINS(app.cursorConfig(), "--grant");
        QCOMPARE(contentOf(app.scratch.path(".claude.json")), app.original);
    }

    void observesFirst() {
        AppWithClients app;
        gui::MainWindow* window = app.openClients();
        click(window, "protect:client:cursor");
        find(window, "protectPolicy");
        QCOMPARE(shownText(window).count("Allows reading and ordinary changes"), 1);
        QVERIFY(!shownText(window).contains("asked only about"));
        click(window, "observeFirst");
        QVERIFY(app.shows("asked only about"));
        screenshot(find(window, "changeDialog"), "protect-observing");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: protected sandbox."));
        QVERIFY(!app.hasStartedServer());
        QVERIFY(app.workspace.config().findServer("sandbox")->recommendsOnFirstContact);
        QVERIFY(app.workspace.config().findGrant("sandbox", "Cursor")->observesUntil > app.workspace.now());
        QVERIFY(!QFile::exists(app.workspace.home().machinePolicyPath()));
    }

    void guardsEveryServerWithOneTickOnTheFirstRun() {
        AppWithClients app;
        gui::MainWindow* window = app.start();
        const QSignalSpy alerts(&app.workspace, &gui::Workspace::alertRaised);
        click(find(window, "overviewPage"), "fix:cursor:Protect it");
        click(window, "guardEveryServer");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ The guardrails for every server are in force."));
        QCOMPARE(app.workspace.config().grantsOf("sandbox").size(), 1U);
        QVERIFY(app.workspace.config().findGrant("sandbox", "Cursor") != nullptr);
        click(window, "cancel");
        app.addDemo("later");
        app.scratch.write(*app.workspace.config().findServer("later")->policyPath,
                          R"({"version": "1", "default": "allow"})");
        VERIFY_CONTAINS(app.call("later", "execute_command_in_container", R"({"command": "cat .env"})"),
                        "Blocked");
        for (const QVariantList& alert : alerts) {
            QVERIFY(!alert.first().value<link::Alert>().message.contains("machine.json"));
        }

        click(window, "protectAll");
        find(window, "observeFirst");
        QVERIFY(!isShown(window, "guardEveryServer"));
    }

    void keepsAPolicyForEveryServerThatAppearedMeanwhile() {
        AppWithClients app;
        gui::MainWindow* window = app.start();
        click(window, "protectAll");
        click(window, "guardEveryServer");
        const QByteArray own = R"({"version": "1", "default": "allow", "hide": ["a"]})";
        const QString path = app.scratch.write(app.workspace.home().machinePolicyPath(), own);
        click(window, "confirmChange");
        QVERIFY(app.shows("The guardrails for every server were not added."));
        QVERIFY(app.shows("✓ Cursor: protected sandbox."));
        QCOMPARE(contentOf(path), own);
    }

    void noticesANewServerAndTakesAProjectFolder() {
        AppWithClients app;
        gui::MainWindow* window = app.openClients();
        QVERIFY(app.shows("▲ Cursor: not protected"));
        const QSignalSpy notices(&app.desktop->tray(), &gui::Tray::noticeShown);
        app.scratch.write(".gemini/settings.json", "{\"mcpServers\": {\"<b>new\": {\"command\": \"new\"}}}");
        QVERIFY(app.shows("▲ <b>new: not protected"));
        QCOMPARE(notices.size(), 1);

        app.scratch.write("shop/.codex/config.toml", "[mcp_servers.shop]\ncommand = 'shop'\n");
        chooseFromMenu(window, "addPlace", "A project folder…");
        answerPathDialog(window, app.scratch.path("shop"));
        QVERIFY(app.shows("▲ Codex: not protected"));
    }

    void saysWhyAPlaceWasNotForgotten() {
        AppWithClients app;
        app.scratch.write("shop/.codex/config.toml", "[mcp_servers.shop]\ncommand = 'shop'\n");
        gui::MainWindow* window = app.openClients();
        VERIFY_OK(app.addClientPlace(app.scratch.path("shop")));
        QVERIFY(app.shows("▲ Codex: not protected"));

        const QString config = QDir(app.scratch.path()).relativeFilePath(app.workspace.home().configPath());
        const QByteArray intact = contentOf(app.scratch.path(config));
        app.scratch.write(config, "{");
        click(window, "forgetPlace");
        VERIFY_CONTAINS(shownText(find(window, "message")), "config.json");
        screenshot(find(window, "message"), "place-kept");
        find(window, "message")->close();

        app.scratch.write(config, intact);
        click(window, "forgetPlace");
        QVERIFY(eventually([&] { return !shownText(window).contains("Codex: not protected"); }));
    }

    void dropsAFailedScansOutputOnceAScanWorks() {
        AppWithClients app;
        const QByteArray working = contentOf(app.scratch.path("start.sh"));
        app.scratch.write("start.sh", "echo 'API_KEY is not set' >&2; exit 1\n");
        gui::MainWindow* window = app.openClients();
        click(window, "protect:sandbox");
        click(window, "scanFound");
        const QWidget* effect = find(window, "protectEffect");
        QVERIFY(eventually([&] { return effect->toolTip().contains("API_KEY"); }));

        app.scratch.write("start.sh", working);
        click(window, "scanFound");
        QVERIFY(app.shows("Will ask you first: exit_container"));
        QCOMPARE(effect->toolTip(), QString());
    }

    void removingAServerOffersToRestoreItsClients() {
        AppWithClients app;
        QCOMPARE(app.scratch.run({"clients", "protect"}).exitCode, 0);
        app.workspace.reloadConfig();
        gui::MainWindow* window = app.launch();
        click(window, "navClients");
        click(window, "openPolicy:sandbox");
        chooseFromMenu(window, "more", "removeServer");
        click(window, "restoreAndRemove");
        click(window, "confirmChange");
        QVERIFY(eventually([&] { return app.workspace.config().servers.empty(); }));
        QCOMPARE(app.cursorConfig(), app.original);
    }

    void addsAServerFromAPastedSnippet() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        click(window, "addServer");
        const Json entry{
            {"command", toolsluicePath()}, {"args", {"demo-server"}}, {"env", {{"MODE", "quiet"}}}};
        QApplication::clipboard()->setText("\"My boxes\": " + prettyJson(entry) + ',');
        QTest::keyClick(find(window, "command"), Qt::Key_V, Qt::ControlModifier);
        QVERIFY(app.shows("MODE=quiet"));
        click(window, "saveServer");
        QVERIFY(eventually([&] { return isShown(window, "navServer:My-boxes"); }));
    }

    void managesGrants() {
        RunningApp app;
        app.addDemo();
        VERIFY_OK(store::createPolicy(app.workspace.home(), "demo", "closed", {}));
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Grants");
        click(window, "addGrant");
        choose(window, "clientKind", "Codex");
        choose(window, "transport", "URL and token");
        click(window, "copyConfig");
        app.finishEdits();
        const QString first = QApplication::clipboard()->text();
        VERIFY_CONTAINS(first, "[mcp_servers.demo]");
        click(window, "cancel");
        const auto isValid = [&](const QString& config) {
            const QByteArray token = config.section("Bearer ", 1).section('"', 0, 0).toUtf8();
            return store::authenticate(app.workspace.config(), "demo", token) != nullptr;
        };
        QVERIFY(isValid(first));

        chooseFromMenu(window, "grantMore", "Rotate the token…");
        click(window, "copyConfig");
        app.finishEdits();
        click(window, "cancel");
        QVERIFY(!isValid(first) && isValid(QApplication::clipboard()->text()));

        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "dev-1");
        QVERIFY(app.shows("Last used"));
        choose(window, "grantPolicy", "Policy: closed");
        screenshot(find(window, "changeReview"), "review-switch");
        click(window, "confirmChanges");
        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "Blocked");
        screenshot(window, "grants");
        chooseFromMenu(window, "grantMore", "Revoke…");
        click(window, "revoke");
        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "revoked");
        click(window, "removeGrant");
        click(window, "remove");
        QVERIFY(app.shows("more through"));
        click(window, "confirmChanges");
        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "dev-1");
    }

    void saysWhyAnEntryIsNotProtected() {
        AppWithClients app;
        const Json other{{"command", "notes-server"}, {"args", {"--all"}}};
        app.scratch.write(
            ".config/Code/User/mcp.json",
            prettyJson({{"servers", {{"boxed", {{"command", "a"}, {"sandboxEnabled", true}}}}}}));
        app.scratch.write(".claude/plugins/cache/market/kit/1.0/.mcp.json", prettyJson({{"notes", other}}));
        gui::MainWindow* window = app.openClients();
        QVERIFY(app.shows("Claude Code · plugin") && app.shows("cannot reach its policies"));
        click(window, "protect:sandbox");
        QVERIFY(app.shows("The exact change"));
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Claude Code: protected sandbox"));
        click(window, "cancel");
        QVERIFY(eventually(
            [&] { return find(window, "navClients")->accessibleDescription() == u"3 of 7 protected"; }));

        app.scratch.write(".claude/plugins/cache/market/twin/1.0/.mcp.json", app.original);
        QVERIFY(app.shows("▲ Claude Code: wrapped, but not protected"));
        QVERIFY(app.shows("also reaches this server unprotected"));
        screenshot(window, "clients-shadowed");
    }
};

REGISTER_TEST(ClientsTest)
#include "clients_test.moc"
