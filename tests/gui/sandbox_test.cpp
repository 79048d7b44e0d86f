#include "core/json/json.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/activity/activity_page.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/segmented_control.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/live_client.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

#include <QDialog>
#include <QPlainTextEdit>
#include <QTcpServer>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// The app with a server "notes": the demo, started by a script of the test's.
struct SandboxApp : RunningApp {
    SandboxApp() { qputenv("HOME", scratch.path().toUtf8()); }
    ~SandboxApp() { qputenv("HOME", formerHome); }
    Q_DISABLE_COPY_MOVE(SandboxApp)

    /// `before` runs first, and may stop the server from starting.
    void addNotes(const QByteArray& before, const QByteArray& members = {},
                  const QStringList& arguments = {}) {
        scratch.write("notes/today.txt", "note");
        const QString demo = scratch.path("server/demo");
        const QString script =
            scratch.write("server/start.sh", before + "\nexec " + demo.toUtf8() + " demo-server\n");
        scratch.write("server/package.json", "{}");
        QVERIFY(QFile::copy(toolsluicePath(), demo));
        add("notes", QStringList{"sh", script} + arguments, members);
    }

    void add(const QString& name, const QStringList& command, const QByteArray& members = {}) {
        policyPath = scratch.write("policies/" + name + ".json",
                                   requoted("{'version': '1+ext', 'default': 'allow'" +
                                            (members.isEmpty() ? "" : ", " + members) + '}'));
        VERIFY_OK(
            store::addServer(workspace.home(), {.name = name,
                                                .source = mcp::CommandSource{command.first(), command.mid(1)},
                                                .policyPath = policyPath}));
        workspace.reloadConfig();
    }

    gui::MainWindow* openTab() {
        gui::MainWindow* window = launch();
        choose(window, "tabs", "Sandbox");
        return window;
    }

    std::optional<policy::SandboxRules> onDisk() const {
        finishEdits();
        return store::loadPolicy(policyPath).value().sandbox;
    }

    QByteArray formerHome = qgetenv("HOME");
    QString policyPath;
};

int sandboxSwitchOf(QWidget* window) {
    return find<gui::SegmentedControl>(window, "sandboxSwitch")->currentIndex();
}

void addToSandbox(QWidget* window, const QString& list, const QString& entry) {
    QWidget* row = find(window, "sandbox:" + list);
    click(row, "addEntry");
    typeInto(row, "newEntry", entry);
    click(row, "enterEntry");
}

} // namespace

class SandboxTabTest : public QObject {
    Q_OBJECT

private slots:
    void theOverviewTurnsItOnWithTheFoldersOfTheCommandLine() {
        SandboxApp app;
        app.addNotes({}, "'guardrails': {'files': {'deny': ['@secret-files']}}",
                     {app.scratch.path("notes"), "postgres://me@db.example.test/shop"});
        for (const char* name :
             {"notes/.env", "notes/.env.example", "notes/site/tls.key", "notes/node_modules/a/test.pem"}) {
            app.scratch.write(name, "");
        }
        gui::MainWindow* window = app.start();
        click(window, "navOverview");
        click(window, "turnOnSandbox:notes");

        QVERIFY(app.shows("It starts in the sandbox and lists its tools (7)"));
        QVERIFY(app.shows("Not hidden from the server, since they match at any depth: .env*"));
        QVERIFY(app.shows("~/server"));
        QCOMPARE(app.onDisk(), std::nullopt);
        QVERIFY(app.shows("could still read ~/notes/.env and ~/notes/site/tls.key."));
        click(window, "hideExposed");
        click(window, "applySandbox");
        const policy::SandboxRules wanted{.write = {"~/notes"}, .hosts = {"db.example.test:5432"}};
        QVERIFY(eventually([&] { return app.onDisk() == wanted; }));
        QCOMPARE(store::loadPolicy(app.policyPath)
                     ->guardrails[policy::GuardrailKind::Files]
                     .entries(policy::Answer::Deny),
                 (QStringList{"@secret-files", "~/notes/.env", "~/notes/site/tls.key"}));
        QVERIFY(!isShown(window, "exposedFiles"));

        click(window, "navOverview");
        QVERIFY(app.shows("✓ On"));
        QVERIFY(!isShown(window, "turnOnSandbox:notes"));
    }

    void aServerThatAwaitsItsFirstPolicyGetsTheRecommendedOneWithIt() {
        SandboxApp app;
        VERIFY_OK(store::addServer(
            app.workspace.home(),
            {.name = "demo", .source = mcp::demoSource(), .recommendsOnFirstContact = true}));
        app.workspace.reloadConfig();
        gui::MainWindow* window = app.start();
        click(window, "navOverview");
        click(window, "turnOnSandbox:demo");
        click(window, "applySandbox");
        click(window, "confirmChanges");
        QVERIFY(
            eventually([&] { return app.workspace.config().findServer("demo")->policyPath.has_value(); }));

        app.policyPath = app.workspace.config().findServer("demo")->policyPath.value();
        QVERIFY(app.onDisk().has_value());
        QVERIFY(!app.call("demo", "list_containers").contains("Blocked"));
    }

    void aClientsProjectVariableIsFilledInAndAnUnlistedFileIsNamed() {
        SandboxApp app;
        app.addNotes("test -d \"$1\" || exit 1", {}, {"${workspaceFolder}", "--db", "~/notes.db"});
        gui::MainWindow* window = app.openTab();
        QVERIFY(app.shows("The project folder"));
        choose(window, "sandboxSwitch", "On");
        QVERIFY(app.shows("It was not tried"));

        window->showServer("notes")->draft().projects().chooseProject(app.scratch.path("notes"));
        click(window, "trySandbox");
        QVERIFY(app.shows("It starts in the sandbox") &&
                app.shows("Its command names ~/notes.db, which it will not see."));
        window->resize(960, 640);
        screenshot(window, "sandbox-narrow");
    }

    void forEveryServerItNamesThoseThatItAffectsAndKeepsWhatTheyNeed() {
        SandboxApp app;
        app.addNotes({}, "'sandbox': {'read': '~/notes', 'hosts': 'a.example.test'}");
        app.add("boxed", {app.scratch.path("docker"), "run", "image"});
        gui::MainWindow* window = app.start();
        gui::PolicyPage& page = window->showEveryServer();
        choose(window, "tabs", "Sandbox");
        QVERIFY(app.shows("without a trial: notes.") && app.shows("cannot start while it is on: boxed."));
        choose(window, "sandboxSwitch", "On");
        const policy::SandboxRules wanted{
            .read = {"~/notes"}, .write = {"${project}"}, .hosts = {"a.example.test"}};
        QVERIFY(eventually([&] { return page.draft().policy().sandbox == wanted; }));
        screenshot(window, "sandbox-every");
    }

    void aServerThatFailsInItLeavesItOffAndSaysWhy() {
        SandboxApp app;
        app.addNotes("cat ~/notes/today.txt >&2 || exit 3");
        gui::MainWindow* window = app.openTab();
        choose(window, "sandboxSwitch", "On");

        QVERIFY(app.shows("The trial failed. The server exited with status 3."));
        VERIFY_CONTAINS(find<QPlainTextEdit>(window, "sandboxOutput")->toPlainText(),
                        "today.txt: No such file");
        QCOMPARE(sandboxSwitchOf(window), 0);
        QVERIFY(!window->showServer("notes")->hasDraft());
        screenshot(window, "sandbox-failed");

        addToSandbox(window, "read", "notes");
        QVERIFY(app.shows("does not say where it is"));
        click(find(window, "sandbox:read"), "chooseFolder");
        answerPathDialog(window, app.scratch.path("notes"));
        QVERIFY(app.shows("~/notes"));
        choose(window, "sandboxSwitch", "On");
        click(window, "applySandbox");
        QVERIFY(eventually([&] { return app.onDisk() && app.onDisk()->read == QStringList{"~/notes"}; }));
    }

    void aHostThatTheTrialIsRefusedIsOffered() {
        SandboxApp app;
        app.addNotes("getent hosts api.example.test >&2 || exit 1");
        gui::MainWindow* window = app.openTab();
        choose(window, "sandboxSwitch", "On");
        QVERIFY(app.shows("It was refused api.example.test"));

        click(window, "offer:api.example.test");
        choose(window, "sandboxSwitch", "On");
        click(window, "applySandbox");
        QVERIFY(eventually(
            [&] { return app.onDisk() && app.onDisk()->hosts == QStringList{"api.example.test"}; }));
    }

    void wideningItOrTurningItOffIsReviewed() {
        SandboxApp app;
        app.addNotes({}, "'sandbox': {'hosts': ['a.example.test']}");
        gui::MainWindow* window = app.openTab();
        choose(window, "sandboxHosts", "All hosts");
        choose(window, "sandboxHosts", "Listed hosts");
        QVERIFY(!window->showServer("notes")->hasDraft());

        click(find(window, "sandbox:write"), "offer:${project}");
        applyLooser(window);
        QVERIFY(eventually([&] { return app.onDisk()->write == QStringList{"${project}"}; }));
        choose(window, "sandboxSwitch", "Off");
        click(window, "apply");
        QVERIFY(
            eventually([&] { return changesShown(window).join(' ').contains("Looser: Sandbox: On → Off"); }));
    }

    void aRefusedHostIsARowWhoseButtonAllowsIt() {
        QTcpServer service;
        QVERIFY(service.listen(QHostAddress::LocalHost));
        const QByteArray endpoint = "127.0.0.1:" + QByteArray::number(service.serverPort());
        SandboxApp app;
        app.addNotes("curl -s http://" + endpoint + " >&2 &", "'sandbox': {}");
        gui::MainWindow* window = app.start();
        LiveClient client(app.scratch, "notes", "Cursor");
        client.reply(client.send("list_containers"));
        std::vector<store::LogRow> rows;
        QVERIFY(eventually([&] {
            rows = store::readLog(app.database, {.server = "notes"}, store::LogOrder::NewestFirst, 9).value();
            std::erase_if(rows, [](const store::LogRow& row) { return !row.isBlocked(); });
            return !rows.empty();
        }));

        window->showActivity().showRow(rows.front().id);
        find(window, "allowHost");
        screenshot(window, "sandbox-refused");
        click(window, "allowHost");
        QVERIFY(
            eventually([&] { return changesShown(window).join(' ').contains("may reach “" + endpoint); }));
        QVERIFY(!service.hasPendingConnections());
        screenshot(find(window, "amendDialog"), "sandbox-allow");
        click(window, "applyAmendment");
        // The gateway restarts the server, whose script connects again.
        QVERIFY(eventually([&] { return service.hasPendingConnections(); }));
    }

    void aScanAndATestCallStartTheServerInIt() {
        SandboxApp app;
        app.addNotes("echo started >>~/starts", "'sandbox': {}");
        gui::MainWindow* window = app.launch();
        app.workspace.catalog("notes").scan();
        QVERIFY(eventually([&] { return app.workspace.catalog("notes").tools().size() == 7; }));
        const QString starts = app.workspace.home().sandboxFolder("notes") + "/home/starts";
        const qsizetype scans = contentOf(starts).count('\n');

        window->showServer("notes")->showTool("list_containers");
        click(window, "sendTestCall");
        click(find<QDialog>(window), "sendTestCall");
        QVERIFY(eventually([&] { return contentOf(starts).count('\n') > scans; }));
        QVERIFY(scans > 0);
        QVERIFY(!QFileInfo::exists(app.scratch.path("starts")));
    }

    void fetchingAgainSetsThePackagesAside() {
        SandboxApp app;
        app.addNotes({}, "'sandbox': {}");
        app.scratch.write("toolsluice/sandboxes/notes/packages/0/memory.jsonl", "kept");
        gui::MainWindow* window = app.openTab();
        click(window, "fetchAgain");
        click(window, "confirmFetch");
        QVERIFY(eventually([&] { return !isShown(window, "fetchAgain"); }));
        QCOMPARE(contentOf(app.scratch.path("toolsluice/sandboxes/notes/packages.old/0/memory.jsonl")),
                 "kept");
    }

    void aServerInDockerIsShownAsNotConfinable() {
        SandboxApp app;
        app.add("boxed", {app.scratch.path("docker"), "run", "-i", "image"});
        gui::MainWindow* window = app.openTab();
        QVERIFY(app.shows("A server that docker starts cannot be confined"));
        click(window, "navOverview");
        QVERIFY(app.shows("Not confinable"));

        app.scratch.write("toolsluice/machine.json",
                          requoted("{'version': '1+ext', 'default': 'allow', 'sandbox': {}}"));
        QVERIFY(app.shows("■ Cannot start"));
        click(window, "fix:boxed:Open its sandbox");
        QVERIFY(app.shows("On, from Every server"));
        screenshot(window, "sandbox-docker");
    }
};

REGISTER_TEST(SandboxTabTest)
#include "sandbox_test.moc"
