// Measures the real window: with a long log, under a stream of calls, and at rest. It takes no arguments,
// works in scratch homes and prints Markdown. toolsluice, toolsluice-desktop and bench-peer must lie beside
// it.

#include "gui/widgets/theme.h"
#include "tests/bench/window/bench.h"
#include "tests/support/registry.h"

#include <QApplication>

#include <cstdio>

int main(int argc, char** argv) try {
    using namespace toolsluice;
    const bool isChild = argc == 3 && QByteArray(argv[1]) == "--started-at";
    if (!isChild) {
        test::isolateFromUser();
        qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("TOOLSLUICE_TEST_PLATFORM", "offscreen").toUtf8());
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    }
    const QApplication application(argc, argv);
    QApplication::setQuitOnLastWindowClosed(false);
    gui::applyTheme(gui::ColorScheme::Light);
    if (isChild) {
        bench::timeFilters(QByteArray(argv[2]).toDouble());
        return 0;
    }
    bench::reportIdle([] {
        const bench::EchoHome small;
        const bench::EchoHome large;
        bench::fillLog(small.storeHome(), 10'000);
        bench::fillLog(large.storeHome(), 1'000'000);
        bench::reportMigration(large.storeHome());
        bench::reportLargeLog(small, large);
        bench::reportLoad(large);
    });
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
