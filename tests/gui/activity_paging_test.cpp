#include "gui/pages/activity/log_feed.h"
#include "tests/gui/support/activity_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/support/registry.h"

#include <QAbstractItemModelTester>
#include <QScrollBar>

namespace toolsluice::test {

using gui::CallModel;
using gui::LogFeed;

class ActivityPagingTest : public QObject {
    Q_OBJECT

    static QString numbered(int number) { return QString("tool-%1").arg(number); }

    static bool startsWith(const ActivityFixture& activity, int number) {
        return eventually([&] { return activity.cell(0, CallModel::CallColumn) == numbered(number); });
    }

    static bool isUnbrokenAndBounded(const ActivityFixture& activity) {
        const QStringList tools = activity.tools();
        int expected = tools.value(0).mid(5).toInt();
        return tools.size() <= LogFeed::maxRows &&
               std::ranges::all_of(tools, [&](const QString& tool) { return tool == numbered(expected--); });
    }

    static QString selectedTool(const ActivityFixture& activity) {
        return activity.list()
            ->selectionModel()
            ->selectedRows(CallModel::CallColumn)
            .value(0)
            .data()
            .toString();
    }

private slots:
    void scrollsThroughALongLogAndBackInBoundedMemory() {
        ActivityFixture activity;
        const int total = 2 * LogFeed::maxRows + 17;
        activity.seedNumbered(1, total);
        activity.show();
        QVERIFY(startsWith(activity, total));
        QCOMPARE(activity.rowCount(), gui::LogCommands::pageRows);
        activity.clickRow(1);

        bool wasAlwaysWhole = true;
        const auto scrollUntil = [&](Qt::Edge edge, int number) {
            return eventually([&] {
                wasAlwaysWhole = wasAlwaysWhole && isUnbrokenAndBounded(activity);
                QScrollBar* bar = activity.list()->verticalScrollBar();
                bar->setValue(edge == Qt::TopEdge ? 1 : bar->maximum());
                return activity.tools().contains(numbered(number));
            });
        };
        QVERIFY(scrollUntil(Qt::BottomEdge, 1));
        QCOMPARE(selectedTool(activity), QString());
        QVERIFY(scrollUntil(Qt::TopEdge, total));
        QVERIFY(wasAlwaysWhole);
        QCOMPARE(selectedTool(activity), numbered(total - 1));
    }

    void draggingToTheTopOfAPageSkipsNothing() {
        ActivityFixture activity;
        activity.seedNumbered(1, 2 * LogFeed::maxRows);
        activity.show();
        QVERIFY(startsWith(activity, 2 * LogFeed::maxRows));
        QScrollBar* bar = activity.list()->verticalScrollBar();
        QVERIFY(eventually([&] {
            bar->setValue(bar->maximum());
            return activity.tools().contains(numbered(1));
        }));
        const QString top = activity.tools().first();
        bar->setValue(0);
        QVERIFY(eventually([&] { return activity.tools().first() != top; }));
        QCOMPARE(activity.topVisibleTool(), top);
    }

    void holdsItsPlaceWhileCallsArrive() {
        ActivityFixture activity;
        const QAbstractItemModelTester tester(activity.list()->model());
        activity.seedNumbered(1, 60);
        activity.show();
        QVERIFY(startsWith(activity, 60));
        activity.clickRow(1);

        activity.seedNumbered(61, 62);
        activity.announce();
        QVERIFY(startsWith(activity, 62));
        QCOMPARE(activity.topVisibleTool(), numbered(62));

        for (const int last : {92, 122}) {
            activity.seedNumbered(last - 29, last);
            activity.announce();
            QVERIFY(startsWith(activity, last));
            QCOMPARE(activity.topVisibleTool(), numbered(62));
            QCOMPARE(selectedTool(activity), numbered(59));
        }
        click(&activity.page, "showNewest");
        QVERIFY(eventually([&] { return activity.topVisibleTool() == numbered(122); }));
    }

    void followsAFlood() {
        ActivityFixture activity;
        activity.show();
        int last = 0;
        for (const int burst : {1, 900, 900, 900, LogFeed::maxRows + 1}) {
            activity.seedNumbered(last + 1, last + burst);
            last += burst;
            activity.announce();
            QVERIFY(startsWith(activity, last));
            QVERIFY(isUnbrokenAndBounded(activity));
            QCOMPARE(activity.topVisibleTool(), numbered(last));
        }
    }

    void foldsRepeatsAcrossPagesAndArrivals() {
        ActivityFixture activity;
        activity.seed({.tool = "loop", .arguments = "{\"n\":1}", .isBlocked = true});
        for (int call = 0; call < gui::LogCommands::pageRows + 5; ++call) {
            activity.seed({.tool = "loop", .isBlocked = true});
        }
        activity.show();
        QVERIFY(eventually([&] { return activity.rowCount() == 2; }));
        activity.clickRow(0);
        activity.seed({.tool = "loop", .isBlocked = true});
        activity.announce();
        QVERIFY(eventually([&] { return shownText(&activity.page).contains("Made 406 times"); }));
        QCOMPARE(activity.cell(0, CallModel::ResultColumn), "✕ Blocked ×406");
        QCOMPARE(activity.rowCount(), 2);
    }

    void opensARowDeepInTheLog() {
        ActivityFixture activity;
        activity.seedNumbered(1, 499);
        const qint64 id = activity.seed({.tool = numbered(500)});
        activity.seedNumbered(501, 3000);
        activity.show();
        choose(&activity.page, "resultFilter", "Blocked");
        QVERIFY(startsWith(activity, 3000));
        activity.page.showRow(id);
        QVERIFY(startsWith(activity, 500 + gui::LogCommands::pageRows));
        QCOMPARE(activity.topVisibleTool(), numbered(500));
        QCOMPARE(selectedTool(activity), numbered(500));
    }
};

REGISTER_TEST(ActivityPagingTest)

} // namespace toolsluice::test

#include "activity_paging_test.moc"
