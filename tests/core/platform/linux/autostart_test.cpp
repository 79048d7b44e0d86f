#include "core/platform/autostart.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QCoreApplication>

namespace toolsluice::test {

class AutostartTest : public QObject {
    Q_OBJECT

private slots:
    void writesAnEntryThatLapsesWithTheProgram() {
        VERIFY_OK(platform::setStartsAtLogin(true, {"--home", "/a 5%/$b\nc"}));
        QVERIFY(platform::startsAtLogin());
        const QByteArray entry = contentOf(platform::autostartPath());
        VERIFY_CONTAINS(entry, "\nTryExec=" + QCoreApplication::applicationFilePath() + '\n');
        VERIFY_CONTAINS(entry, " --tray \"--home\" \"/a 5%%/\\\\$b\\nc\"\n");
        VERIFY_OK(platform::setStartsAtLogin(false, {}));
        QVERIFY(!platform::startsAtLogin());
    }
};

REGISTER_TEST(AutostartTest)

} // namespace toolsluice::test

#include "autostart_test.moc"
