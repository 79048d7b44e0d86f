#include "core/platform/file_system.h"
#include "core/store/config/grants.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/state/policy_draft.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QClipboard>
#include <QDirIterator>
#include <QRegularExpression>
#include <QSemaphore>
#include <QSignalSpy>

using namespace toolsluice;
using namespace toolsluice::test;

namespace {

/// Holds the config lock, as a command in another process would, until it is released or destroyed.
class HeldConfigLock {
public:
    explicit HeldConfigLock(const store::Home& home) : m_file(home.dataFolder() + "/config.lock") {
        if (const Result<> locked = platform::lockExclusively(m_file); !locked) {
            qFatal("%s", qPrintable(locked.error().message));
        }
    }

    void release() { m_file.close(); }

private:
    QFile m_file;
};

/// Keeps these queues busy until it is opened or destroyed.
class QueueGate {
public:
    QueueGate(gui::Workspace& workspace, const std::vector<gui::Queue>& queues) {
        const auto wait = [permit = m_permit](const store::Home& /*home*/) {
            permit->acquire();
            permit->release();
            return true;
        };
        for (const gui::Queue queue : queues) {
            workspace.queues().run(queue, wait, gui::Reply<bool>());
        }
    }
    ~QueueGate() { open(); }
    Q_DISABLE_COPY_MOVE(QueueGate)

    void open() { m_permit->release(); }

private:
    std::shared_ptr<QSemaphore> m_permit = std::make_shared<QSemaphore>();
};

} // namespace

class BackgroundWorkTest : public QObject {
    Q_OBJECT

    static bool eventLoopTurns() {
        bool hasTurned = false;
        QTimer::singleShot(0, [&] { hasTurned = true; });
        return eventually([&] { return hasTurned; });
    }

    static store::Config configOnDisk(const ScratchWorkspace& app) {
        return store::readConfig(app.workspace.home()).value();
    }

    static gui::MainWindow* launchWithAGrant(RunningApp& app) {
        app.addDemo();
        if (const auto grant = store::ensureGrant(app.workspace.home(), "demo", "Cursor"); !grant) {
            qFatal("%s", qPrintable(grant.error().message));
        }
        app.workspace.reloadConfig();
        return app.launch();
    }

    static void hideTool(gui::PolicyPage* page, const QString& tool) {
        page->draft().edit("hide", [&](policy::Policy& draft) { draft.hide << tool; });
    }

    /// What `source` uses that only gui/state may: a function of the store that is not pure, or its database.
    static QStringList storeAccessIn(const QString& source) {
        static const QRegularExpression use(
            "\\bstore::([a-z]\\w*|Database|FileWatch|Live\\w+|PolicyAudit)\\b|\\bclients::(survey|preview|"
            "perform)\\b|"
            "\\bqueues\\(\\)|\\bQThread(Pool)?\\b|using namespace [\\w:]*store");
        static const QStringList pure{"passTime",      "checkAmendable",     "checkNewServerName",
                                      "isObserving",   "policyChangeMethod", "policyPathFor",
                                      "policyVerdict", "signInsFolder",      "suggestServerName",
                                      "toCheckCase",   "unusedServerName",   "withCredentials"};
        QStringList found;
        for (auto matches = use.globalMatch(source); matches.hasNext();) {
            if (const QRegularExpressionMatch match = matches.next(); !pure.contains(match.captured(1))) {
                found << match.captured();
            }
        }
        return found;
    }

private slots:
    // A click that waited for either lock would see its wait time out, since this thread holds both.
    void editsWaitForLocksOffTheWindowsThread() {
        RunningApp app;
        gui::MainWindow* window = launchWithAGrant(app);
        gui::PolicyPage* page = window->showServer("demo");
        const QString path = page->policyPath();
        const QByteArray original = contentOf(path);
        const store::Config before = configOnDisk(app);
        app.finishEdits();
        const QSignalSpy alerts(&app.workspace, &gui::Workspace::alertRaised);

        // The gate keeps the commands' own timeouts from running while the test clicks.
        QueueGate gate(app.workspace, {gui::Queue::Config, gui::Queue::Store});
        bool hasWaited = false;
        const auto clickThroughEdits = [&]() -> Result<> {
            const HeldConfigLock lock(app.workspace.home());
            hideTool(page, "list_containers");
            click(window, "apply");
            hideTool(page, "exit_container");
            click(window, "blockAll");
            click(window, "blockAll");
            choose(window, "tabs", "Grants");
            chooseFromMenu(window, "grantMore", "Revoke…");
            click(window, "revoke");
            hasWaited = eventLoopTurns() && !find(window, "apply")->isEnabled();
            gate.open();
            hasWaited =
                hasWaited && eventLoopTurns() && contentOf(path) == original && configOnDisk(app) == before;
            return {};
        };
        VERIFY_OK(app.database.write(clickThroughEdits));
        QVERIFY(hasWaited);

        app.finishEdits();
        QCOMPARE(store::loadPolicy(path)->hide, QStringList{"list_containers"});
        QCOMPARE(store::policyHistory(app.database, path)->size(), 2U);
        QCOMPARE(page->draft().changes().size(), 1);
        QVERIFY(!isShown(window, "fileNotice"));
        QVERIFY(isShown(window, "blockAllBanner") && isShown(window, "removeGrant"));
        const store::Config after = configOnDisk(app);
        QVERIFY(after.settings.blocksAll && after.findGrant("demo", "Cursor")->isRevoked);
        QVERIFY(alerts.isEmpty());
    }

    void blockAllWaitsBehindNoOtherQueue() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        using gui::Queue;
        const QueueGate gate(app.workspace,
                             {Queue::Store, Queue::Keychain, Queue::Removals, Queue::Reads, Queue::Searches,
                              Queue::CallList, Queue::CallChart, Queue::Audit, Queue::LogUpkeep});
        click(window, "blockAll");
        QVERIFY(app.shows("All calls are blocked"));
    }

    void aClosedDialogStillCopiesItsToken() {
        RunningApp app;
        gui::MainWindow* window = launchWithAGrant(app);
        HeldConfigLock lock(app.workspace.home());
        click(window, "connectClient");
        choose(window, "transport", "URL and token");
        click(window, "copyConfig");
        QVERIFY(!find(window, "copyConfig")->isEnabled());
        const QPointer dialog = find(window, "connectDialog");
        dialog->close();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

        lock.release();
        app.finishEdits();
        const QString token = QApplication::clipboard()->text().section("Bearer ", 1).section('"', 0, 0);
        QVERIFY(store::authenticate(app.workspace.config(), "demo", token.toUtf8()) != nullptr);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(dialog.isNull());
    }

    void aClosedDialogOpensAgainToShowAFailure() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        HeldConfigLock lock(app.workspace.home());
        window->findChild<QAction*>("openSettings")->trigger();
        click(window, "saveSettings");
        find(window, "settingsDialog")->close();
        app.scratch.write(app.workspace.home().configPath(), "{");

        lock.release();
        app.finishEdits();
        VERIFY_CONTAINS(shownText(find(window, "settingsDialog")), "config.json");
    }

    void aQueuedApplySparesAnOutsideEdit() {
        RunningApp app;
        gui::MainWindow* window = launchWithAGrant(app);
        gui::PolicyPage* page = window->showServer("demo");
        const QByteArray theirs = "{\"version\": 1, \"default\": \"deny\"}";
        QueueGate gate(app.workspace, {gui::Queue::Store});
        hideTool(page, "list_containers");
        click(window, "apply");
        app.scratch.write(page->policyPath(), theirs);

        gate.open();
        app.finishEdits();
        QCOMPARE(contentOf(page->policyPath()), theirs);
        QVERIFY(page->hasDraft() && isShown(window, "overwriteFile"));
    }

    void quittingWaitsForAQueuedEdit() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        const QSignalSpy finished(app.desktop.get(), &gui::Desktop::finished);
        HeldConfigLock lock(app.workspace.home());
        click(window, "blockAll");
        emit app.desktop->tray().quitRequested();
        QVERIFY(eventLoopTurns() && finished.isEmpty());

        lock.release();
        QVERIFY(eventually([&] { return finished.size() == 1; }));
        QVERIFY(configOnDisk(app).settings.blocksAll);
    }

    void quittingIsCalledOffWhenAQueuedEditFails() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        app.finishEdits();
        const QSignalSpy finished(app.desktop.get(), &gui::Desktop::finished);
        QueueGate gate(app.workspace, {gui::Queue::Config});
        click(window, "blockAll");
        window->hide();
        emit app.desktop->tray().quitRequested();
        app.scratch.write(app.workspace.home().configPath(), "{");

        gate.open();
        app.finishEdits();
        QVERIFY(finished.isEmpty());
        QVERIFY(window->isVisible() && isShown(window, "alert"));
        screenshot(window, "quit-called-off");
        emit app.desktop->tray().quitRequested();
        QVERIFY(eventually([&] { return finished.size() == 1; }));
    }

    void removingAServerWaitsBehindNoKeychainPrompt() {
        RunningApp app;
        app.addDemo();
        const QueueGate gate(app.workspace, {gui::Queue::Keychain, gui::Queue::Store});
        app.workspace.servers().remove("demo", {});
        QVERIFY(eventually([&] { return app.workspace.config().servers.empty(); }));
    }

    void aQueuedApplySparesAPolicyThatAppears_data() {
        QTest::addColumn<bool>("hasPath");
        QTest::newRow("the file comes back") << true;
        QTest::newRow("the server is given one") << false;
    }

    void aQueuedApplySparesAPolicyThatAppears() {
        QFETCH(bool, hasPath);
        RunningApp app;
        app.addDemo();
        const QString path = app.workspace.config().findServer("demo")->policyPath.value();
        const QByteArray theirs = contentOf(path);
        policy::Policy draft;
        draft.hide << "list_containers";

        // The draft saw no policy when Apply was pressed.
        std::optional<Result<gui::SavedPolicy>> saved;
        app.workspace.policies().save({.server = "demo", .path = hasPath ? path : QString(), .policy = draft},
                                      {this, [&](const auto& result) { saved = result; }});
        app.finishEdits();
        QVERIFY(!saved.value());
        VERIFY_CONTAINS(saved->error().message, "has been changed since");
        QCOMPARE(contentOf(path), theirs);
    }

    void lastUsesAreReadOnlyFromNewerRows() {
        RunningApp app;
        app.addDemo();
        const auto read = [&](const gui::LastUses& known) {
            std::optional<gui::LastUses> uses;
            app.workspace.log().readLastUses("demo", known, {this, [&](const auto& each) { uses = each; }});
            return eventually([&] { return uses.has_value(); }) ? *uses : gui::LastUses();
        };
        app.call("demo", "list_containers", "{}", "Cursor");
        gui::LastUses uses = read({{"Cursor", {}}, {"Codex", {}}});
        QVERIFY(uses["Cursor"].time && !uses["Codex"].time && uses["Codex"].readUpTo);

        uses["Cursor"].time = Instant();
        app.call("demo", "list_containers", "{}", "Codex");
        uses = read(uses);
        QVERIFY(uses["Cursor"].time == Instant());
        QVERIFY(uses["Codex"].time);
    }

    void aQuestionClosesWithThePageThatAskedIt() {
        RunningApp app;
        gui::MainWindow* window = launchWithAGrant(app);
        window->showServer("demo");
        choose(window, "tabs", "Grants");
        chooseFromMenu(window, "grantMore", "Revoke…");
        const QPointer question = find(window, "question");

        QCOMPARE(app.scratch.run({"server", "remove", "demo"}).exitCode, 0);
        app.workspace.reloadConfig();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(question.isNull());
    }

    void destroyingTheWorkspaceSavesWhatIsQueuedInOrder() {
        const Scratch scratch;
        const store::Home home = store::Home::at(scratch.home());
        QStringList places;
        {
            gui::Workspace workspace(home);
            const HeldConfigLock lock(home);
            for (int number = 0; number < 20; ++number) {
                places << scratch.path(QString::number(number));
                workspace.settings().setClientPlace(places.last(), true, {});
            }
        }
        QCOMPARE(store::readConfig(home)->settings.clientPlaces, places);
    }

    void tellsStoreAccessFromPlainValues() {
        QCOMPARE(
            storeAccessIn("store::Grant g; store::isObserving(g); store::Database d; store::editConfig(h);"),
            (QStringList{"store::Database", "store::editConfig"}));
    }

    void onlyTheStateFolderUsesTheStore() {
        QStringList found;
        int fileCount = 0;
        for (QDirIterator files(sourcePath("gui"), {"*.cpp", "*.h"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext(); ++fileCount) {
            const QString path = files.next();
            const QStringList uses = storeAccessIn(QString::fromUtf8(contentOf(path)));
            if (!uses.isEmpty() && !path.startsWith(sourcePath("gui/state/"))) {
                found << files.fileName() + ": " + uses.join(", ");
            }
        }
        QVERIFY(fileCount > 0);
        QVERIFY2(found.isEmpty(), qPrintable(found.join('\n')));
    }
};

REGISTER_TEST(BackgroundWorkTest)

#include <QApplication>
#include <QTest>
#include <QTimer>

#include "background_work_test.moc"
