#include "gui/widgets/theme.h"
#include "tests/support/registry.h"

#include <QApplication>

int main(int argc, char** argv) {
    toolsluice::test::isolateFromUser();
    // Windows opened on the user's own desktop would take its focus and its clipboard.
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("TOOLSLUICE_TEST_PLATFORM", "offscreen").toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setQuitOnLastWindowClosed(false);
    using toolsluice::gui::ColorScheme;
    toolsluice::gui::applyTheme(qEnvironmentVariableIsSet("TOOLSLUICE_TEST_DARK") ? ColorScheme::Dark
                                                                                  : ColorScheme::Light);
    return toolsluice::test::runNamedTest(QApplication::arguments());
}
