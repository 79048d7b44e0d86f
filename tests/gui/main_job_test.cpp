#include "core/json/json.h"
#include "core/mcp/upstream/command_line.h"
#include "core/policy/model/edit.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QSignalSpy>
#include <QTcpServer>

using namespace toolsluice;
using namespace toolsluice::test;

class MainJobTest : public QObject {
    Q_OBJECT

    static void clickToolState(QWidget* window, const QString& tool, policy::ToolState state) {
        auto* table = find<gui::ToolTable>(window);
        typeInto(window, "toolSearch", tool);
        QVERIFY(eventually([&] { return table->model()->rowCount() == 1; }));
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->stateRect(0, state).center());
        typeInto(window, "toolSearch", "");
    }

    static Json copiedEntry() {
        return json(QApplication::clipboard()->text().toUtf8())["mcpServers"]["demo"];
    }

    /// A 2026-07-28 call, which needs no handshake.
    static QString callOverHttp(const Json& entry, const QString& tool) {
        QNetworkRequest request(QUrl(entry["url"].get<QString>()));
        request.setRawHeader("Authorization", entry["headers"]["Authorization"].get<QString>().toUtf8());
        request.setRawHeader("Content-Type", "application/json");
        request.setRawHeader("Accept", "application/json, text/event-stream");
        request.setRawHeader("MCP-Protocol-Version", "2026-07-28");
        request.setRawHeader("Mcp-Method", "tools/call");
        request.setRawHeader("Mcp-Name", tool.toUtf8());
        const Json meta{{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                        {"io.modelcontextprotocol/clientCapabilities", Json::object()}};
        QNetworkAccessManager network;
        QNetworkReply* reply =
            network.post(request, compactJson({{"jsonrpc", "2.0"},
                                               {"id", 1},
                                               {"method", "tools/call"},
                                               {"params", {{"name", tool}, {"_meta", meta}}}}));
        return eventually([&] { return reply->isFinished(); }) ? reply->readAll() + reply->errorString()
                                                               : QString();
    }

    static bool lists(QWidget* window, int rows) {
        return eventually([&] { return find<QTableView>(window, "callList")->model()->rowCount() == rows; });
    }

private slots:
    void goesFromFirstLaunchToABlockedCall() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        QVERIFY(app.shows("Gateway running"));
        screenshot(window, "welcome");
        click(window, "welcomeDemo");
        choose(window, "tabs", "Tools");

        auto* table = find<gui::ToolTable>(window);
        QVERIFY(eventually([&] { return table->model()->rowCount() == 7; }));
        click(window, "filterExecute");
        QCOMPARE(table->model()->index(0, gui::ToolModel::RiskColumn).data().toString(), "Execute · High");
        click(window, "filterExecute");
        clickToolState(window, "exit_container", policy::ToolState::Hide);
        clickToolState(window, "export_dockerfile", policy::ToolState::Deny);
        click(window, "apply");

        click(window, "export");
        answerPathDialog(window, app.scratch.path("policy.json"));
        QVERIFY(eventually([&] { return QFile::exists(app.scratch.path("policy.json")); }));
        QCOMPARE(store::loadPolicy(app.scratch.path("policy.json"))->hide, QStringList{"exit_container"});

        click(window, "connectClient");
        typeInto(window, "clientName", "Cursor");
        choose(window, "transport", "URL and token");
        click(window, "copyConfig");
        app.finishEdits();
        screenshot(find(window, "connectDialog"), "connect");
        click(window, "cancel");
        const Json httpEntry = copiedEntry();
        QSignalSpy notices(&app.desktop->tray(), &gui::Tray::noticeShown);
        VERIFY_CONTAINS(callOverHttp(httpEntry, "list_containers"), "dev-1");
        VERIFY_CONTAINS(callOverHttp(httpEntry, "export_dockerfile"), "Blocked by policy");
        QVERIFY(eventually([&] { return !notices.isEmpty(); }));

        emit app.desktop->tray().clientConfigRequested("demo", gui::Tray::Transport::Stdio);
        app.finishEdits();
        const QByteArray call = compactJson({{"jsonrpc", "2.0"},
                                             {"id", 1},
                                             {"method", "tools/call"},
                                             {"params", {{"name", "exit_container"}}}});
        VERIFY_CONTAINS(app.scratch.run(copiedEntry()["args"].get<QStringList>(), call + '\n').out,
                        "Blocked");

        click(window, "navActivity");
        QVERIFY(lists(window, 3));
        click(window, "activityTestCall");
        choose(window, "testCallTool", "export_dockerfile");
        click(find<QDialog>(window), "sendTestCall");
        click(window, "showTestCallRow");
        QVERIFY(lists(window, 4));
        choose(window, "resultFilter", "Blocked");
        QVERIFY(lists(window, 3));

        click(window, "toggleGateway");
        app.finishEdits();
        QVERIFY(eventually([&] { return callOverHttp(httpEntry, "list_containers").contains("refused"); }));

        window = app.launch();
        QVERIFY(app.shows("Gateway stopped"));
        click(window, "navActivity");
        choose(window, "resultFilter", "Blocked");
        auto* calls = find<QTableView>(window, "callList");
        QVERIFY(eventually([&] { return calls->model()->index(0, 0).isValid(); }));
        QTest::mouseClick(calls->viewport(), Qt::LeftButton, {},
                          calls->visualRect(calls->model()->index(0, 0)).center());
        QCOMPARE(find(window, "detailTool")->property("text").toString(), "export_dockerfile");
        click(window, "openRule");
        QCOMPARE(find<gui::ToolTable>(window)->selectedTools(), QStringList{"export_dockerfile"});
    }

    void addsACommandWithItsEnvironmentAndFolder() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        app.scratch.write("my folder/start.sh",
                          "[ \"$KEY\" = 'a b' ] || { echo '<b>KEY is wrong' >&2; exit 3; }\n"
                          "exec \"$1\" demo-server\n");
        click(window, "addServer");
        typeInto(window, "command",
                 "$ sh start.sh \\\n  " + mcp::joinCommandLine(QStringList{toolsluicePath()}));
        typeInto(window, "folder", app.scratch.path("no such folder"));
        click(window, "saveServer");
        QVERIFY(app.shows("There is no folder"));

        typeInto(window, "folder", app.scratch.path("my folder"));
        typeInto(window, "name", "boxes");
        click(window, "saveServer");
        QVERIFY(app.shows("<b>KEY is wrong"));
        QVERIFY(app.workspace.config().servers.empty());
        screenshot(find(window, "serverDialog"), "add-server");

        typeInto(window, "environment", "export KEY=\"a b\"");
        click(window, "saveServer");
        QVERIFY(eventually([&] { return isShown(window, "navServer:boxes"); }));
        VERIFY_CONTAINS(app.call("boxes", "list_containers"), "dev-1");
    }

    void stopsADiscoveryThatHangs() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        click(window, "welcomeAdd");
        typeInto(window, "command", "sh -c 'while read -r line; do :; done'");
        click(window, "saveServer");
        click(window, "stopDiscovery");
        QVERIFY(find(window, "saveServer")->isEnabled());
        QVERIFY(app.workspace.config().servers.empty());
    }

    void explainsABusyPortAndMovesToAnother() {
        QTcpServer occupant;
        QTcpServer spare;
        QVERIFY(occupant.listen(QHostAddress::LocalHost) && spare.listen(QHostAddress::LocalHost));
        const quint16 freePort = spare.serverPort();
        spare.close();
        RunningApp app(occupant.serverPort());
        gui::MainWindow* window = app.launch();
        QVERIFY(app.shows("in use"));
        click(window, "changePort");
        screenshot(window, "busy-port");
        typeInto(window, "port", QString::number(freePort));
        click(window, "usePort");
        app.finishEdits();
        QVERIFY(app.shows("Gateway running"));
        QCOMPARE(app.workspace.config().settings.port, freePort);
    }

    void asksAboutADraftAndStaysReachableWithoutATray() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        QSignalSpy finished(app.desktop.get(), &gui::Desktop::finished);
        click(window, "navServer:demo");
        choose(window, "tabs", "Tools");
        clickToolState(window, "list_containers", policy::ToolState::Deny);
        window->close();
        click(window, "applyDraft");
        click(window, "minimise");
        QVERIFY(window->isVisible() && finished.isEmpty());
        VERIFY_CONTAINS(app.call("demo", "list_containers"), "Blocked");

        link::AppListener second(app.workspace.home());
        QVERIFY(second.listen() == link::AppListener::Launch::Second);
        QVERIFY(eventually([&] { return !window->isMinimized(); }));
        window->close();
        click(window, "quit");
        QCOMPARE(finished.size(), 1);
    }

    void asksBeforeQuittingOnAClientThatConnectsByUrl() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        QVERIFY(app.shows("Gateway running"));
        const QSignalSpy finished(app.desktop.get(), &gui::Desktop::finished);
        emit app.desktop->tray().quitRequested();
        QCOMPARE(finished.size(), 1);

        emit app.desktop->tray().clientConfigRequested("demo", gui::Tray::Transport::Http);
        app.finishEdits();
        VERIFY_CONTAINS(callOverHttp(copiedEntry(), "list_containers"), "dev-1");
        QVERIFY(eventually([&] { return !app.workspace.link().liveSessions().empty(); }));
        emit app.desktop->tray().quitRequested();
        QCOMPARE(finished.size(), 1);
        VERIFY_CONTAINS(shownText(find<QDialog>(window)), "“HTTP client” is using demo");
        screenshot(find<QDialog>(window), "quit");
        click(window, "quit");
        QCOMPARE(finished.size(), 2);
    }
};

REGISTER_TEST(MainJobTest)
#include "main_job_test.moc"
