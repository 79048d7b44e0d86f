#include "core/platform/termination_signals.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

#include <csignal>

namespace toolsluice::test {

class TerminationSignalsTest : public QObject {
    Q_OBJECT

private slots:
    void arriveOnTheEventLoop() {
        std::signal(SIGHUP, SIG_DFL);
        const platform::TerminationSignals termination;
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            const QSignalSpy received(&termination, &platform::TerminationSignals::received);
            std::raise(number);
            QVERIFY(received.isEmpty());
            QVERIFY(eventually([&] { return received.count() == 1; }));
        }
    }

    void leaveAnIgnoredHangUpIgnored() {
        std::signal(SIGHUP, SIG_IGN);
        const platform::TerminationSignals termination;
        QVERIFY(std::signal(SIGHUP, SIG_DFL) == SIG_IGN);
    }
};

REGISTER_TEST(TerminationSignalsTest)

} // namespace toolsluice::test

#include "termination_signals_test.moc"
