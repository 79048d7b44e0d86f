#include "gui/pages/activity/detail/wrapped_text.h"
#include "gui/pages/policy/policy_page.h"
#include "gui/widgets/theme.h"
#include "tests/gui/support/contrast.h"
#include "tests/gui/support/driving.h"
#include "tests/gui/support/running_app.h"
#include "tests/support/registry.h"

#include <QApplication>
#include <QProxyStyle>
#include <QTest>
#include <QTextBlock>

using namespace toolsluice;
using namespace toolsluice::test;

class ThemeTest : public QObject {
    Q_OBJECT

    /// The offscreen platform has one palette, so this swaps it on its way from Qt to our style.
    struct DesktopStyle : QProxyStyle {
        explicit DesktopStyle(QColor window) : QProxyStyle("Fusion"), m_window(window) {}
        using QProxyStyle::polish;
        void polish(QPalette& system) override { system = QPalette(m_window); }
        QColor m_window;
    };

    static void setDesktopColor(const QColor& window) {
        qApp->findChild<QProxyStyle*>()->setBaseStyle(new DesktopStyle(window));
        // As on a theme change, Qt resolves our palette against the desktop's again.
        QApplication::setPalette(QApplication::palette());
    }

    static bool comesToBeDark(QWidget* window, bool isDark) {
        return eventually([&] {
            const QImage picture = window->grab().toImage();
            const auto isDarkAt = [&](int x) {
                return picture.pixelColor(x, picture.height() / 2).lightness() < 128;
            };
            return isDarkAt(3) == isDark && isDarkAt(picture.width() - 20) == isDark;
        });
    }

private slots:
    void hasAaContrast_data() {
        QTest::addColumn<bool>("isDark");
        QTest::newRow("light") << false;
        QTest::newRow("dark") << true;
    }

    void hasAaContrast() {
        QFETCH(bool, isDark);
        QCOMPARE(contrastOf(Qt::black, Qt::white), 21.0);
        gui::applyTheme(isDark ? gui::ColorScheme::Dark : gui::ColorScheme::Light);
        const gui::Theme& theme = gui::theme();
        QStringList faults;
        const auto demand = [&](double least, const QColor& mark, const QList<QColor>& grounds) {
            for (const QColor& ground : grounds) {
                if (contrastOf(mark, ground) < least) {
                    faults << QString("%1 on %2: %3")
                                  .arg(mark.name(), ground.name())
                                  .arg(contrastOf(mark, ground));
                }
            }
        };
        QList<QColor> grounds{theme.surface, theme.panel,     theme.sidebar,
                              theme.raised,  theme.selection, theme.line};
        const QList<gui::ToneColors> tones{
            theme.colors(gui::Tone::Neutral), theme.blue, theme.green, theme.yellow, theme.orange, theme.red};
        for (const gui::ToneColors& tone : tones) {
            grounds << tone.fill;
        }
        for (const gui::ToneColors& tone : tones) {
            demand(4.5, tone.text, grounds);
        }
        demand(4.5, theme.text, grounds);
        demand(4.5, theme.onAccent, {theme.accent});
        demand(4.5, theme.onChosen, {theme.chosen});
        demand(3, theme.focus(), grounds);
        demand(3, theme.chartBlocks, {theme.surface});
        QCOMPARE(faults.join('\n'), QString());
    }

    void recoloursArgumentsThatAreAlreadyShown() {
        gui::applyTheme(gui::ColorScheme::Light);
        gui::WrappedText text("arguments", "Arguments");
        text.showArguments({{.name = "path", .value = "1"}});
        showWindow(text, {200, 50});
        gui::applyTheme(gui::ColorScheme::Dark);
        QCOMPARE(text.document()->firstBlock().textFormats().last().format.foreground().color(),
                 gui::theme().text);
    }

    void followsTheDesktopWhileRunning() {
        gui::followSystemTheme();
        RunningApp app;
        app.addDemo();
        gui::MainWindow* window = app.launch();
        choose(window, "tabs", "Tools");
        find(window, "toolTable");
        for (const char* tool : {"exit_container", "list_containers"}) {
            window->showServer("demo")->showTool(tool);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        QVERIFY(comesToBeDark(window, false));
        setDesktopColor(0x202020);
        QVERIFY(comesToBeDark(window, true));
        screenshot(window, "turned-dark");
        setDesktopColor(0xefefef);
        QVERIFY(comesToBeDark(window, false));
    }

    void theSwitchOverridesTheDesktopAndIsRemembered() {
        setDesktopColor(Qt::white);
        RunningApp app;
        app.addDemo();
        for (const auto& [choice, isDark] : {std::pair{"Dark", true}, {"System", false}}) {
            gui::MainWindow* window = app.launch();
            window->findChild<QAction*>("openSettings")->trigger();
            choose(window, "appearance", choice);
            click(window, "saveSettings");
            app.finishEdits();
            QVERIFY(comesToBeDark(window, isDark));
            QVERIFY(comesToBeDark(app.launch(), isDark));
        }
    }
};

REGISTER_TEST(ThemeTest)

#include "theme_test.moc"
