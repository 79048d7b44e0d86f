#include "core/store/config/modes.h"
#include "gui/pages/activity/activity_page.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>

namespace toolsluice::test {

class ActivityIdleTest : public QObject {
    Q_OBJECT

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Timer) {
            m_ticking << watched->metaObject()->className();
        }
        return false;
    }

    QStringList m_ticking;

private slots:
    void noTimerTicksOnceTheWindowIsPutAway() {
        RunningApp app;
        app.addDemo();
        VERIFY_OK(store::startObserving(app.workspace.home(), "demo", "Cursor",
                                        app.workspace.now() + std::chrono::hours(8)));
        app.workspace.reloadConfig();
        gui::MainWindow* window = app.launch();
        window->showActivity();
        app.call("demo", "list_containers", "{}", "Cursor");
        QVERIFY(app.shows("1 call, none blocked"));
        typeInto(window, "callSearch", "list");
        window->hide();

        qApp->installEventFilter(this);
        // Timers that fire once may still be due. A poll never lets a quiet period pass.
        for (int period = 0; period == 0 || (period < 20 && !m_ticking.isEmpty()); ++period) {
            m_ticking.clear();
            QTest::qWait(2500);
        }
        qApp->removeEventFilter(this);
        QCOMPARE(m_ticking, QStringList());
        for (const QTimer* timer : window->findChildren<QTimer*>()) {
            QVERIFY(timer->isSingleShot() || !timer->isActive());
        }
    }
};

REGISTER_TEST(ActivityIdleTest)

} // namespace toolsluice::test

#include "activity_idle_test.moc"
