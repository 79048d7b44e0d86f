#include "core/store/config/servers.h"
#include "gui/state/gateway_controller.h"
#include "tests/gui/support/scratch_workspace.h"
#include "tests/support/registry.h"

#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTcpServer>

namespace toolsluice::test {

class GatewayControllerTest : public QObject {
    Q_OBJECT

    static quint16 freePort() {
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        return probe.serverPort();
    }

private slots:
    void letsServersEndByThemselves_data() {
        QTest::addColumn<QString>("action");
        for (const char* action : {"stop", "move", "quit"}) {
            QTest::newRow(action) << action;
        }
    }

    void letsServersEndByThemselves() {
        QFETCH(QString, action);
        ScratchWorkspace app;
        const QString farewell = app.scratch.path("farewell");
        const mcp::CommandSource source{
            .program = "sh",
            .arguments = {"-c", R"("$0" demo-server; echo saved >"$1")", toolsluicePath(), farewell}};
        VERIFY_OK(store::addServer(app.workspace.home(), {.name = "tidy", .source = source}));
        const QString token = app.scratch.run({"grant", "add", "tidy", "client"}).out.trimmed();
        auto gateway = std::make_unique<gui::GatewayController>(app.workspace);
        gateway->startOn(freePort());
        QVERIFY(eventually([&] { return gateway->state() == gui::GatewayController::State::Running; }));

        QNetworkAccessManager network;
        network.setProxy(QNetworkProxy::NoProxy);
        QNetworkRequest request(gateway::endpointUrl(gateway->port(), "tidy"));
        request.setRawHeader("Authorization", "Bearer " + token.toUtf8());
        request.setRawHeader("Content-Type", "application/json");
        request.setRawHeader("Accept", "application/json, text/event-stream");
        QNetworkReply* reply = network.post(
            request,
            QByteArray(
                "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}")
                .replace('\'', '"'));
        QVERIFY(eventually([&] { return reply->isFinished(); }));
        VERIFY_CONTAINS(reply->readAll(), "serverInfo");

        if (action == "stop") {
            gateway->stop();
        } else if (action == "move") {
            gateway->startOn(freePort());
        } else {
            gateway.reset();
        }
        QVERIFY(eventually([&] { return QFile::exists(farewell); }));
    }
};

REGISTER_TEST(GatewayControllerTest)

} // namespace toolsluice::test

#include "gateway_controller_test.moc"
