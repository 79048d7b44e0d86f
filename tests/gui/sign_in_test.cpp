#include "gui/shell/sidebar.h"
#include "gui/state/client_survey.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/keyboard_audit.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QClipboard>
#include <QTcpServer>
#include <QUrlQuery>

namespace toolsluice::test {

namespace {

/// A server behind a real authorization server, on loopback.
class ProtectedServer {
public:
    explicit ProtectedServer(const QString& options = "{}") {
        m_process.start("node", {sourcePath("tests/interop/support/protected_server.js"), options});
        if (!eventually([&] { return m_process.canReadLine(); })) {
            qFatal("The protected server did not start. %s", m_process.readAllStandardError().constData());
        }
        url = QString::fromUtf8(m_process.readLine().trimmed());
    }

    ~ProtectedServer() {
        m_process.kill();
        m_process.waitForFinished();
    }

    QString url;

private:
    QProcess m_process;
};

} // namespace

class SignInTest : public QObject {
    Q_OBJECT

    static void useScriptedBrowser() {
        qputenv("BROWSER", "node \"" + sourcePath("tests/interop/support/browser.js").toUtf8() + '"');
    }

    static void addByUrl(QWidget* window, const QString& url) {
        click(window, "welcomeAdd");
        choose(window, "sourceKind", "URL");
        typeInto(window, "url", url);
        typeInto(window, "name", "notes");
        click(window, "saveServer");
    }

    static bool sidebarSays(QWidget* window, const QString& status) {
        return eventually(
            [&] { return find<gui::NavButton>(window, "navServer:notes")->status() == status; });
    }

private slots:
    void cleanup() { qunsetenv("BROWSER"); }

    void signsInWhileProtectingAClientsEntry() {
        const ProtectedServer server;
        RunningApp app;
        const QByteArray original = prettyJson({{"mcpServers", {{"notes", {{"url", server.url}}}}}});
        const QString file = app.scratch.write("shop/.cursor/mcp.json", original);
        gui::MainWindow* window = app.launch();
        VERIFY_OK(app.addClientPlace(app.scratch.path("shop")));
        click(window, "navClients");
        click(window, "protect:notes");
        click(window, "confirmChange");
        QVERIFY(app.shows("Nothing was changed. Sign in to notes first"));
        QCOMPARE(contentOf(file), original);
        screenshot(find(window, "changeDialog"), "sign-in-protect");
        QCOMPARE(keyboardFaultsOf(find(window, "changeDialog")).join('\n'), QString());

        useScriptedBrowser();
        click(window, "signIn");
        QVERIFY(app.shows("Keep working"));
        QVERIFY(!shownText(window).contains("Sign in to notes first"));
        click(window, "confirmChange");
        QVERIFY(app.shows("✓ Cursor: protected notes."));
        QCOMPARE(app.scratch.run({"scan", "--server", "notes"}).exitCode, 0);
    }

    void signsInWhileAddingAServer() {
        const ProtectedServer server;
        RunningApp app;
        QWidget* window = app.launch();
        addByUrl(window, server.url);
        QVERIFY(app.shows("needs you to sign in"));
        screenshot(find(window, "serverDialog"), "sign-in-offered");

        qputenv("BROWSER", "true");
        click(window, "signIn");
        click(window, "copySignInLink");
        screenshot(find(window, "serverDialog"), "sign-in-waiting");
        const QUrl callback(QUrlQuery(QUrl(QApplication::clipboard()->text()))
                                .queryItemValue("redirect_uri", QUrl::FullyDecoded));
        QTcpServer successor;
        QVERIFY(!successor.listen(QHostAddress::LocalHost, callback.port()));
        click(window, "cancelSignIn");
        QVERIFY(eventually([&] { return successor.listen(QHostAddress::LocalHost, callback.port()); }));

        useScriptedBrowser();
        click(window, "signIn");
        QVERIFY(sidebarSays(window, "3 tools"));
        QVERIFY(app.shows("No system keychain is in use"));
        QVERIFY(!isShown(window, "signInBar"));
        screenshot(window, "sign-in-done");
    }

    void offersASignInThatAGatewayFoundToBeNeeded() {
        const ProtectedServer server;
        RunningApp app;
        QCOMPARE(app.scratch.run({"server", "add", "notes", "--url", server.url}).exitCode, 0);
        app.workspace.reloadConfig();
        QWidget* window = app.launch();
        QVERIFY(sidebarSays(window, "Sign in"));
        click(window, "dismissSignIn");
        QVERIFY(eventually([&] { return !isShown(window, "signInBar"); }));

        VERIFY_CONTAINS(app.call("notes", "read_note"), "toolsluice server login notes");
        QVERIFY(sidebarSays(window, "Sign in"));
        QVERIFY(app.shows("needs you to sign in"));
        screenshot(window, "sign-in-page");
        useScriptedBrowser();
        click(window, "signIn");
        QVERIFY(sidebarSays(window, "3 tools"));
        QVERIFY(!isShown(window, "signInBar"));
        QVERIFY(app.workspace.config().findServer("notes")->policyPath);
        screenshot(window, "sign-in-page-done");
        VERIFY_CONTAINS(app.call("notes", "read_note"), "read_note ran");
    }

    void editsAServerWithoutShowingOrLosingItsKey() {
        const ProtectedServer server;
        const QString key = "made-up-key-5f1c9a";
        RunningApp app;
        const QStringList add{"server", "add", "notes", "--url", server.url, "--header", "X-API-Key: " + key};
        QCOMPARE(app.scratch.run(add).exitCode, 0);
        app.workspace.reloadConfig();
        QWidget* window = app.launch();
        chooseFromMenu(window, "more", "editServer");
        QVERIFY(app.shows("X-API-Key: ${secret-file:"));
        QVERIFY(!shownText(window).contains(key));
        click(window, "saveServer");
        QVERIFY(eventually([&] { return !isShown(window, "serverDialog"); }));
        VERIFY_CONTAINS(app.call("notes", "read_note"), "read_note ran");
    }

    void asksForAClientIdWhereItCannotRegister() {
        const ProtectedServer server("{\"clients\":[]}");
        RunningApp app;
        QWidget* window = app.launch();
        addByUrl(window, server.url);
        qputenv("BROWSER", "no-such-browser");
        click(window, "signIn");
        QVERIFY(app.shows("needs a client ID"));
        typeInto(window, "clientId", "mine");
        screenshot(find(window, "serverDialog"), "sign-in-client");
        QTest::keyClick(find(window, "clientId"), Qt::Key_Return);
        QVERIFY(app.shows("No browser could be started"));
        click(window, "copySignInLink");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "client_id=mine");
        click(window, "cancel");
        QVERIFY(app.workspace.config().servers.empty());
    }
};

REGISTER_TEST(SignInTest)

} // namespace toolsluice::test

#include "sign_in_test.moc"
