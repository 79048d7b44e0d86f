#include "core/json/json.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/policies/policy_files.h"
#include "gui/state/client_survey.h"
#include "gui/widgets/segmented_control.h"
#include "tests/gui/card_bench.h"
#include "tests/gui/support/keyboard_audit.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QComboBox>
#include <QDir>
#include <QMenu>
#include <QProcess>
#include <QPushButton>
#include <QSignalSpy>
#include <QTableView>
#include <QTextEdit>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// The app, with HOME in its scratch folder. Claude Code is there, with a hook of the user's and no MCP
/// config.
struct AppWithAgents : RunningApp {
    AppWithAgents() {
        qputenv("HOME", scratch.path().toUtf8());
        scratch.write(".claude/settings.json", original);
        scratch.write("project/README.md", "");
        std::ignore = store::editConfig(workspace.home(), [](store::Config& config) {
            config.settings.approvalTime = std::chrono::hours(1);
            return Result<>();
        });
    }
    ~AppWithAgents() { qputenv("HOME", formerHome); }
    Q_DISABLE_COPY_MOVE(AppWithAgents)

    void openClients() {
        window = start();
        click(window, "navClients");
    }
    void confirm(const QString& report) const {
        click(window, "confirmChange");
        QVERIFY(shows(report));
        click(window, "cancel");
    }
    void switchOn(const QString& client) const {
        choose(window, "hook:" + client, "On");
        confirm("its hook is installed");
        QVERIFY(cardShows(client, "Has not run yet"));
    }
    bool cardShows(const QString& client, const QString& text) const {
        return comesToShowIn(window, "hookCard:" + client, text);
    }
    QString statusOf(const QString& row) const { return find(window, row)->accessibleDescription(); }
    QByteArray settings() const { return contentOf(scratch.path(".claude/settings.json")); }

    QByteArray event(const QString& tool, const Json& input) const {
        return compactJson({{"session_id", "s1"},
                            {"cwd", scratch.path("project")},
                            {"hook_event_name", "PreToolUse"},
                            {"tool_name", tool},
                            {"tool_input", input}});
    }
    /// What a real hook answers: nothing for a call that passes.
    QString hook(const QString& tool, const Json& input) const {
        finishEdits();
        const CommandOutput output = scratch.run({"hook", "claude-code"}, event(tool, input));
        return output.out + output.err;
    }
    void startHook(QProcess& process, const QString& client, const QString& tool, const Json& input) const {
        process.setProcessEnvironment(scratch.environment());
        process.setWorkingDirectory(scratch.path("project"));
        process.start(toolsluicePath(), {"hook", client});
        process.write(event(tool, input));
        process.closeWriteChannel();
    }
    void selectNewestCall(int count) const {
        click(window, "navActivity");
        auto* list = find<QTableView>(window, "callList");
        QVERIFY(eventually([&] { return list->model()->rowCount() == count; }));
        list->setCurrentIndex(list->model()->index(0, 0));
    }

    gui::MainWindow* window = nullptr;
    QByteArray formerHome = qgetenv("HOME");
    QByteArray original =
        "{\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"PreToolUse\": [\n\t\t\t{\"matcher\": \"Bash\", "
        "\"hooks\": [{\"type\": \"command\", \"command\": \"my-own-check\"}]}\n\t\t]\n\t}\n}\n";
};

} // namespace

class BuiltInTest : public QObject {
    Q_OBJECT

    static constexpr QSize narrowWindow{960, 640};

private slots:
    void switchesOnShowsTheLastRunAndSwitchesOff() {
        AppWithAgents app;
        app.openClients();
        gui::MainWindow* window = app.window;
        QVERIFY(app.cardShows("claude-code", "▲ Not protected"));
        QCOMPARE(app.statusOf("navClients"), "0 of 1 protected");
        QVERIFY(!isShown(window, "hookCard:codex") && !isShown(window, "openPolicy:claude-code-built-in"));
        screenshot(window, "hooks-off");

        auto* toggle = find<gui::SegmentedControl>(window, "hook:claude-code");
        QTest::keyClick(toggle, Qt::Key_Right);
        QVERIFY(app.shows("Denies secret files") && app.shows("hook claude-code"));
        QVERIFY(app.shows(app.scratch.path(".claude/settings.json")));
        screenshot(find(window, "changeDialog"), "hook-switch-on");
        click(window, "cancel");
        QCOMPARE(toggle->currentIndex(), 0);
        QCOMPARE(app.settings(), app.original);

        app.switchOn("claude-code");
        QCOMPARE(toggle->currentIndex(), 1);
        VERIFY_CONTAINS(app.settings(), "my-own-check");
        VERIFY_CONTAINS(app.settings(), "hook claude-code");
        QCOMPARE(app.statusOf("navServer:claude-code-built-in"), "Not run yet");
        QCOMPARE(app.hook("Bash", {{"command", "ls"}}), "");
        QVERIFY(app.cardShows("claude-code", "✓ Protected · Last ran"));
        QCOMPARE(app.statusOf("navClients"), "1 of 1 protected");
        QCOMPARE(app.statusOf("navServer:claude-code-built-in"), "built-in");

        // Later runs move the time, and do not make the pages and the audit start over.
        const QSignalSpy changes(&window->clients(), &gui::ClientSurvey::changed);
        const Instant later = app.workspace.now() + std::chrono::days(800);
        VERIFY_OK(store::noteHookRun(app.workspace.home(), "claude-code", later));
        QVERIFY(app.cardShows("claude-code", localTime(later).toString("yyyy, HH:mm")));
        QCOMPARE(changes.count(), 0);

        choose(toggle, "Off");
        QVERIFY(app.shows("Protection ends for these tools") && app.shows("hook claude-code"));
        screenshot(find(window, "changeDialog"), "hook-switch-off");
        app.confirm("its hook is taken out");
        QCOMPARE(app.settings(), app.original);
        QVERIFY(app.cardShows("claude-code", "▲ Not protected"));
        click(window, "openPolicy:claude-code-built-in");
        QVERIFY(app.shows("This policy judges nothing"));
        QCOMPARE(app.statusOf("navServer:claude-code-built-in"), "Off");
        screenshot(window, "built-in-policy-off");
    }

    void opensOnTheOverviewForAClientWithNoServer() {
        AppWithAgents app;
        app.scratch.write(".codex/config.toml", "");
        app.window = app.start();
        gui::MainWindow* window = app.window;
        QVERIFY(app.shows("Claude Code runs its own shell"));
        QVERIFY(!isShown(window, "welcomeAdd"));
        QCOMPARE(app.statusOf("navOverview"), "2 to fix");
        screenshot(window, "hooks-first-run");
        click(window, "protectAll");
        find(window, "hookChange:claude-code");
        find(window, "hookChange:codex");
    }

    void saysWhatKeepsAHookFromRunning() {
        AppWithAgents app;
        app.scratch.write(".codex/config.toml", "model = \"m\"\n");
        app.scratch.write(".cursor/mcp.json", "{}");
        app.scratch.write(".gemini/settings.json", "{ not json");
        app.scratch.write(".qwen/settings.json", "{\"disableAllHooks\": true}");
        app.openClients();
        gui::MainWindow* window = app.window;
        QVERIFY(app.cardShows("cursor", "has not been tried with Cursor"));
        QVERIFY(app.cardShows("gemini-cli", "~/.gemini/settings.json"));

        click(window, "protectAll");
        find(window, "hookChange:codex");
        screenshot(find(window, "changeDialog"), "hooks-protect-all");
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Codex: its hook is installed"));
        screenshot(find(window, "changeDialog"), "hooks-protect-all-done");
        click(window, "cancel");
        QCOMPARE(contentOf(app.scratch.path(".gemini/settings.json")), "{ not json");
        QVERIFY(app.cardShows("codex", "Waiting for your trust in Codex"));
        QVERIFY(app.cardShows("qwen-code", "Hooks are switched off in Qwen Code"));
        QCOMPARE(app.statusOf("navServer:codex-built-in"), "Needs trust");

        const QByteArray installed = app.settings();
        app.scratch.write(".claude/settings.json",
                          QByteArray(installed).replace(toolsluicePath().toUtf8(), "/moved/toolsluice"));
        QVERIFY(app.cardShows("claude-code", "out of date"));
        screenshot(window, "hooks-states");
        QCOMPARE(keyboardFaultsOf(window), QStringList());
        window->resize(narrowWindow);
        click(window, "explainHooks");
        QVERIFY(app.shows("cannot mask results"));
        screenshot(window, "hooks-states-narrow");
        click(window, "navOverview");
        find(window, "fix:claude-code:Update its hook");
        screenshot(window, "hooks-states-overview");
        click(window, "navClients");
        click(window, "updateHook:claude-code");
        QVERIFY(app.shows("/moved/toolsluice"));
        QCOMPARE(keyboardFaultsOf(find(window, "changeDialog")), QStringList());
        app.confirm("its hook is installed");
        QCOMPARE(app.settings(), installed);
    }

    void protectAllOffersHooksAndRestoreAllTakesThemOut() {
        AppWithAgents app;
        const Json entry{{"command", toolsluicePath()}, {"args", Json::array({"demo-server"})}};
        const QByteArray servers = prettyJson({{"mcpServers", {{"sandbox", entry}}}});
        app.scratch.write(".claude.json", servers);
        app.openClients();
        gui::MainWindow* window = app.window;
        click(window, "protectAll");
        app.confirm("✓ Claude Code: protected sandbox.");
        QCOMPARE(app.settings(), app.original);
        QVERIFY(app.shows("✓ Claude Code: protected"));
        click(window, "restoreAll");
        app.confirm("restored sandbox");
        QVERIFY(app.shows("▲ Claude Code: not protected"));

        click(window, "protectAll");
        find(window, "protectPolicy");
        QVERIFY(!isShown(window, "hookChange:claude-code"));
        click(window, "protectBuiltIn");
        find(window, "hookChange:claude-code");
        screenshot(find(window, "changeDialog"), "protect-with-hooks");
        app.confirm("its hook is installed");
        QVERIFY(app.cardShows("claude-code", "Has not run yet"));
        QCOMPARE(app.hook("Read", {{"file_path", "README.md"}}), "");
        QVERIFY(app.cardShows("claude-code", "Last ran"));
        QVERIFY(eventually([&] { return app.statusOf("navClients") == u"2 of 2 protected"; }));
        screenshot(window, "hooks-on");

        click(window, "restoreAll");
        QVERIFY(app.shows("and for the built-in tools of Claude Code"));
        app.confirm("its hook is taken out");
        QCOMPARE(app.settings(), app.original);
        QCOMPARE(contentOf(app.scratch.path(".claude.json")), servers);
    }

    void restoreAllTellsOfAHookThatItCannotTakeOut() {
        AppWithAgents app;
        app.openClients();
        app.switchOn("claude-code");
        const QByteArray broken = app.settings() + '}';
        app.scratch.write(".claude/settings.json", broken);
        QVERIFY(app.cardShows("claude-code", "Its settings cannot be used"));
        click(app.window, "restoreAll");
        QVERIFY(comesToShowIn(app.window, "hookChange:claude-code", "cannot be read"));
        QVERIFY(!find(app.window, "confirmChange")->isEnabled());
        QCOMPARE(app.settings(), broken);
    }

    void aGuardrailBuiltByClickingHoldsForTheNextCall() {
        AppWithAgents app;
        app.openClients();
        gui::MainWindow* window = app.window;
        app.switchOn("claude-code");
        const Json publish{{"command", "npm publish"}};
        QCOMPARE(app.hook("Bash", publish), "");
        click(window, "openPolicy:claude-code-built-in");
        QVERIFY(app.shows("Last ran") && app.shows("a hook sees no results"));
        screenshot(window, "built-in-guardrails");
        enterInList(window, "commands:deny", "npm publish");
        click(window, "apply");
        VERIFY_CONTAINS(app.hook("Bash", publish), "\"deny\"");
        QCOMPARE(app.hook("Bash", {{"command", "npm test"}}), "");
        window->resize(narrowWindow);
        screenshot(window, "built-in-guardrails-narrow");
        QCOMPARE(keyboardFaultsOf(window), QStringList());
    }

    void itsPageOffersNothingThatNeedsAServer() {
        AppWithAgents app;
        app.openClients();
        gui::MainWindow* window = app.window;
        app.switchOn("claude-code");
        click(window, "navActivity");
        QVERIFY(app.shows("Every call that a hook judges") && !isShown(window, "firstTestCall"));
        click(window, "activityTestCall");
        QVERIFY(app.shows("Only their client can run built-in tools"));
        click(window, "cancel");
        click(window, "navServer:claude-code-built-in");
        find(window, "card:commands");
        for (const char* name : {"sendTestCall", "connectClient", "serverStatus", "rolesNotice", "secrets"}) {
            QVERIFY2(!isShown(window, name), name);
        }
        QMenu* more = find<QPushButton>(window, "more")->menu();
        QVERIFY(findAction(more, "rescan") == nullptr && findAction(more, "editServer") == nullptr);
        chooseFromMenu(window, "more", "Recommended");
        QVERIFY(app.shows("The draft already follows it.") && app.shows("own permission prompts"));
        click(window, "cancel");

        QCOMPARE(app.hook("Teleport", {{"file_path", "README.md"}}), "");
        const gui::ToolCatalog& catalog = app.workspace.catalog("claude-code-built-in");
        QVERIFY(eventually([&] { return catalog.find("Teleport") != nullptr; }));
        window->showServer("claude-code-built-in")->showTool("Teleport");
        QVERIFY(app.shows("New to Toolsluice"));
        choose(window, "toolState", "Hide");
        QVERIFY(app.shows("A hook cannot hide a tool"));
        screenshot(window, "built-in-tools");
        click(window, "apply");
        VERIFY_CONTAINS(app.hook("Teleport", {{"file_path", "README.md"}}), "\"deny\"");

        choose(window, "tabs", "Grants");
        QVERIFY(app.shows("Through its hook"));
        QVERIFY(!isShown(window, "addGrant") && !isShown(window, "grantConfig"));
        QCOMPARE(find<QPushButton>(window, "grantMore")->menu()->actions().size(), 2);
        screenshot(window, "built-in-grants");
        click(window, "navOverview");
        find(window, "openServer:claude-code-built-in");
        screenshot(window, "built-in-overview");
    }

    void removingTheServerTakesItsHookOut() {
        AppWithAgents app;
        app.openClients();
        app.switchOn("claude-code");
        click(app.window, "openPolicy:claude-code-built-in");
        chooseFromMenu(app.window, "more", "removeServer");
        click(app.window, "restoreAndRemove");
        app.confirm("its hook is taken out");
        QVERIFY(eventually([&] { return app.workspace.config().servers.empty(); }));
        QCOMPARE(app.settings(), app.original);
    }

    void aHeldCommandPassesOnceApproved() {
        AppWithAgents app;
        app.openClients();
        app.switchOn("claude-code");
        QProcess hook;
        app.startHook(hook, "claude-code", "Bash",
                      {{"command", "git push --force origin main"}, {"description", "Publish the fix"}});
        QWidget* prompt = &app.desktop->prompts();
        QVERIFY(comesToShowIn(prompt->window(), "promptReason", "Your rule"));
        VERIFY_CONTAINS(shownText(prompt), "Claude Code wants to run");
        QVERIFY(eventually([&] { return find(prompt, "allowOnce")->isEnabled(); }));
        screenshot(prompt, "built-in-prompt-command");
        click(prompt, "allowOnce");
        QVERIFY(eventually([&] { return hook.state() == QProcess::NotRunning; }));
        QCOMPARE(hook.exitCode(), 0);
        QCOMPARE(hook.readAllStandardOutput(), "");
        app.selectNewestCall(1);
        QVERIFY(app.shows("You approved it.") && app.shows("The hook let it pass."));
    }

    void aHeldPatchNamesItsFiles() {
        AppWithAgents app;
        app.scratch.write(".codex/config.toml", "");
        app.openClients();
        app.switchOn("codex");
        QProcess hook;
        app.startHook(hook, "codex", "apply_patch",
                      {{"command", "*** Begin Patch\n*** Update File: " + app.scratch.path(".bashrc") +
                                       "\n@@\n-alias ll='ls -l'\n+alias ll='ls -la'\n*** End Patch\n"}});
        QWidget* prompt = &app.desktop->prompts();
        QVERIFY(eventually([&] { return find(prompt, "allowOnce")->isEnabled(); }));
        VERIFY_CONTAINS(shownText(prompt), "Codex wants to change ~/.bashrc");
        VERIFY_CONTAINS(find<QTextEdit>(prompt, "promptCall")->toPlainText(), "-alias ll='ls -l'\n+alias");
        screenshot(prompt, "built-in-prompt-patch");
        click(prompt, "denyCall");
        QVERIFY(eventually([&] { return hook.state() == QProcess::NotRunning; }));
        VERIFY_CONTAINS(hook.readAllStandardOutput(), "\"deny\"");
    }

    void aLoggedCallBecomesARule() {
        AppWithAgents app;
        app.openClients();
        app.switchOn("claude-code");
        const Json read{{"file_path", app.scratch.path("project/.env")}};
        QCOMPARE(app.hook("Bash", {{"command", "npm test"}}), "");
        QCOMPARE(app.hook("Read", {{"file_path", app.scratch.path("project/README.md")}}), "");
        VERIFY_CONTAINS(app.hook("Read", read), "\"deny\"");
        app.selectNewestCall(3);
        QVERIFY(app.shows("The hook told the client not to run it."));
        const QAbstractItemModel* calls = find<QTableView>(app.window, "callList")->model();
        QCOMPARE(calls->index(0, calls->columnCount() - 1).data(), "reads ~/project/.env");
        QCOMPARE(calls->index(1, calls->columnCount() - 1).data(), "reads ~/project/README.md");
        screenshot(app.window, "built-in-activity");
        click(app.window, "allowAlike");
        click(app.window, "applyAmendment");
        QCOMPARE(app.hook("Read", read), "");
        VERIFY_CONTAINS(app.hook("Read", {{"file_path", app.scratch.path(".ssh/id_rsa")}}), "\"deny\"");
    }
};

REGISTER_TEST(BuiltInTest)
#include "built_in_test.moc"
