#include "core/store/log/log_query.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/live_client.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::test {

class CorruptDatabaseTest : public QObject {
    Q_OBJECT

    static QStringList filesSetAside(const RunningApp& app) {
        return QDir(app.scratch.home()).entryList({"store-corrupt-*"}, QDir::Files, QDir::Name);
    }

    static void setAside(RunningApp& app) {
        click(&app.desktop->window(), "offerSetAside");
        QVERIFY(app.shows("All budgets and rate limits reset"));
        screenshot(find(&app.desktop->window(), "question"), "corrupt-database-question");
        click(&app.desktop->window(), "setAside");
        QVERIFY(app.shows("The corrupt one is kept as"));
        QVERIFY(eventually([&] { return !isShown(&app.desktop->window(), "corruptDatabase"); }));
    }

private slots:
    void offersAtLaunchAndDeletesNothing() {
        RunningApp app;
        const QByteArray junk(8192, 'x');
        for (int round = 1; round <= 2; ++round) {
            QFile::remove(app.workspace.home().databasePath());
            QFile::remove(app.workspace.home().databasePath() + "-wal");
            app.scratch.write("toolsluice/store.db", junk);
            gui::MainWindow* window = app.launch();
            find(window, "corruptDatabase");
            screenshot(window, "corrupt-database");
            QCOMPARE(filesSetAside(app).filter(QRegularExpression("db$")).size(), round - 1);
            setAside(app);
            app.desktop.reset();
        }
        const QStringList kept = filesSetAside(app).filter(QRegularExpression("db$"));
        QCOMPARE(kept.size(), 2);
        for (const QString& name : kept) {
            QCOMPARE(contentOf(app.scratch.home() + '/' + name), junk);
        }
    }

    void offersWhenAGatewayMeetsDamage() {
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        LiveClient client(app.scratch, "demo", "Cursor");
        const auto call = [&] { return client.reply(client.send("list_containers")); };
        QVERIFY(!call().contains("cannot be logged"));

        // The log's table is made to start at a page that belongs to an index.
        store::Database& database = app.database;
        const qint64 version = database.integer("PRAGMA schema_version").value().value();
        VERIFY_OK(database.execute("PRAGMA writable_schema = ON"));
        VERIFY_OK(database.execute("UPDATE sqlite_master SET rootpage = (SELECT rootpage FROM sqlite_master "
                                   "WHERE name = 'retries_by_digest') WHERE name = 'calls'"));
        VERIFY_OK(database.execute("PRAGMA schema_version = " + QString::number(version + 1)));
        VERIFY_CONTAINS(call(), "it is corrupt");

        setAside(app);
        const QStringList kept = filesSetAside(app);
        QCOMPARE(kept, (QStringList{kept.value(0), kept.value(0) + "-shm", kept.value(0) + "-wal"}));
        QVERIFY(!call().contains("cannot be logged"));
        QCOMPARE(store::countLog(database, {}).value().calls, 1);
        screenshot(window, "corrupt-database-set-aside");
    }

    void leavesASoundDatabaseAlone() {
        RunningApp app;
        gui::MainWindow* window = app.launch();
        emit app.workspace.alertRaised({.message = "It is corrupt.", .cause = ErrorKind::CorruptStore});
        std::optional<bool> wasSetAside;
        app.workspace.log().setAside(
            {window, [&](const Result<QString>& kept) { wasSetAside = kept.has_value(); }});
        QVERIFY(eventually([&] { return wasSetAside.has_value(); }));
        QVERIFY(wasSetAside == false);
        QVERIFY(!isShown(window, "corruptDatabase"));
        QCOMPARE(filesSetAside(app), QStringList());
    }
};

REGISTER_TEST(CorruptDatabaseTest)

} // namespace toolsluice::test

#include "corrupt_database_test.moc"
