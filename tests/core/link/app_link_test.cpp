#include "tests/core/gateway/session_rig.h"
#include "tests/support/registry.h"

#include <QFile>
#include <QSignalSpy>

namespace toolsluice::test {

using link::AppListener;

class AppLinkTest : public QObject {
    Q_OBJECT

private slots:
    void aSecondLaunchRaisesTheFirst() {
        const Scratch scratch;
        const auto home = store::Home::at(scratch.path(QString(150, 'x')));
        AppListener first(home);
        QSignalSpy raised(&first, &AppListener::raiseRequested);
        QVERIFY(first.listen() == AppListener::Launch::First);
        QVERIFY(AppListener(home).listen() == AppListener::Launch::Second);
        QVERIFY(eventually([&] { return raised.size() == 1; }));
        QVERIFY(!QFile::permissions(*home.socketPath()).testAnyFlags(QFile::WriteGroup | QFile::WriteOther));
    }

    void replacesWhatACrashedAppLeft() {
        const ScriptedHome home;
        QFile stale(*home.home().socketPath());
        QVERIFY(stale.open(QIODevice::WriteOnly));
        QVERIFY(AppListener(home.home()).listen() == AppListener::Launch::First);
    }

    void eachAppThatStartsLaterLearnsOfSessionsAndTheStandingAlert() {
        SessionRig rig("not a policy");
        for (int launch = 0; launch < 2; ++launch) {
            AppListener app(rig.home());
            QSignalSpy alerts(&app, &AppListener::alertRaised);
            VERIFY_OK(app.listen());
            QVERIFY(eventually([&] { return !app.liveSessions().empty() && !alerts.isEmpty(); }));
            const link::LiveSession expected{rig.session->id(), "scripted", "default", link::Front::Stdio};
            QVERIFY(app.liveSessions().at(0) == expected);
        }
    }

    void gathersABurstIntoOneNotice() {
        SessionRig rig(allowingPolicy(R"("hide":["no"])"));
        AppListener app(rig.home());
        VERIFY_OK(app.listen());
        QVERIFY(eventually([&] { return !app.liveSessions().empty(); }));
        QSignalSpy blocked(&app, &AppListener::callBlocked);
        QSignalSpy logChanged(&app, &AppListener::logChanged);
        for (int id = 0; id < 50; ++id) {
            rig.send(callLine(id, "no"));
        }
        QVERIFY(eventually([&] { return !blocked.isEmpty(); }));
        const auto call = blocked.at(0).at(0).value<link::BlockedCall>();
        QCOMPARE(call.count, 50);
        QCOMPARE(call.tool, "no");
        QCOMPARE(call.logRowId, rig.log().back().id);
        QCOMPARE(logChanged.size(), 1);

        rig.session.reset();
        QVERIFY(eventually([&] { return app.liveSessions().empty(); }));
    }
};

REGISTER_TEST(AppLinkTest)

} // namespace toolsluice::test

#include "app_link_test.moc"
