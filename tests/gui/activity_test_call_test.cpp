#include "core/store/log/log_query.h"
#include "gui/pages/activity/test_call_dialog.h"
#include "tests/gui/support/activity_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

namespace toolsluice::test {

class TestCallDialogTest : public QObject {
    Q_OBJECT

    static gui::TestCallDialog* openDialog(ScratchWorkspace& app, QWidget& window, const QString& tool = {}) {
        showWindow(window);
        auto* dialog = new gui::TestCallDialog(app.workspace, {}, tool, &window);
        dialog->open();
        return dialog;
    }

    static bool shows(QWidget* dialog, const QString& text) {
        return eventually([&] { return shownText(dialog).contains(text); });
    }

private slots:
    void sendsThroughTheGatewayAsTheChosenClient() {
        ScratchWorkspace app;
        restrictDemo(app);
        app.call("demo", "list_containers", "{}", "Cursor");
        app.workspace.reloadConfig();
        QWidget window;
        gui::TestCallDialog* dialog = openDialog(app, window, "list_containers");
        QVERIFY(shows(dialog, "This is a real call"));
        click(dialog, "sendTestCall");
        QVERIFY(shows(dialog, "✓ Allowed. The tool ran.") && shows(dialog, "[demo]"));

        choose(dialog, "testCallTool", "execute_command_in_container");
        choose(dialog, "testCallClient", "Cursor");
        QVERIFY(shows(dialog, "Not filled in: command"));
        screenshot(dialog, "test-call");
        typeInto(dialog, "argument:command", "rm -r build");
        click(dialog, "sendTestCall");
        QVERIFY(shows(dialog, "✕ Blocked"));
        screenshot(dialog, "test-call-blocked");

        const QSignalSpy requests(dialog, &gui::TestCallDialog::rowRequested);
        click(dialog, "showTestCallRow");
        const auto row = store::readLogRow(app.database, requests.at(0).at(0).toLongLong());
        QVERIFY(row && *row && (*row)->isBlocked());
        QCOMPARE((*row)->grant, "Cursor");
        QCOMPARE((*row)->arguments, "{\"command\":\"rm -r build\"}");
    }

    void reportsAServerThatFailsAndStopsForOneThatHangs() {
        ScratchWorkspace app;
        const QString script = app.scratch.write("server.sh", "exec \"$1\" demo-server\n");
        app.addServer("demo", {"/bin/sh", script, toolsluicePath()});
        QWidget window;
        gui::TestCallDialog* dialog = openDialog(app, window, "list_containers");

        app.scratch.write("server.sh", "echo out of order >&2; exit 3\n");
        click(dialog, "sendTestCall");
        QVERIFY(shows(dialog, "out of order"));

        app.scratch.write("server.sh", "while read -r line; do :; done\n");
        click(dialog, "sendTestCall");
        click(dialog, "stopTestCall");
        QVERIFY(shows(dialog, "Stopped."));
        QVERIFY(find(dialog, "sendTestCall")->isEnabled());
    }

    void withNoServerSaysToAddOne() {
        ScratchWorkspace app;
        QWidget window;
        gui::TestCallDialog* dialog = openDialog(app, window);
        QVERIFY(shows(dialog, "Add a server first"));
        QVERIFY(!find(dialog, "sendTestCall")->isEnabled());
    }
};

REGISTER_TEST(TestCallDialogTest)

} // namespace toolsluice::test

#include "activity_test_call_test.moc"
