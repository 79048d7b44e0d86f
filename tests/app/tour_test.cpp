#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

class TourTest : public QObject {
    Q_OBJECT

private slots:
    void showsTheWholeJobAndLeavesTheHomeAlone() {
        const Scratch scratch;
        const CommandOutput output = scratch.run({"tour"});
        QVERIFY2(output.exitCode == 0, qPrintable(output.out + output.err));
        VERIFY_CONTAINS(output.out, "Destructive");
        VERIFY_CONTAINS(output.out, "Allowed. The server answers:\n   [demo] dev-1");
        VERIFY_CONTAINS(output.out, "times in a row");
        QCOMPARE(output.out.section("$ toolsluice log", 0, 0).count("Blocked by policy"), 2);
        const QString log = output.out.section("$ toolsluice log", 1);
        VERIFY_CONTAINS(log, "exit_container");
        VERIFY_CONTAINS(log, "execute_command_in_container");
        QVERIFY(QDir(scratch.home()).entryList(QDir::Files).isEmpty());
    }
};

REGISTER_TEST(TourTest)

} // namespace toolsluice::test

#include "tour_test.moc"
