#include "gui/shell/layout_keeper.h"
#include "tests/core/risk/sample_tools.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QAction>
#include <QScreen>
#include <QSplitter>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

using namespace toolsluice;
using namespace toolsluice::test;

class WindowLayoutTest : public QObject {
    Q_OBJECT

    /// Unlike launch(), leaves the size to the app.
    static gui::MainWindow* restart(RunningApp& app) {
        app.desktop.reset();
        app.desktop = std::make_unique<gui::Desktop>(app.workspace);
        app.desktop->window().show();
        return &app.desktop->window();
    }

    static void dragHandle(QSplitter* splitter, int distance) {
        QWidget* handle = splitter->handle(1);
        const QPoint grip = handle->rect().center();
        QTest::mousePress(handle, Qt::LeftButton, {}, grip);
        QTest::mouseMove(handle, grip + QPoint(distance, 0));
        QTest::mouseRelease(handle, Qt::LeftButton, {}, grip);
    }

    static bool hasFirstPane(QWidget* window, int width) {
        return eventually([&] { return qAbs(find<QSplitter>(window)->sizes().first() - width) <= 2; });
    }

private slots:
    void remembersGeometryWithoutTouchingTheConfigAndOpensOnTheOverview() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.start();
        const QByteArray config = contentOf(app.workspace.home().configPath());
        click(window, "navActivity");
        const QRect place(20, 60, window->minimumSizeHint().width() + 5, 510);
        window->setGeometry(place);
        QVERIFY(eventually(
            [&] { return gui::readLayout(app.workspace.home()).geometry == window->saveGeometry(); }));

        window = restart(app);
        QVERIFY(isShown(window, "overviewPage"));
        QCOMPARE(window->size(), place.size());
        QCOMPARE(window->geometry().top(), place.top());
        QCOMPARE(contentOf(app.workspace.home().configPath()), config);
    }

    void remembersSplitters() {
        RunningApp app;
        app.addDemo("one");
        app.addDemo("two");
        app.call("one", "list_containers");
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        find(window, "toolTable");
        const int first = find<QSplitter>(window)->sizes().first();
        dragHandle(find<QSplitter>(window), -150);
        QVERIFY(hasFirstPane(window, first - 150));
        click(window, "navServer:two");
        choose(window, "tabs", "Tools");
        QVERIFY(hasFirstPane(window, first - 150));

        window = app.launch();
        choose(window, "tabs", "Tools");
        QVERIFY(hasFirstPane(window, first - 150));
    }

    void bringsBackAWindowThatWasLeftOnAnotherScreen() {
        RunningApp app;
        app.launch()->move(9000, -7000);
        const gui::MainWindow* window = restart(app);
        QVERIFY(
            window->screen()->availableGeometry().contains(window->geometry().topLeft() + QPoint(50, 10)));
    }

    void keepsTheLayoutThroughARunInTheTray() {
        RunningApp app;
        click(app.launch(), "navClients");
        app.desktop.reset();
        const gui::SavedLayout left = gui::readLayout(app.workspace.home());
        QVERIFY(!left.geometry.isEmpty());
        { const gui::Desktop neverShown(app.workspace); }
        QVERIFY(gui::readLayout(app.workspace.home()) == left);
    }

    void startsAfreshFromABadFile_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("no JSON") << QByteArray("{'page");
        QTest::newRow("wrong types") << QByteArray("{'geometry':7,'page':[],'widths':[1]}");
        QTest::newRow("wrong values") << QByteArray(
            "{'geometry':'AAAA','page':'navServer:gone','widths':{'policyPage':[-4,1e99],'a':'b'}}");
    }

    void startsAfreshFromABadFile() {
        QFETCH(QByteArray, content);
        RunningApp app;
        app.addDemo();
        app.scratch.write(gui::layoutPath(app.workspace.home()), content.replace('\'', '"'));
        gui::MainWindow* window = restart(app);
        click(window, "navServer:demo");
        choose(window, "tabs", "Tools");
        find(window, "toolTable");
        QVERIFY(isShown(window, "detailPanel"));
    }

    void showsEightToolsInASmallWindowAndKeepsItsButtonsStill() {
        RunningApp app;
        app.addListing("github", "github");
        app.scratch.write(*app.workspace.config().findServer("github")->policyPath,
                          R"({"version": "1", "default": "allow", "tools": {"gone": {}}})");
        app.call("github", "get_me");
        gui::MainWindow* window = app.launch();
        std::vector<Tool> tools;
        for (const QString verb : {"get", "update", "delete", "run", "refund"}) {
            for (const QString noun : {"a", "b", "c", "d", "e"}) {
                tools.push_back(sampleTool(verb + '_' + noun, "", "command"));
            }
        }
        app.workspace.catalog("github").adopt(tools);
        choose(window, "tabs", "Tools");
        window->resize(1000, 640);
        auto* table = find<QTableView>(window, "toolTable");
        const auto places = [&] {
            QList<QRect> all;
            for (const char* name : {"more", "apply", "toolSearch"}) {
                const QWidget* widget = find(window, name);
                all << QRect(widget->mapTo(window, QPoint()), widget->size());
            }
            return all;
        };
        QVERIFY(eventually([&] { return table->model()->rowCount() > 25; }));
        find(window, "notices");
        QVERIFY(eventually([&] { return window->size() == QSize(1000, 640); }));
        const QList<QRect> before = places();
        table->selectRow(0);
        choose(window, "toolState", "Deny");
        QVERIFY(eventually([&] { return !window->findChild<QWidget*>("replayNotice")->isHidden(); }));
        QCoreApplication::sendPostedEvents();
        QCOMPARE(places(), before);
        screenshot(window, "small-tools");
        QVERIFY(table->viewport()->height() >= 8 * table->rowHeight(0));
        for (const char* page : {"navOverview", "navActivity", "navClients", "navEveryServer"}) {
            click(window, page);
            QVERIFY2(window->minimumSizeHint().width() <= 960, page);
        }
    }

    void helpOpensTheManual() {
        RunningApp app;
        gui::MainWindow* window = app.start();
        window->findChild<QAction*>("openManual")->trigger();
        auto* page = find<QTextBrowser>(window, "manualPage");
        QCOMPARE(page->source().fileName(), "app.md");
        screenshot(find(window, "manual"), "manual");
        emit page->anchorClicked(QUrl("approvals.md"));
        VERIFY_CONTAINS(page->toPlainText(), "Allow once");
    }
};

REGISTER_TEST(WindowLayoutTest)
#include "window_layout_test.moc"
