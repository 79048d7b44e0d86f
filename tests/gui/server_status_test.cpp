#include "core/store/config/servers.h"
#include "gui/shell/main_window.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QPlainTextEdit>
#include <QProcess>
#include <QTcpServer>
#include <QTcpSocket>

namespace toolsluice::test {

class ServerStatusTest : public QObject {
    Q_OBJECT

    /// The demo, which a file named `broken` keeps from starting, and which notes its id in `id`.
    static void addFragileServer(RunningApp& app) {
        const QString script = app.scratch.write(
            "server.sh",
            "cd \"$(dirname \"$0\")\"; echo $$ >id; echo 'Sandbox 1.4.2 is <b>starting</b>' >&2\n"
            "[ -e broken ] && echo 'Error: API_KEY is not set' >&2 && exit 1\n"
            "exec \"$1\" demo-server\n");
        app.addServer("sandbox", {"sh", script, toolsluicePath()});
    }

private slots:
    void followsAServerBehindRun() {
        RunningApp app;
        addFragileServer(app);
        gui::MainWindow* window = app.launch();
        QVERIFY(app.shows("Server idle"));

        QProcess gateway;
        gateway.setProcessEnvironment(app.scratch.environment());
        gateway.start(toolsluicePath(), {"run", "--server", "sandbox", "--grant", "editor"});
        const QByteArray ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";
        gateway.write(ping);
        QVERIFY(eventually([&] { return gateway.canReadLine(); }));
        QVERIFY(app.shows("Server running"));
        click(window, "serverStatus");
        const auto* output = find<QPlainTextEdit>(window, "serverStderr");
        QVERIFY(eventually([&] { return output->toPlainText() == "Sandbox 1.4.2 is <b>starting</b>"; }));

        QCOMPARE(QProcess::execute("sh", {"-c", "kill -9 $(cat \"$0\")", app.scratch.path("id")}), 0);
        QVERIFY(app.shows("Server restarting. The server was ended by signal 9"));
        gateway.write(ping);
        QVERIFY(app.shows("1 session uses it. Earlier: The server was ended by signal 9"));
        QVERIFY(eventually([&] { return output->toPlainText().count("starting") == 2; }));

        gateway.kill();
        QVERIFY(gateway.waitForFinished(timeoutMs));
        QVERIFY(app.shows("Server idle"));
    }

    void followsARemoteServerThatGoesAndComesBack() {
        QTcpServer remote;
        QVERIFY(remote.listen(QHostAddress::LocalHost));
        QByteArray status = "503 Service Unavailable";
        QByteArray body;
        connect(&remote, &QTcpServer::newConnection, [&] {
            QTcpSocket* socket = remote.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, [&, socket] {
                if (socket->peek(socket->bytesAvailable()).contains("jsonrpc")) {
                    socket->write("HTTP/1.1 " + status +
                                  "\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n" + body);
                    socket->disconnectFromHost();
                }
            });
        });
        RunningApp app;
        const QUrl url(QString("http://127.0.0.1:%1/mcp").arg(remote.serverPort()));
        VERIFY_OK(store::addServer(
            app.workspace.home(),
            {.name = "far",
             .source = mcp::UrlSource{.url = url},
             .policyPath = app.scratch.write("policy.json", "{\"version\":1,\"default\":\"allow\"}")}));
        app.workspace.reloadConfig();
        gui::MainWindow* window = app.launch();

        QProcess gateway;
        gateway.setProcessEnvironment(app.scratch.environment());
        gateway.start(toolsluicePath(), {"run", "--server", "far"});
        gateway.write("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n");
        QVERIFY(app.shows("Server unreachable"));
        click(window, "serverStatus");
        QVERIFY(app.shows("503"));
        QVERIFY(!shownText(window).contains("Recent warnings"));
        screenshot(find(window, "serverStatusDialog"), "server-status-unreachable");

        gateway.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/roots/list_changed\"}\n");
        QVERIFY(app.shows("Recent warnings"));
        VERIFY_CONTAINS(find<QPlainTextEdit>(window, "serverStderr")->toPlainText(),
                        "A message was not delivered.");
        screenshot(find(window, "serverStatusDialog"), "server-status-warnings");

        status = "200 OK";
        body = "{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{}}";
        gateway.write("{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"ping\"}\n");
        QVERIFY(app.shows("Server running"));
        gateway.closeWriteChannel();
        QVERIFY(app.shows("Server idle"));
        QVERIFY(eventually([&] { return gateway.state() == QProcess::NotRunning; }));
    }

    void showsWhyAServerDidNotStart() {
        RunningApp app;
        addFragileServer(app);
        gui::MainWindow* window = app.launch();
        app.scratch.write("broken", "");
        app.call("sandbox", "list_containers", "{}", "editor");
        QVERIFY(app.shows("Server failed"));
        screenshot(window, "server-status-page");
        click(window, "serverStatus");
        QVERIFY(app.shows("The server exited with status 1."));
        VERIFY_CONTAINS(find<QPlainTextEdit>(window, "serverStderr")->toPlainText(), "API_KEY is not set");
        screenshot(find(window, "serverStatusDialog"), "server-status-dialog");
    }
};

REGISTER_TEST(ServerStatusTest)

} // namespace toolsluice::test

#include "server_status_test.moc"
