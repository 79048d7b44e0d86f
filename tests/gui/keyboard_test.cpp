#include "core/store/policies/policy_files.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QTest>

using namespace toolsluice;
using namespace toolsluice::test;

class KeyboardTest : public QObject {
    Q_OBJECT

    static void press(QWidget* window, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(window->focusWidget(), key, modifiers);
    }

    static QStringList nextStops(QWidget* window, int count, Qt::Key key = Qt::Key_Tab) {
        QStringList names;
        while (names.size() < count) {
            press(window, key);
            names << window->focusWidget()->objectName();
        }
        return names;
    }

    static QAction* editCommand(gui::MainWindow* window, const QString& text) {
        return findAction(window->menuBar()->actions().at(1)->menu(), text);
    }

private slots:
    void tabsInReadingOrderAlsoThroughWhatWasAddedLater() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        app.addDemo();
        click(window, "navServer:demo");
        choose(window, "tabs", "Tools");
        find(window, "toolTable");
        find(window, "navClients")->setFocus();
        QCOMPARE(nextStops(window, 9).join(' '), "navEveryServer navServer:demo addServer toggleGateway "
                                                 "changePort blockAll policyPicker tabs useRecommended");
        QCOMPARE(nextStops(window, 3, Qt::Key_Backtab).join(' '), "tabs policyPicker blockAll");
    }

    void changesAndAppliesAPolicyByKeysAlone() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        auto* table = find<gui::ToolTable>(window);
        press(window, Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(window->focusWidget(), "list_containers");
        for (int presses = 0; presses < 10 && !table->hasFocus(); ++presses) {
            press(window, Qt::Key_Tab);
        }
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right}) {
            press(window, key);
        }
        press(window, Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(app.call("demo", "list_containers"), "Blocked");
        press(window, Qt::Key_Z, Qt::ControlModifier);
        findAction(window->menuBar()->actions().at(0)->menu(), "Appl&y policy\tCtrl+S")->trigger();
        QTest::keyClick(find(window, "confirmChanges"), Qt::Key_Space);
        app.finishEdits();
        const policy::Policy applied =
            store::loadPolicy(*app.workspace.config().findServer("demo")->policyPath).value();
        QCOMPARE(policy::settingOf(applied, "list_containers").state, policy::ToolState::Ask);
    }

    void goesFromASearchToATestCallOfTheToolFound() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        auto* table = find<gui::ToolTable>(window);
        press(window, Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(window->focusWidget(), "export_dockerfile");
        press(window, Qt::Key_Down);
        QVERIFY(table->hasFocus());
        press(window, Qt::Key_T, Qt::ControlModifier);
        VERIFY_CONTAINS(find<QComboBox>(window, "testCallTool")->currentText(), "export_dockerfile");
    }

    void turnsPagesAndBlocksAllCalls() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        find(window, "toolSearch")->setFocus();
        for (const char* page : {"overviewPage", "activityPage", "clientsPage", "guardrails", "toolTable"}) {
            QTest::keyClick(window, Qt::Key_PageDown, Qt::ControlModifier);
            QVERIFY2(isShown(window, page), page);
        }
        QTest::keyClick(window, Qt::Key_PageUp, Qt::ControlModifier);
        QTest::keyClick(window, Qt::Key_PageUp, Qt::ControlModifier);
        QVERIFY(isShown(window, "clientsPage"));
        QCOMPARE(nextStops(window, 1), QStringList{"addPlace"});
        QTest::keyClick(window, Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(isShown(window, "overviewPage"));
        QTest::keyClick(window, Qt::Key_B, Qt::ControlModifier | Qt::ShiftModifier);
        app.finishEdits();
        QVERIFY(app.workspace.config().settings.blocksAll);
    }

    void survivesPastingAnEmptyClipboard() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        click(window, "addServer");
        typeInto(window, "command", "npx");
        QApplication::clipboard()->setMimeData(new QMimeData);
        QTest::keyClick(find(window, "command"), Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(find(window, "command")->property("plainText").toString(), "npx");
    }

    void editsTheFocusedFieldFromTheMenu() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        auto* search = find<QLineEdit>(window, "toolSearch");
        editCommand(window, "&Find\tCtrl+F")->trigger();
        QApplication::clipboard()->setText("exit");
        editCommand(window, "&Paste\tCtrl+V")->trigger();
        QCOMPARE(search->text(), "exit");
        find(window, "navClients")->setFocus();
        QVERIFY(!editCommand(window, "&Paste\tCtrl+V")->isEnabled());
        window->showClients();
        QVERIFY(!editCommand(window, "&Find\tCtrl+F")->isEnabled());
    }
};

REGISTER_TEST(KeyboardTest)

#include "keyboard_test.moc"
