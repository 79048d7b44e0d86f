#include "core/json/json.h"
#include "core/platform/autostart.h"
#include "core/policy/model/edit.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/log/call_log.h"
#include "core/store/log/log_query.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/activity/call_model.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/banner.h"
#include "tests/core/policy/policy_text.h"
#include "tests/gui/support/activity_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QDirIterator>
#include <QLabel>
#include <QTreeWidget>

namespace toolsluice::test {

namespace {

constexpr const char* shellTool = "execute_command_in_container";

/// The whole app, with a demo server that allows only `ls` and `git status`.
struct InspectedApp : RunningApp {
    InspectedApp() : policyPath(restrictDemo(*this)), window(launch()) {}

    bool isAllowed(const QString& tool, const Json& arguments) const {
        return !call("demo", tool, compactJson(arguments), "Cursor").contains("Blocked by policy");
    }
    bool mayRun(const QString& command) const { return isAllowed(shellTool, {{"command", command}}); }

    void openNewestRow() { window->showActivity().showRow(store::newestLogId(database).value()); }

    QString proposedEdit(const QString& button) const {
        click(window, button);
        const auto* apply = find(window, "applyAmendment");
        return eventually([&] { return apply->isEnabled() && !changesShown(window).isEmpty(); })
                   ? changesShown(window).join('\n')
                   : shownText(window);
    }

    void change(const std::function<void(store::Config&)>& edit) {
        VERIFY_OK(store::editConfig(workspace.home(), [&](store::Config& config) -> Result<> {
            edit(config);
            return {};
        }));
        workspace.reloadConfig();
    }

    void exportAs(const QString& action, const QString& name) {
        chooseFromMenu(window, "activityExport", action);
        answerPathDialog(window, scratch.path(name));
        QVERIFY(shows(" to " + scratch.path(name)));
        click(find(window, "exportDialog"), "cancel");
    }

    QStringList filesThatHold(const QByteArray& text) const {
        QStringList paths;
        for (QDirIterator file(scratch.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             file.hasNext();) {
            // Closing the database's files in this process would drop its locks on them.
            QProcess reader;
            reader.start("cat", {file.next()});
            if (reader.waitForFinished(timeoutMs) && reader.readAll().contains(text)) {
                paths << file.fileName();
            }
        }
        return paths;
    }

    QString policyPath;
    gui::MainWindow* window;
};

} // namespace

class InspectTest : public QObject {
    Q_OBJECT

private slots:
    void allowsCallsLikeABlockedOneAndTakesItBack() {
        InspectedApp app;
        const QByteArray original = contentOf(app.policyPath);
        QVERIFY(!app.mayRun("pip install requests"));
        app.openNewestRow();
        click(app.window, "copyCase");
        QCOMPARE(app.scratch.run({"check", app.policyPath, "-"}, QApplication::clipboard()->text().toUtf8())
                     .exitCode,
                 0);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\"expect\":\"deny\"");

        VERIFY_CONTAINS(app.proposedEdit("allowAlike"), "pip install *");
        screenshot(find(app.window, "amendDialog"), "amend");
        QCOMPARE(contentOf(app.policyPath), original);
        click(app.window, "applyAmendment");
        VERIFY_CONTAINS(app.call("demo", shellTool, "{\"command\":\"pip install flask\"}"), "\"content\"");
        QVERIFY(app.mayRun("pip install requests"));
        QVERIFY(!app.mayRun("pip uninstall requests"));
        QVERIFY(app.shows("This rule has been changed since."));
        QVERIFY(app.shows(" of demo. It applies to the next call."));
        screenshot(app.window, "amended");

        click(app.window, "undoAmendment");
        click(app.window, "confirmChanges");
        app.finishEdits();
        QCOMPARE(contentOf(app.policyPath), original);
        QVERIFY(!app.mayRun("pip install requests"));
        QVERIFY(store::readLog(app.database, {.text = "outside"}, {}, 1).value().empty());
    }

    void askMeHoldsTheNextSuchCall() {
        InspectedApp app;
        QVERIFY(!app.mayRun("pip install requests"));
        app.openNewestRow();
        VERIFY_CONTAINS(app.proposedEdit("askAlike"), "pip install");
        screenshot(find(app.window, "amendDialog"), "amend-ask");
        click(app.window, "applyAmendment");
        app.call("demo", shellTool, "{\"command\":\"pip install flask\"}");
        app.openNewestRow();
        // The call was held, and its client then closed its input.
        QVERIFY(app.shows("The client gave up before you answered."));
        screenshot(app.window, "withdrawn");
    }

    void undoSparesALaterEdit() {
        InspectedApp app;
        QVERIFY(app.mayRun("git status"));
        app.openNewestRow();
        VERIFY_CONTAINS(app.proposedEdit("blockAlike"), "git status");
        click(app.window, "applyAmendment");
        QVERIFY(!app.mayRun("git status") && app.mayRun("ls"));
        const QByteArray edited = contentOf(app.policyPath) + '\n';
        app.scratch.write(QDir(app.scratch.path()).relativeFilePath(app.policyPath), edited);
        click(app.window, "undoAmendment");
        click(app.window, "confirmChanges");
        QVERIFY(app.shows("has been changed since, so it was left as it is"));
        QCOMPARE(contentOf(app.policyPath), edited);
    }

    void proposesAPolicyForTheObservedClientAndKeepsEveryDenial() {
        InspectedApp app;
        VERIFY_OK(store::savePolicy(app.policyPath,
                                    policyFrom("{'version':'1+ext','default':'allow','guardrails':{'files':{'"
                                               "deny':['.env']},'commands':{'otherwise':'ask'}}}")));
        const QByteArray shared = contentOf(app.policyPath);
        VERIFY_OK(store::startObserving(app.workspace.home(), "demo", "Cursor",
                                        systemTime() + std::chrono::hours(1)));
        app.workspace.reloadConfig();
        const auto mayWrite = [&](const QString& path) {
            return app.isAllowed("create_file_in_container", {{"path", path}, {"content", "x"}});
        };
        QVERIFY(!mayWrite("/srv/app/.env") && mayWrite("/srv/app/a.txt") && app.mayRun("ls -l") &&
                app.mayRun("npm test"));
        app.openNewestRow();
        QVERIFY(app.shows("Not enforced"));
        screenshot(app.window, "observed");

        click(app.window, "proposePolicy");
        QVERIFY(app.shows("1 observed call broke a denial") && app.shows("would have run"));
        screenshot(find(app.window, "proposalReview"), "proposed");
        click(app.window, "confirmChanges");
        app.finishEdits();
        QVERIFY(!store::isObserving(*app.workspace.config().findGrant("demo", "Cursor"), systemTime()));
        QCOMPARE(contentOf(app.policyPath), shared);
        QVERIFY(app.mayRun("npm test") && app.mayRun("ls -l") && mayWrite("/srv/app/a.txt"));
        QVERIFY(!mayWrite("/srv/app/.env") && !mayWrite("/srv/b.txt"));
        QVERIFY(!app.isAllowed("list_containers", Json::object()));
        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "dev-1");
    }

    void aProposalChangesTheSharedPolicyOnlyIfThatIsTicked() {
        InspectedApp app;
        VERIFY_OK(store::startObserving(app.workspace.home(), "demo", "Cursor",
                                        systemTime() + std::chrono::hours(1)));
        app.workspace.reloadConfig();
        QVERIFY(app.mayRun("ls") && !app.mayRun("pip install a"));
        click(app.window, "proposePolicy");
        click(app.window, "showDeniedCalls");
        QCOMPARE(find<QTreeWidget>(app.window, "replayList")->topLevelItem(0)->text(3), "runs pip install a");
        click(find(app.window, "replayDialog"), "cancel");
        click(app.window, "proposeForAll");
        click(app.window, "confirmChanges");
        app.finishEdits();
        QVERIFY(!app.workspace.config().findGrant("demo", "Cursor")->policyPath);
        VERIFY_CONTAINS(app.call("demo", "list_containers", "{}", "Codex"), "Blocked");
        QVERIFY(app.mayRun("ls") && !app.mayRun("pip install a"));
    }

    void replaysTheLogAgainstADraft() {
        InspectedApp app;
        QVERIFY(app.mayRun("ls") && !app.mayRun("rm x") && app.mayRun("git status"));
        QVERIFY(app.mayRun("ls --password hunter2hunter2"));
        gui::PolicyPage* page = app.window->showServer("demo");
        page->draft().edit("narrow", [](policy::Policy& draft) {
            policy::editChecks(draft, shellTool).rules(policy::RuleKind::Require)[0].conditions[0].value =
                SharedJson(Json::array({"ls"}));
        });
        QVERIFY(app.shows("Of the last 4 calls, 1 would be blocked.") &&
                app.shows("1 call cannot be judged"));
        screenshot(app.window, "replay");
        click(app.window, "showReplay");
        const auto* list = find<QTreeWidget>(app.window, "replayList");
        QCOMPARE(list->topLevelItemCount(), 2);
        QCOMPARE(list->topLevelItem(0)->text(1), "Allowed → Cannot tell");
        QCOMPARE(list->topLevelItem(1)->text(3), "runs git status");
        screenshot(find(app.window, "replayDialog"), "replay-list");
        click(app.window, "openReplayed");
        QVERIFY(eventually([&] { return isShown(app.window, "detailArguments"); }));
        page->discard();
        QVERIFY(page->findChild<QWidget*>("replayNotice")->isHidden());
    }

    void markupStaysText() {
        InspectedApp app;
        const QString tool = "<b>bold</b>";
        QVERIFY(!app.isAllowed(tool, {{"name", "<i>slanted</i>"}}));
        gui::PolicyPage* page = app.window->showServer("demo");
        page->draft().edit("open", [](policy::Policy& draft) { draft.unlisted = policy::Permission::Allow; });
        QCOMPARE(find<gui::Banner>(app.window, "replayNotice")->tone(), gui::Tone::Warning);
        click(app.window, "showReplay");
        const QTreeWidgetItem* item = find<QTreeWidget>(app.window, "replayList")->topLevelItem(0);
        QCOMPARE(item->text(2), tool);
        VERIFY_CONTAINS(item->toolTip(2) + item->toolTip(3), "&lt;b&gt;bold");
        QVERIFY(!item->toolTip(3).contains("<i>") && !item->toolTip(1).contains("<b>"));
        click(app.window, "openReplayed");
        const QString edit = app.proposedEdit("allowAlike");
        QVERIFY2(edit.contains(tool) && edit.contains("<i>slanted</i>"), qPrintable(edit));
        for (const QLabel* label : app.window->findChildren<QLabel*>()) {
            const bool quotesIt = label->text().contains("<b>") || label->text().contains("<i>");
            QVERIFY2(!quotesIt || label->textFormat() == Qt::PlainText, qPrintable(label->text()));
        }
        for (const QWidget* widget : app.window->findChildren<QWidget*>()) {
            QVERIFY(!widget->toolTip().contains("<b>bold") && !widget->toolTip().contains("<i>slanted"));
        }
    }

    void aTokenReachesNoFile() {
        InspectedApp app;
        const QByteArray token = "ghp_madeupmadeupmadeupmadeup";
        QVERIFY(app.mayRun("ls " + token));
        QVERIFY(!app.isAllowed(token, {{"apiKey", "madeupmadeup-plain"}, {token.toStdString(), 1}}));
        QVERIFY(!app.isAllowed("save_container_state", {{"name", "seen"}, {"note", token.toStdString()}}));
        app.openNewestRow();
        VERIFY_CONTAINS(app.proposedEdit("allowAlike"), "seen");
        click(app.window, "applyAmendment");
        app.finishEdits();
        app.exportAs("exportCsv", "calls.csv");
        app.exportAs("exportJsonLines", "calls.jsonl");
        QCOMPARE(contentOf(app.scratch.path("calls.jsonl")).count('\n'), 3);
        QVERIFY(app.filesThatHold("[masked]").size() >= 3);
        QCOMPARE(app.filesThatHold("madeupmadeup"), QStringList());

        chooseFromMenu(app.window, "activityExport", "clearLog");
        click(app.window, "confirmClear");
        QVERIFY(app.shows("No calls yet"));
    }

    void anAnsweredCallMovesBetweenFilters() {
        ActivityFixture activity;
        store::Call call{.server = "files", .grant = "Cursor", .tool = "drop"};
        const auto record = [&](store::Approval approval) {
            call.heldRowId = store::logCall(activity.app.database, call, {.verdict = policy::Verdict::Ask},
                                            systemTime(), approval)
                                 .value();
            activity.announce();
        };
        const auto listsOnly = [&](const QString& result) {
            return eventually([&] {
                return activity.rowCount() == 1 && activity.cell(0, gui::CallModel::ResultColumn) == result;
            });
        };
        activity.seed({.tool = "read"});
        activity.show();
        record(store::Approval::Waiting);
        choose(&activity.page, "resultFilter", "Waiting");
        QVERIFY(listsOnly("◔ Waiting"));
        choose(&activity.page, "resultFilter", "Blocked");
        QVERIFY(eventually([&] { return activity.rowCount() == 0; }));
        record(store::Approval::Expired);
        QVERIFY(listsOnly("✕ Expired"));
    }

    void settingsTakeEffect() {
        InspectedApp app;
        const auto openSettings = [&] { app.window->findChild<QAction*>("openSettings")->trigger(); };
        openSettings();
        typeInto(app.window, "retentionDays", "7");
        typeInto(app.window, "approvalSeconds", "20");
        click(app.window, "storesKeysOnly");
        click(app.window, "startsAtLogin");
        click(app.window, "asksThroughClient");
        screenshot(find(app.window, "settingsDialog"), "settings");
        click(app.window, "saveSettings");
        app.finishEdits();
        QCOMPARE(app.workspace.config().settings.approvalTime.count(), 20);
        QVERIFY(app.workspace.config().settings.asksThroughClient);
        VERIFY_CONTAINS(contentOf(platform::autostartPath()), "--tray \"--home\" \"" + app.scratch.home());

        QVERIFY(!app.mayRun("cat diary"));
        QCOMPARE(app.filesThatHold("diary"), QStringList());
        app.openNewestRow();
        QVERIFY(app.shows("kept for 7 days · only the names of arguments are stored"));
        click(app.window, "allowAlike");
        QVERIFY(app.shows("masked or cut in the log"));
        screenshot(find(app.window, "amendDialog"), "amend-refused");
        click(app.window, "cancel");

        openSettings();
        click(app.window, "startsAtLogin");
        click(app.window, "saveSettings");
        app.finishEdits();
        QVERIFY(!platform::startsAtLogin());
    }
};

REGISTER_TEST(InspectTest)

} // namespace toolsluice::test

#include "inspect_test.moc"
