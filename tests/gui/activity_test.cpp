#include "core/base/files.h"
#include "core/json/json.h"
#include "core/store/log/call_log.h"
#include "core/store/state/approvals.h"
#include "gui/pages/activity/call_chart.h"
#include "gui/pages/activity/call_model.h"
#include "gui/pages/activity/log_menu.h"
#include "tests/gui/support/activity_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/support/registry.h"

#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QSignalSpy>
#include <QTextEdit>

namespace toolsluice::test {

using gui::CallModel;
using namespace std::chrono_literals;

class ActivityTest : public QObject {
    Q_OBJECT

    static QString detail(ActivityFixture& activity, const QString& name) {
        return find<QTextEdit>(&activity.page, name)->toPlainText();
    }

    static bool shows(ActivityFixture& activity, const QString& text) {
        return eventually([&] { return shownText(&activity.page).contains(text); });
    }

    static bool lists(const ActivityFixture& activity, const QStringList& tools) {
        return eventually([&] { return activity.tools() == tools; });
    }

private slots:
    void anEmptyLogOffersATestCall() {
        ActivityFixture activity;
        activity.show();
        const QSignalSpy requests(&activity.page, &gui::ActivityPage::testCallRequested);
        click(&activity.page, "firstTestCall");
        QCOMPARE(requests.size(), 1);
        screenshot(&activity.page, "activity-empty");
    }

    void explainsABlockByThePolicyThatMadeIt() {
        ActivityFixture activity;
        const QString policyPath = restrictDemo(activity.app);
        for (int minute = 59; minute > 0; --minute) {
            for (int call = 0; call <= minute * 7 % 9; ++call) {
                activity.seed({"read_text_file", "{\"path\":\"/srv/" + QByteArray::number(minute) + ".md\"}",
                               call > 5 && minute % 2 == 0, "files", "Claude Code", minute * 1min});
            }
        }
        activity.show();
        const QString tool = "execute_command_in_container";
        activity.app.call("demo", "list_containers", "{}", "Cursor");
        activity.app.call("demo", tool, "{\"container_id\":\"a\",\"command\":\"pip install x\"}", "Cursor");
        activity.app.call("demo", tool, "{\"command\":\"ls\"}", "Cursor");
        QVERIFY(eventually([&] {
            return activity.tools().mid(0, 3) == QStringList{tool, tool, "list_containers"};
        }));
        QCOMPARE(activity.cell(1, CallModel::ResultColumn), "✕ Blocked");

        activity.clickRow(1);
        QCOMPARE(detail(activity, "detailWhy"), "Allow only if command runs one of ls, git status");
        QCOMPARE(detail(activity, "detailArguments"), "container_id \"a\"\n✕ command \"pip install x\"");
        VERIFY_CONTAINS(detail(activity, "detailMessage"), "git status");
        QVERIFY(shows(activity, "policy default, version"));
        const QSignalSpy opened(&activity.page, &gui::ActivityPage::ruleRequested);
        click(&activity.page, "openRule");
        QCOMPARE(opened.value(0), (QVariantList{"demo", policyPath, "/tools/" + tool + "/require/0"}));
        QCOMPARE(activity.page.size(), QSize(814, 700));
        screenshot(&activity.page, "activity-small");
        activity.page.resize(1150, 820);
        screenshot(&activity.page, "activity");

        VERIFY_OK(writeFileAtomically(policyPath, contentOf(policyPath).replace("git status", "pip"),
                                      NewFileAccess::OwnerOnly));
        activity.page.hide();
        activity.show();
        QVERIFY(shows(activity, "This rule has been changed since."));
        VERIFY_CONTAINS(detail(activity, "detailWhy"), "git status");
    }

    void showsUntrustedMarkupAsText() {
        ActivityFixture activity;
        restrictDemo(activity.app);
        activity.show();
        activity.app.call("demo", "<b>x</b>\u202e", "{\"<i>\":\"<img src=x>\\n\"}");
        QVERIFY(lists(activity, {"<b>x</b><U+202E>"}));
        activity.clickRow(0);
        QCOMPARE(detail(activity, "detailArguments"), "<i> \"<img src=x>\\n\"");
        VERIFY_CONTAINS(activity.cell(0, CallModel::CallColumn, Qt::ToolTipRole), "&lt;b&gt;x");
        QVERIFY(!shownText(&activity.page).contains(QChar(0x202e)));
    }

    void fillsInAnOutcome() {
        ActivityFixture activity;
        const qint64 id = activity.seed({"slow"});
        activity.show();
        activity.page.showRow(id);
        QVERIFY(shows(activity, "No answer has been logged yet") && lists(activity, {"slow"}));
        VERIFY_OK(store::recordOutcomes(activity.app.database, {{id, store::Outcome::Succeeded, 42ms}}));
        activity.announce();
        QVERIFY(shows(activity, "The server answered in 42 ms."));
        QVERIFY(eventually(
            [&] { return activity.cell(0, CallModel::ResultColumn, CallModel::SecondLineRole) == "42 ms"; }));
    }

    void filters() {
        ActivityFixture activity;
        activity.seed({.tool = "old", .age = 50h});
        activity.seed({.tool = "read", .arguments = "{\"path\":\"100%_sure\"}"});
        activity.seed({.tool = "write", .isBlocked = true, .grant = "Codex"});
        activity.seed({.tool = "push", .server = "git"});
        activity.show();
        QWidget* page = &activity.page;
        QVERIFY(eventually([&] { return find<QComboBox>(page, "toolFilter")->count() == 5; }));
        const std::vector<std::tuple<QString, QString, QStringList>> choices{
            {"resultFilter", "Allowed", {"push", "read", "old"}},
            {"serverFilter", "git", {"push"}},
            {"clientFilter", "Codex", {"write"}},
            {"toolFilter", "read", {"read"}},
            {"timeFilter", "Last 24 hours", {"push", "write", "read"}}};
        for (const auto& [control, choice, tools] : choices) {
            choose(page, control, choice);
            QVERIFY2(lists(activity, tools), qPrintable(control));
            typeInto(page, "callSearch", "no such thing");
            click(page, "clearFilters");
            QVERIFY(lists(activity, {"push", "write", "read", "old"}));
        }
        typeInto(page, "callSearch", "%_SURE");
        QVERIFY(lists(activity, {"read"}));
        typeInto(page, "callSearch", "");
        choose(page, "resultFilter", "Blocked");
        QVERIFY(lists(activity, {"write"}));
    }

    void aBarOfTheChartFilters() {
        ManualClock time;
        ActivityFixture activity(time.clock());
        activity.seed({.tool = "earlier", .isBlocked = true, .age = 10min});
        activity.seed({.tool = "now"});
        activity.show();
        QVERIFY(shows(activity, ": 2 calls, 1 blocked"));
        // With no period chosen, the bars start at the first call and end at the last.
        auto* chart = find<gui::CallChart>(&activity.page);
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->barRect(1).center());
        QVERIFY(lists(activity, {"earlier"}));
        click(&activity.page, "clearChartPick");
        choose(&activity.page, "timeFilter", "Last hour");
        QVERIFY(shows(activity, "Last hour: 2 calls, 1 blocked"));
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->barRect(49).center());
        QVERIFY(lists(activity, {"earlier"}));
        click(&activity.page, "clearChartPick");
        QVERIFY(lists(activity, {"now", "earlier"}));
        chart->setFocus();
        QTest::keyClick(chart, Qt::Key_End);
        QTest::keyClick(chart, Qt::Key_Space);
        QVERIFY(lists(activity, {"now"}));
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_End}) {
            QTest::keyClick(chart, key);
        }
        for (int minute = 0; minute < 10; ++minute) {
            QTest::keyClick(chart, Qt::Key_Left);
        }
        VERIFY_CONTAINS(chart->accessibleDescription(), "1 call, 1 blocked");
        QTest::keyClick(chart, Qt::Key_Return);
        QVERIFY(lists(activity, {"earlier"}));
        QTest::keyClick(chart, Qt::Key_Escape);
        QVERIFY(lists(activity, {"now", "earlier"}));
    }

    void everyControlHasANameAndIsReachedByTab() {
        ActivityFixture activity;
        restrictDemo(activity.app);
        activity.show();
        activity.app.call("demo", "execute_command_in_container", "{\"command\":\"pip install x\"}");
        typeInto(&activity.page, "callSearch", "pip\n");
        QVERIFY(lists(activity, {"execute_command_in_container"}));
        activity.list()->setFocus();
        QTest::keyClick(activity.list(), Qt::Key_Down);
        find(&activity.page, "openRule");

        QStringList reached;
        for (int press = 0; press < 40; ++press) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            QWidget* control = QApplication::focusWidget();
            const QString name = QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name);
            QVERIFY2(!name.isEmpty(), control->metaObject()->className());
            reached << control->objectName();
        }
        for (const QAbstractButton* button : activity.page.findChildren<QPushButton*>()) {
            QVERIFY2(!button->isVisible() || reached.contains(button->objectName()),
                     qPrintable(button->text()));
        }
        VERIFY_CONTAINS(reached.join(' '), "resultFilter serverFilter clientFilter toolFilter timeFilter "
                                           "callSearch activityExport callChart callList");
    }

    void showsApprovalsAndOffersARetry() {
        ActivityFixture activity;
        const Json arguments{{"path", "/srv/reports/q3.csv"}};
        const auto record = [&](const QString& tool, policy::Verdict verdict, store::Approval approval) {
            const policy::Decision decision{.verdict = verdict, .rule = "/tools/" + tool + "/ask_if/0"};
            const store::Call call{.server = "files",
                                   .grant = "Cursor",
                                   .tool = tool,
                                   .arguments = &arguments,
                                   .policyPath = "/srv/files.json"};
            return store::logCall(activity.app.database, call, decision, systemTime(), approval).value();
        };
        store::Database& database = activity.app.database;
        const qint64 written = record("write_file", policy::Verdict::Allow, store::Approval::Approved);
        VERIFY_OK(store::recordOutcomes(database, {{written, store::Outcome::Succeeded, 12ms}}));
        const qint64 expired = record("delete_file", policy::Verdict::Ask, store::Approval::Expired);
        VERIFY_OK(store::offerRetry(database, expired, "digest", systemTime()));
        record("move_file", policy::Verdict::Ask, store::Approval::Waiting);
        activity.show();
        QVERIFY(lists(activity, {"move_file", "delete_file", "write_file"}));
        QCOMPARE(activity.cell(2, CallModel::ResultColumn), "✓ Approved");
        activity.clickRow(2);
        QVERIFY(shows(activity, "You approved it."));
        screenshot(&activity.page, "activity-approved");
        activity.clickRow(1);
        QVERIFY(shows(activity, "You can still allow it."));
        screenshot(&activity.page, "activity-retry");
        click(&activity.page, "allowRetry");
        QVERIFY(shows(activity, "One retry is allowed."));
        screenshot(&activity.page, "activity-retry-allowed");
    }

    void clearingCanBeCancelled() {
        ActivityFixture activity;
        activity.seedNumbered(1, 900);
        activity.show();
        QVERIFY(shows(activity, "900 calls"));
        chooseFromMenu(&activity.page, "activityExport", "clearLog");
        // The lock holds the first deletion back until Cancel has been clicked.
        VERIFY_OK(activity.app.database.write([&]() -> Result<> {
            click(&activity.page, "confirmClear");
            click(find(&activity.page, "clearDialog"), "cancel");
            return {};
        }));
        QVERIFY(shows(activity, "400 calls"));
    }

    void longWorkShowsItsProgress() {
        QWidget window;
        showWindow(window);
        auto* sheet = new gui::LogJobSheet("Export calls", "job", "Writing calls.csv…", &window);
        sheet->open();
        const store::LogProgress progress = sheet->progress();
        QVERIFY(progress(200, 800));
        QVERIFY(eventually([&] { return shownText(sheet).contains("200 of 800 calls"); }));
        QCOMPARE(find<QProgressBar>(sheet)->value(), 25);
        screenshot(sheet, "activity-progress");
        click(sheet, "cancel");
        QVERIFY(!progress(300, 800));
    }

    void anUnreadableLogSaysWhy() {
        // The page opens the database as soon as it is made, to prune it.
        ScratchWorkspace app;
        app.scratch.write("toolsluice/store.db", QByteArray(4096, 'x'));
        gui::ActivityPage page(app.workspace);
        showWindow(page);
        QVERIFY(eventually([&] { return shownText(&page).contains("The log cannot be read"); }));
        QVERIFY(QFile::remove(app.workspace.home().databasePath()));
        click(&page, "retryLog");
        QVERIFY(eventually([&] { return shownText(&page).contains("No calls yet"); }));
    }
};

REGISTER_TEST(ActivityTest)

} // namespace toolsluice::test

#include "activity_test.moc"
