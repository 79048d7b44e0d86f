#include "gui/servers/server_dialog.h"
#include "gui/servers/source_form.h"
#include "gui/servers/source_text.h"
#include "tests/core/mcp/remote_fixture.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/scratch_workspace.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

namespace toolsluice::test {

class SourceFormTest : public QObject {
    Q_OBJECT

private slots:
    void addsAServerByUrl() {
        const RemoteFixture server({"right"});
        ScratchWorkspace home;
        QWidget window;
        showWindow(window);
        auto* dialog = new gui::ServerDialog(home.workspace, std::nullopt, &window);
        dialog->open();
        choose(dialog, "sourceKind", "URL");
        screenshot(dialog, "add-url-empty");
        typeInto(dialog, "url", server.source().url.toString());
        typeInto(dialog, "name", "tracker");
        typeInto(dialog, "headers", "Authorization: Bearer wrong");
        click(dialog, "saveServer");
        QVERIFY(eventually([&] { return shownText(dialog).contains("401"); }));
        screenshot(dialog, "add-url-refused");

        typeInto(dialog, "headers", "Authorization: Bearer right");
        const QSignalSpy saved(dialog, &gui::ServerDialog::saved);
        click(dialog, "saveServer");
        QVERIFY(eventually([&] { return !saved.isEmpty(); }));
        VERIFY_CONTAINS(home.call("tracker", "list_tickets"), "requests");
    }

    void leavesThePolicyOfAServerWithNoToolsForLater() {
        ScratchWorkspace home;
        QWidget window;
        showWindow(window);
        auto* dialog = new gui::ServerDialog(home.workspace, std::nullopt, &window);
        dialog->open();
        typeInto(dialog, "command",
                 QString("node '%1' '{}'").arg(sourcePath("tests/fixtures/servers/listing.mjs")));
        typeInto(dialog, "name", "empty");
        const QSignalSpy saved(dialog, &gui::ServerDialog::saved);
        click(dialog, "saveServer");
        QVERIFY(eventually([&] { return !saved.isEmpty(); }));
        const store::Server* server = home.workspace.config().findServer("empty");
        QVERIFY(server != nullptr && !server->policyPath && server->recommendsOnFirstContact);
    }

    void showsAUrlSourceAndGivesItBack() {
        const mcp::ServerSource source =
            mcp::UrlSource{.url = QUrl("https://x.test/a%20b?key=1%262"),
                           .headers = {{"X-Stored", "${keychain:1}"}, {"X-Plain", "a: b"}},
                           .headersFromEnvironment = {{"Authorization", "Bearer TOKEN"}, {"X-Key", "key"}}};
        gui::SourceForm form;
        form.setSource(source);
        showWindow(form, {540, 300});
        QVERIFY(isShown(&form, "headers") && !isShown(&form, "command"));
        QVERIFY(form.source() == source);
    }

    void takesAnAddressThatIsTypedAsACommand() {
        gui::SourceForm form;
        showWindow(form, {540, 300});
        find(&form, "command")->setFocus();
        for (const char key : QByteArray("https://x.test:81/mcp")) {
            QTest::keyClick(form.focusWidget(), key);
            QCoreApplication::processEvents();
        }
        QVERIFY(isShown(&form, "url"));
        QVERIFY(form.source() == mcp::ServerSource(mcp::UrlSource{.url = QUrl("https://x.test:81/mcp")}));
    }

    void saysWhatIsWrongWithAnAddress() {
        gui::SourceForm form;
        showWindow(form, {540, 300});
        choose(&form, "sourceKind", "URL");
        typeInto(&form, "url", "x.test/mcp");
        VERIFY_CONTAINS(form.source().error().message, "https://");
        typeInto(&form, "url", "http://localhost:3000/mcp");
        QVERIFY(!isShown(&form, "plainHttp"));
        typeInto(&form, "url", " http://x.test/mcp ");
        VERIFY_OK(form.source());
        QVERIFY(isShown(&form, "plainHttp"));
    }

    void readsHeadersAsTheyArePasted() {
        const auto source =
            gui::withHeaderText({}, "a: old\r\n\r\n -H 'A: 1' \\\n\"B\": \"x: y\",\nC:$KEY\nD: $5");
        VERIFY_OK(source);
        QCOMPARE(gui::writeHeaderText(*source), "A: 1\nB: x: y\nD: $5\nC: ${KEY}");
    }

    void namesTheLineOfABadHeaderButNotItsText() {
        for (const char* line : {"Bearer s3cret", "Bearer s3cret: x", "Content-Length: s3cret", "Empty:"}) {
            const auto source = gui::withHeaderText({}, QString("A: 1\n") + line);
            QVERIFY(!source);
            VERIFY_CONTAINS(source.error().message, "Line 2");
            QVERIFY(!source.error().message.contains("s3cret"));
        }
    }
};

REGISTER_TEST(SourceFormTest)

} // namespace toolsluice::test

#include "source_form_test.moc"
