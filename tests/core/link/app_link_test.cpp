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
        SKIP_ON_WINDOWS("A write to a pipe ends only once the first app runs its event loop.");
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

    void anAlertStandsWhileAnotherComesAndGoes() {
        SessionRig rig("not a policy");
        const QByteArray config = contentOf(rig.home().configPath());
        rig.scratch().write("toolsluice/config.json", "not a config");
        rig.ask(callLine(1, "t"));
        rig.scratch().write("toolsluice/config.json", config);
        rig.ask(callLine(2, "t"));
        QCOMPARE(rig.alerts.size(), 2U);
        QCOMPARE(rig.alerts.at(1).kind, link::AlertKind::BrokenConfig);

        // The first app may also hear of what was still being gathered.
        for (int launch = 0; launch < 2; ++launch) {
            AppListener app(rig.home());
            std::vector<link::Alert> heard;
            connect(&app, &AppListener::alertRaised, this,
                    [&](const link::Alert& alert) { heard.push_back(alert); });
            VERIFY_OK(app.listen());
            QVERIFY(eventually([&] { return std::ranges::count(heard, rig.alerts.at(0)) == 1; }));
            QVERIFY(launch == 0 || heard.size() == 1);
        }
        QCOMPARE(rig.alerts.at(0).kind, link::AlertKind::BrokenPolicy);
    }

    void readsAnAlertWithoutAKind() {
        const auto notice = link::decodeNotice(R"({"kind":"alert","server":"s","message":"m"})");
        QVERIFY(notice == link::Notice(link::Alert{link::AlertKind::Other, "s", "m"}));
    }

    void gathersABurstIntoOneNotice() {
        SessionRig rig(allowingPolicy(R"("hide":["no","other"])"));
        AppListener app(rig.home());
        VERIFY_OK(app.listen());
        QVERIFY(eventually([&] { return !app.liveSessions().empty(); }));
        QSignalSpy blocked(&app, &AppListener::callBlocked);
        QSignalSpy logChanged(&app, &AppListener::logChanged);
        for (int id = 0; id < 50; ++id) {
            rig.send(callLine(id, id == 7 ? "other" : "no"));
        }
        QVERIFY(eventually([&] { return blocked.size() == 2; }));
        QCOMPARE(blocked.at(0).at(0).value<link::BlockedCall>().tool, "other");
        const auto call = blocked.at(1).at(0).value<link::BlockedCall>();
        QCOMPARE(call.count, 49);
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
