#include "core/json/json.h"
#include "core/policy/model/edit.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/policies/policy_history.h"
#include "gui/pages/overview/edit_review.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/shell/sidebar.h"
#include "gui/state/audit_monitor.h"
#include "gui/state/policy_draft.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/live_client.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QPushButton>
#include <QScopeGuard>
#include <QSignalSpy>

using namespace toolsluice;
using namespace toolsluice::test;
using audit::FixKind;

namespace {

/// The app on its Overview, with a server "db" whose policy allows everything.
struct OverviewApp : RunningApp {
    explicit OverviewApp(Clock clock = systemTime) : RunningApp(0, std::move(clock)) {
        addListing("db", "sqlite");
        policyPath = scratch.write(*workspace.config().findServer("db")->policyPath, allowsAll);
        VERIFY_CONTAINS(dropTable(), "\"ran\"");
        // The call has made a grant, which the first audit must not miss.
        workspace.reloadConfig();
        window = start();
    }

    QString dropTable() const { return call("db", "write_query", R"({"query": "DROP TABLE users"})"); }
    QString sidebarStatus() const { return find<gui::NavButton>(window, "navOverview")->status(); }
    gui::AuditMonitor& monitor() const { return *window->findChild<gui::AuditMonitor*>(); }

    /// The name of the button of the first such finding. It is empty if there is none.
    QString buttonFor(FixKind kind, const QString& words = {}) const {
        for (const audit::Finding& finding : monitor().report().value_or(audit::Report()).findings) {
            if (finding.fix.kind == kind && finding.text.contains(words)) {
                return "fix:" + finding.subject + ':' + finding.fix.label;
            }
        }
        return {};
    }

    void clickFix(FixKind kind, const QString& words = {}) const {
        QVERIFY2(eventually([&] { return !buttonFor(kind, words).isEmpty(); }),
                 qPrintable(shownText(window)));
        click(window, buttonFor(kind, words));
    }

    static constexpr const char* allowsAll = R"({"version": "1", "default": "allow"})";
    QString policyPath;
    gui::MainWindow* window = nullptr;
};

} // namespace

class OverviewTest : public QObject {
    Q_OBJECT

private slots:
    void aFixChangesWhatTheGatewayDoesAndKeepsADraft() {
        OverviewApp app;
        const QSignalSpy alerts(&app.workspace, &gui::Workspace::alertRaised);
        QVERIFY(app.shows("■ Any SQL"));
        VERIFY_CONTAINS(app.sidebarStatus(), " to fix");
        click(app.window, "openServer:db");
        gui::PolicyDraft& draft = find<gui::PolicyPage>(app.window)->draft();
        draft.edit("hide", [](policy::Policy& policy) { policy.hide << "list_tables"; });

        click(app.window, "navOverview");
        app.clickFix(FixKind::EditPolicies, "SQL");
        VERIFY_CONTAINS(shownText(find(app.window, "editReview")),
                        "The policy “default” of db\n▼ Tighter\nSQL: anything else: Allow → Ask");
        screenshot(find(app.window, "editReview"), "overview-review");
        QCOMPARE(contentOf(app.policyPath), OverviewApp::allowsAll);
        click(app.window, "applyEdits");
        QVERIFY(app.shows("✓ SELECT only"));
        QVERIFY(!isShown(app.window, "editReview"));
        QVERIFY(alerts.isEmpty());
        QCOMPARE(store::policyHistory(app.database, app.policyPath).value().size(), 2U);
        QVERIFY(eventually([&] { return draft.fileState() == gui::PolicyDraft::FileState::Conflict; }));
        QCOMPARE(draft.policy().hide, QStringList{"list_tables"});

        VERIFY_CONTAINS(app.call("db", "read_query", R"({"query": "SELECT 1"})"), "\"ran\"");
        LiveClient client(app.scratch, "db", "Cursor");
        const int drop = client.send("write_query", "{'query': 'DROP TABLE users'}");
        find(&app.desktop->prompts(), "allowOnce");
        QVERIFY(!client.hasReply(drop));
        app.call("db", "list_tables");
        QVERIFY(app.shows("3 calls"));
        QCOMPARE(find(app.window, "todayChart")->property("text"), "3 calls");
        client.cancel(drop);
    }

    void followsAClientsHook() {
        const auto restoreHome = qScopeGuard([former = qgetenv("HOME")] { qputenv("HOME", former); });
        OverviewApp app;
        qputenv("HOME", app.scratch.path().toUtf8());
        app.scratch.write(".claude/settings.json", "{}");
        app.window = app.start();
        const QString unseen = "Claude Code runs its own shell and edits files without Toolsluice seeing it.";
        QVERIFY(app.shows("Claude Code\nIts built-in tools\n■ Not seen"));
        QVERIFY(app.shows("2 clients · 1 server"));
        QVERIFY(!isShown(app.window, "protectAll"));
        app.clickFix(FixKind::InstallHook, unseen);
        QVERIFY(app.shows("Protect the built-in tools of Claude Code") && app.shows("hook claude-code"));
        QCOMPARE(contentOf(app.scratch.path(".claude/settings.json")), "{}");
        click(app.window, "confirmChange");
        QVERIFY(app.shows("its hook is installed"));
        click(app.window, "cancel");
        VERIFY_CONTAINS(contentOf(app.scratch.path(".claude/settings.json")), "hook claude-code");
        QVERIFY(app.shows("▲ Client decides") && isShown(app.window, "overviewPage"));
        QVERIFY(!shownText(app.window).contains(unseen));
        screenshot(app.window, "overview-built-in");

        QCOMPARE(app.scratch.run({"clients", "restore", "claude-code"}).exitCode, 0);
        QVERIFY(app.shows(unseen));
        QVERIFY(app.shows("■ Not seen"));
    }

    void updatesEveryOldPolicyInOneReview() {
        OverviewApp app;
        QVERIFY(app.shows("■ Any SQL") && !isShown(app.window, "updateAll"));
        app.addListing("twin", "sqlite");
        app.addListing("shell", "shell");
        const QByteArray commented = requoted("{'version': '1', 'default': 'deny', // Mine.\n"
                                              "'tools': {'write_query': {}, 'read_query': {}}}");
        app.scratch.write(app.policyPath, commented);
        app.scratch.write(
            *app.workspace.config().findServer("shell")->policyPath,
            requoted("{'version': '1', 'default': 'deny', 'description': 'https://a.example/*', "
                     "'tools': {'start_process': {}}}"));
        VERIFY_OK(store::editConfig(app.workspace.home(), [&](store::Config& config) {
            std::ranges::find(config.servers, "twin", &store::Server::name)->policyPath = app.policyPath;
            return Result<>();
        }));
        app.workspace.reloadConfig();
        const QSignalSpy settled(&app.monitor(), &gui::AuditMonitor::settled);
        app.monitor().refresh();
        QVERIFY(eventually([&] { return !settled.isEmpty(); }));
        screenshot(app.window, "overview-batches");
        click(app.window, "updateAll");
        const QString review = shownText(find(app.window, "editReview"));
        screenshot(find(app.window, "editReview"), "overview-update-all");
        VERIFY_CONTAINS(review, "Update 2 policies");
        VERIFY_CONTAINS(review, "db/default.json. Apply tidies the layout and drops comments.");
        QVERIFY(!review.contains("shell/default.json"));
        click(app.window, "applyEdits");
        QVERIFY(app.shows("✓ SELECT only") && !isShown(app.window, "updateAll"));
        VERIFY_CONTAINS(QString(contentOf(*app.workspace.config().findServer("shell")->policyPath)),
                        "guardrails");
        QCOMPARE(store::policyVersionText(app.database, app.policyPath, 2).value_or(""), commented);
    }

    void groupsChangesAndPutsLooserOnesFirst() {
        RunningApp app;
        const auto policyWith = [](double rate) {
            policy::Policy made;
            for (const char* tool : {"a", "b", "c"}) {
                policy::editChecks(made, tool).limits = {
                    {.counter = tool, .window = std::chrono::minutes(1), .max = rate}};
            }
            return made;
        };
        policy::Policy after = policyWith(120);
        policy::appendChecks(policy::editChecks(after, "c"), policy::plainChecks(policy::ToolState::Ask));
        after.roles["a"] = {{{"to"}, effects::Role::Command}};
        auto* review = new gui::EditReview(app.workspace, "Update", "Why.",
                                           {{"s", "p.json", policyWith(10), after}}, app.start());
        review->open();
        screenshot(review, "overview-grouped");
        QCOMPARE(changesShown(review),
                 (QStringList{"Looser: 3 tools: at most 120 calls per minute for each client, up from 10",
                              "Looser: a: to is now read as a command", "Tighter: c: Allow → Ask"}));
    }

    void listsAndEnforcesAllAtOnce() {
        OverviewApp app;
        VERIFY_OK(store::editConfig(app.workspace.home(), [&](store::Config& config) {
            for (const char* name : {"one", "two", "mute"}) {
                const QStringList arguments{sourcePath("tests/fixtures/servers/scripted.mjs"),
                                            app.scratch.path(name == QString("mute") ? name : "db")};
                config.servers.push_back({.name = name,
                                          .source = mcp::CommandSource{"node", arguments},
                                          .recommendsOnFirstContact = true});
            }
            config.grants.push_back({.server = "db", .label = "Zed"});
            return Result<>();
        }));
        app.scratch.write("mute.tools", "\"error\"");
        for (const char* grant : {"default", "Zed"}) {
            VERIFY_OK(store::startObserving(app.workspace.home(), "db", grant,
                                            systemTime() + std::chrono::hours(1)));
        }
        find(app.window, "enforceAll");
        screenshot(app.window, "overview-list-all");
        click(app.window, "enforceAll");
        QVERIFY(eventually([&] { return app.buttonFor(FixKind::StopObserving).isEmpty(); }));
        click(app.window, "listAll");
        VERIFY_CONTAINS(shownText(find(app.window, "question")), "The tools of mute could not be listed");
        QVERIFY(app.shows("4 servers · 15 tools") && !isShown(app.window, "listAll"));
    }

    void refusesAFileThatChangedDuringTheReviewAndReplacesABrokenOne() {
        OverviewApp app;
        app.clickFix(FixKind::EditPolicies, "SQL");
        app.scratch.write(app.policyPath, "{");
        click(app.window, "applyEdits");
        QVERIFY(app.shows("has been changed since, so nothing was saved"));
        QCOMPARE(contentOf(app.policyPath), "{");
        click(app.window, "cancel");

        app.clickFix(FixKind::EditPolicies, "broken");
        QVERIFY(app.shows("A copy of the broken file is kept"));
        QVERIFY(!shownText(find(app.window, "editReview")).contains("•"));
        screenshot(find(app.window, "editReview"), "overview-restore");
        click(app.window, "applyEdits");
        VERIFY_CONTAINS(app.dropTable(), "\"ran\"");
        QCOMPARE(contentOf(app.policyPath + ".bak"), "{");
    }

    void listsToolsAndLeadsToWhatTheUserMustDecide() {
        OverviewApp app;
        app.scratch.write("shop/.cursor/mcp.json", "{");
        VERIFY_OK(app.addClientPlace(app.scratch.path("shop")));
        app.clickFix(FixKind::OpenClients);
        QVERIFY(isShown(app.window, "clientsPage"));

        VERIFY_OK(store::editConfig(app.workspace.home(), [&](store::Config& config) {
            const QStringList arguments{sourcePath("tests/fixtures/servers/scripted.mjs"),
                                        app.scratch.path("shell")};
            config.servers = {{.name = "shell",
                               .source = mcp::CommandSource{"node", arguments},
                               .recommendsOnFirstContact = true}};
            config.grants.clear();
            return Result<>();
        }));
        app.scratch.write("shell.tools", "\"error\"");
        click(app.window, "navOverview");
        app.clickFix(FixKind::ListTools);
        VERIFY_CONTAINS(shownText(find(app.window, "question")), "No list");
        click(app.window, "cancel");
        QByteArray tools = '[' + contentOf(sourcePath("tests/fixtures/guardrail-tools/shell.json")) + ']';
        app.scratch.write("shell.tools", tools);
        app.clickFix(FixKind::ListTools);
        QVERIFY(app.shows("1 server · 4 tools"));
        app.scratch.write(*app.workspace.config().findServer("shell")->policyPath,
                          R"({"version": "1+ext", "default": "allow", "guardrails": {
                              "files": {"deny": ["@secret-files"]}, "writes": {"deny": ["@startup-files"]}}})");
        app.clickFix(FixKind::OpenGuardrails);
        QVERIFY(isShown(app.window, "guardrails"));

        app.scratch.write("shell.tools", tools.replace("\"timeout_ms\"", "\"password\""));
        app.call("shell", "list_processes");
        click(app.window, "navOverview");
        click(app.window, "showAll");
        app.clickFix(FixKind::ReviewChanges);
        VERIFY_CONTAINS(shownText(find(app.window, "changesDialog")), "start_process");
    }

    void followsEveryLayerWhileAnotherPageShowsAndKeepsTheFocus() {
        OverviewApp app;
        QVERIFY(app.shows("■ Any SQL"));
        const QPointer link = find(app.window, "openServer:db");
        link->setFocus();
        const QSignalSpy settled(&app.monitor(), &gui::AuditMonitor::settled);
        app.monitor().refresh();
        QVERIFY(eventually([&] { return !settled.isEmpty(); }));
        QVERIFY(link && link->hasFocus());

        const QString team = app.scratch.write("team.json", OverviewApp::allowsAll);
        app.scratch.write(app.workspace.home().machinePolicyPath(),
                          R"({"version": "1+ext", "default": "allow", "extends": ["../team.json"],
                              "roles": {"write_query": {"args.query": "sql"}, "read_query": {"args.query": "sql"}},
                              "guardrails": {"sql": {"allow": ["select", "insert"], "otherwise": "deny"}}})");
        QVERIFY(app.shows("▲ Adds data"));
        QCOMPARE(app.window->focusWidget()->objectName(), "openServer:db");

        app.scratch.write(team, "{");
        click(app.window, "navActivity");
        QVERIFY(eventually([&] { return !app.buttonFor(FixKind::OpenPolicy).isEmpty(); }));
        QCOMPARE(app.sidebarStatus(), "1 to fix");
        app.window->hide();
        app.scratch.write(team, R"({"version": "1", "default": "deny"})");
        app.window->show();
        QVERIFY(eventually([&] { return app.sidebarStatus().isEmpty(); }));
    }

    void hidesOnlyToolsThatAreStillUnused() {
        OverviewApp app;
        find(app.window, "hideUnused:db");
        app.call("db", "list_tables");
        QVERIFY(app.shows("2 calls"));
        click(app.window, "hideUnused:db");
        const QString review = shownText(find(app.window, "editReview"));
        VERIFY_CONTAINS(review, "no agent has called 3 of its 5 tools");
        QVERIFY(review.contains("describe_table") && !review.contains("list_tables"));
        VERIFY_CONTAINS(review, "less than 7 days");
        click(app.window, "hideTool:read_query");
        screenshot(find(app.window, "editReview"), "overview-unused");
        click(app.window, "applyEdits");
        QVERIFY(!app.call("db", "describe_table").contains("\"ran\""));
        VERIFY_CONTAINS(app.call("db", "list_tables"), "\"ran\"");
        VERIFY_CONTAINS(app.call("db", "read_query"), "\"ran\"");
        QVERIFY(app.shows("1 server · 3 tools"));
        click(app.window, "todayChart");
        QVERIFY(isShown(app.window, "activityPage"));
    }

    void endsTemporaryStatesAndLetsThemExpire() {
        ManualClock time;
        OverviewApp app(time.clock());
        click(app.window, "blockAll");
        QVERIFY(!app.dropTable().contains("\"ran\""));
        click(app.window, "end:All calls");
        VERIFY_CONTAINS(app.dropTable(), "\"ran\"");

        VERIFY_OK(
            store::startObserving(app.workspace.home(), "db", "default", time.now() + std::chrono::hours(1)));
        find(app.window, "end:default");
        app.clickFix(FixKind::StopObserving);
        QVERIFY(app.shows("Only your policies."));

        for (const char* grant : {"<b>Zed", "Cursor"}) {
            VERIFY_OK(store::addPass(
                app.database, {{"db", grant, "write_query", "rule"}, {"ab"}, "repeat one call"}, time.now()));
        }
        time.advance(std::chrono::minutes(3));
        emit app.workspace.link().logChanged();
        QVERIFY(app.shows("<b>Zed may repeat one call, through write_query on db, for 7 more minutes"));
        click(app.window, "end:<b>Zed");
        QVERIFY(eventually([&] { return !isShown(app.window, "end:<b>Zed"); }));
        QCOMPARE(store::listPasses(app.database, time.now()).value().at(0).holder.grant, "Cursor");
        time.advance(std::chrono::minutes(8));
        emit app.workspace.link().logChanged();
        QVERIFY(app.shows("Only your policies."));
    }

    void masksAndFollowsFlowsOnEveryServerAndClearsAnAgent() {
        OverviewApp app;
        app.addListing("github", "github");
        app.addListing("shell", "shell");
        for (const char* server : {"github", "shell"}) {
            VERIFY_OK(store::addGrant(app.workspace.home(), server, "Cursor"));
        }
        QVERIFY(app.shows("even after an agent has read untrusted content from"));
        QVERIFY(app.shows("▲ Not masked") && app.shows("▲ Anywhere"));
        QCOMPARE(find(app.window, "openServer:github")->cursor().shape(), Qt::PointingHandCursor);
        screenshot(app.window, "overview-leaks");
        app.clickFix(FixKind::EditPolicies, "unmasked");
        QCOMPARE(changesShown(find(app.window, "editReview")),
                 (QStringList{"Tighter: Results: secrets: Leave → Mask",
                              "Tighter: Results: hidden text: Leave → Strip"}));
        screenshot(find(app.window, "editReview"), "overview-mask");
        click(app.window, "applyEdits");
        QVERIFY(eventually([&] { return !shownText(app.window).contains("Not masked"); }));
        app.clickFix(FixKind::EditPolicies, "untrusted content");
        click(app.window, "applyEdits");
        QVERIFY(app.shows("✓ Asks if new"));

        LiveClient client(app.scratch, "github", "Cursor");
        VERIFY_CONTAINS(client.reply(client.send("get_file_contents", "{'owner': 'acme', 'repo': 'app'}")),
                        "\"ran\"");
        QVERIFY(app.shows("Cursor read acme/app at ") && app.shows(", so new destinations ask."));
        screenshot(app.window, "overview-exposed");
        app.window->resize(app.window->minimumSizeHint().width(), 900);
        QWidget* clear = find(app.window, "end:Cursor");
        QVERIFY(eventually([&] { return clear->visibleRegion().boundingRect() == clear->rect(); }));
        QVERIFY(eventually(
            [&] { return find(app.window, "inForce")->width() == find(app.window, "findings")->width(); }));
        screenshot(app.window, "overview-exposed-narrow");
        click(app.window, "end:Cursor");
        QVERIFY(eventually([&] { return !isShown(app.window, "end:Cursor"); }));
        QVERIFY(!store::exposureOf(app.database, {"Cursor"}, systemTime()).value());
    }

    void showsTheFirstFindingsUntilAskedForAll() {
        RunningApp app;
        Json servers;
        for (const char* name : {"a", "b", "c", "d", "e", "f", "<b>g"}) {
            servers[name] = {{"command", name}};
        }
        app.scratch.write("shop/.cursor/mcp.json", prettyJson({{"mcpServers", servers}}));
        VERIFY_OK(app.addClientPlace(app.scratch.path("shop")));
        QWidget* findings = find(app.start(), "findings");
        QVERIFY(app.shows("Show all 7"));
        QCOMPARE(shownText(findings).count("Protect it"), 5);
        click(findings, "showAll");
        QVERIFY(app.shows("Cursor uses the server <b>g (in shop)"));
        QCOMPARE(shownText(findings).count("Protect it"), 7);
    }

    void exportsTheReportOrSaysWhyNot() {
        OverviewApp app;
        click(app.window, "exportReport");
        answerPathDialog(app.window, app.scratch.path("audit.md"));
        app.finishEdits();
        VERIFY_CONTAINS(QString(contentOf(app.scratch.path("audit.md"))), "| Any SQL |");

        QVERIFY(QFile::link(app.scratch.path("gone/audit.md"), app.scratch.path("link.md")));
        click(app.window, "exportReport");
        answerPathDialog(app.window, app.scratch.path("link.md"));
        VERIFY_CONTAINS(shownText(find(app.window, "message")), "No such file");
    }

    void saysWhenItCannotCheckAndRecovers() {
        OverviewApp app;
        const QByteArray config = contentOf(app.workspace.home().configPath());
        app.scratch.write(app.workspace.home().configPath(), "{");
        find(app.window, "retryAudit");
        QVERIFY(!isShown(app.window, "findings") && !find(app.window, "exportReport")->isEnabled());
        screenshot(app.window, "overview-failed");
        app.scratch.write(app.workspace.home().configPath(), config);
        QVERIFY(app.shows("■ Any SQL"));
    }
};

REGISTER_TEST(OverviewTest)
#include "overview_test.moc"
