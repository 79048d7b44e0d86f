#include "gui/shell/settings_dialog.h"
#include "tests/gui/support/activity_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QAction>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

using namespace toolsluice;
using namespace toolsluice::test;

class SettingsTest : public QObject {
    Q_OBJECT

private slots:
    void movesTheEndpointAndStaysOpenWhileThePortIsTaken() {
        QTcpServer occupant;
        QVERIFY(occupant.listen(QHostAddress::LocalHost));
        const quint16 port = occupant.serverPort();
        RunningApp app;
        gui::MainWindow* window = app.launch();
        QVERIFY(app.shows("Gateway running"));
        window->findChild<QAction*>("openSettings")->trigger();
        typeInto(window, "port", QString::number(port));
        click(window, "saveSettings");
        VERIFY_CONTAINS(shownText(find(find(window, "settingsDialog"), "problem")), "in use");

        occupant.close();
        click(window, "saveSettings");
        QVERIFY(eventually([&] { return !isShown(window, "settingsDialog"); }));
        QTcpSocket client;
        client.connectToHost(QHostAddress::LocalHost, port);
        QVERIFY(client.waitForConnected(timeoutMs));
    }

    void asksBeforeAShorterRetentionDeletesCalls() {
        ActivityFixture log;
        log.seed({.tool = "old", .age = std::chrono::days(10)});
        log.show();
        gui::GatewayController gateway(log.app.workspace);
        (new gui::SettingsDialog(log.app.workspace, gateway, &log.page))->open();
        typeInto(&log.page, "retentionDays", "7");
        click(&log.page, "saveSettings");
        click(find(&log.page, "question"), "cancel");
        log.app.finishEdits();
        QCOMPARE(log.app.workspace.config().settings.retentionDays, 30);
        click(&log.page, "saveSettings");
        click(&log.page, "confirmRetention");
        log.app.finishEdits();
        QCOMPARE(log.app.workspace.config().settings.retentionDays, 7);
    }
};

REGISTER_TEST(SettingsTest)
#include "settings_test.moc"
