#include "gui/widgets/theme.h"

#include "core/base/text.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QMap>
#include <QPalette>
#include <QProxyStyle>

namespace toolsluice::gui {

namespace {

ColorScheme schemeInForce = ColorScheme::Light;
ColorScheme schemeOfSystem = ColorScheme::Light;
bool followsSystem = false;

void applyColors(ColorScheme scheme);

class BaseStyle : public QProxyStyle {
public:
    BaseStyle() : QProxyStyle("Fusion") {}

    using QProxyStyle::polish;

    /// Once the app sets a palette, no event carries the desktop's. Qt still passes it here whenever it may
    /// have changed.
    void polish(QPalette& system) override {
        QProxyStyle::polish(system);
        const bool isDark = system.window().color().lightness() < system.windowText().color().lightness();
        schemeOfSystem = isDark ? ColorScheme::Dark : ColorScheme::Light;
        const auto follow = [] {
            if (followsSystem && schemeOfSystem != schemeInForce) {
                applyColors(schemeOfSystem);
            }
        };
        QMetaObject::invokeMethod(this, follow, Qt::QueuedConnection);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        // Scrolling a page must not change the choice that passes under the pointer.
        return hint == SH_ComboBox_AllowWheelScrolling ? 0
                                                       : QProxyStyle::styleHint(hint, option, widget, data);
    }
};

const Theme& lightTheme() {
    static const Theme light{.surface = 0xffffff,
                             .panel = 0xfafbfc,
                             .sidebar = 0xf3f4f7,
                             .raised = 0xf4f5f7,
                             .selection = 0xe9effd,
                             .line = 0xe1e4ea,
                             .outline = 0xc6ccd6,
                             .text = 0x1c212b,
                             .muted = 0x5c6678,
                             .disabled = 0x9aa2b0,
                             .accent = 0x2456d6,
                             .onAccent = 0xffffff,
                             .chosen = 0x1c212b,
                             .onChosen = 0xffffff,
                             .chartCalls = 0x9db5ec,
                             .chartBlocks = 0xd64545,
                             .blue = {0x2150c8, 0xdfe8fb, 0xb3c6f3},
                             .green = {0x16663a, 0xdff3e6, 0xa5d8b8},
                             .yellow = {0x735600, 0xfff5d6, 0xeed488},
                             .orange = {0x96400a, 0xfde6d0, 0xf2bd8e},
                             .red = {0xa81c1c, 0xfde2e1, 0xf0b0ad}};
    return light;
}

const Theme& darkTheme() {
    static const Theme dark{.surface = 0x1b1e25,
                            .panel = 0x1f232b,
                            .sidebar = 0x15181e,
                            .raised = 0x292e38,
                            .selection = 0x25314d,
                            .line = 0x303642,
                            .outline = 0x4a5262,
                            .text = 0xe7eaf0,
                            .muted = 0xa3acbc,
                            .disabled = 0x697283,
                            .accent = 0x3d6be0,
                            .onAccent = 0xffffff,
                            .chosen = 0xe7eaf0,
                            .onChosen = 0x15181e,
                            .chartCalls = 0x4c68a8,
                            .chartBlocks = 0xee6a6a,
                            .blue = {0x93b4ff, 0x23304f, 0x3a5189},
                            .green = {0x7edaa2, 0x1a3626, 0x2d6143},
                            .yellow = {0xecce6e, 0x393116, 0x6a5a22},
                            .orange = {0xffb277, 0x422a16, 0x7a4b22},
                            .red = {0xff9d9a, 0x472023, 0x84383c}};
    return dark;
}

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.surface, colors.surface);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.disabled);
    }
    palette.setColor(QPalette::Base, colors.surface);
    palette.setColor(QPalette::AlternateBase, colors.panel);
    palette.setColor(QPalette::ToolTipBase, colors.surface);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::PlaceholderText, colors.muted);
    palette.setColor(QPalette::Link, colors.blue.text);
    palette.setColor(QPalette::Mid, colors.outline);
    return palette;
}

/// The style sheet names each colour as {name}.
QString styleSheetOf(const Theme& colors) {
    QMap<QString, QColor> named{
        {"surface", colors.surface},   {"panel", colors.panel},   {"sidebar", colors.sidebar},
        {"raised", colors.raised},     {"line", colors.line},     {"selection", colors.selection},
        {"outline", colors.outline},   {"text", colors.text},     {"muted", colors.muted},
        {"disabled", colors.disabled}, {"accent", colors.accent}, {"accentHover", colors.accent.darker(112)},
        {"onAccent", colors.onAccent}, {"focus", colors.focus()}};
    const QMap<QString, ToneColors> tones{{"blue", colors.blue},
                                          {"green", colors.green},
                                          {"yellow", colors.yellow},
                                          {"orange", colors.orange},
                                          {"red", colors.red}};
    for (auto tone = tones.begin(); tone != tones.end(); ++tone) {
        named[tone.key() + "Text"] = tone->text;
        named[tone.key() + "Fill"] = tone->fill;
        named[tone.key() + "Border"] = tone->border;
    }
    QFile file(":/style/toolsluice.qss");
    QString sheet = file.open(QFile::ReadOnly) ? toQString(file.readAll()) : QString();
    for (auto color = named.begin(); color != named.end(); ++color) {
        sheet.replace('{' + color.key() + '}', color->name());
    }
    return sheet;
}

void applyColors(ColorScheme scheme) {
    schemeInForce = scheme;
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
    // With each new style, Windows and macOS give these a font of their own.
    for (const char* widgets : {"QAbstractItemView", "QHeaderView", "QMenu", "QMenuBar"}) {
        if (QApplication::font(widgets) != QApplication::font()) {
            QApplication::setFont(QApplication::font(), widgets);
        }
    }
}

/// Keeps the size that the user chose for the desktop, unless it is too small for our captions.
QFont interfaceFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::GeneralFont);
    font.setFamilies({"Inter", font.family()});
    font.setPointSizeF(std::max(font.pointSizeF(), 9.75));
    return font;
}

void installStyle() {
    qApp->setStyleSheet({});
    QApplication::setStyle(new BaseStyle);
    QApplication::setFont(interfaceFont());
}

QFont scaledBy(QFont font, qreal factor) {
    font.setPointSizeF(font.pointSizeF() * factor);
    return font;
}

} // namespace

ToneColors Theme::colors(Tone tone) const {
    switch (tone) {
    case Tone::Accent:
        return blue;
    case Tone::Good:
        return green;
    case Tone::Warning:
        return yellow;
    case Tone::Caution:
        return orange;
    case Tone::Danger:
        return red;
    case Tone::Neutral:
        break;
    }
    return {muted, raised, outline};
}

const Theme& theme() {
    return schemeInForce == ColorScheme::Dark ? darkTheme() : lightTheme();
}

void applyTheme(ColorScheme scheme) {
    followsSystem = false;
    installStyle();
    applyColors(scheme);
}

void followSystemTheme() {
    followsSystem = true;
    installStyle();
    applyColors(schemeOfSystem);
}

void chooseScheme(std::optional<ColorScheme> scheme) {
    followsSystem = !scheme;
    applyColors(scheme.value_or(schemeOfSystem));
}

QFont monoFont() {
    QFont font = scaledBy(QApplication::font(), 0.96);
    font.setFamilies({"JetBrains Mono", "DejaVu Sans Mono", "Cascadia Mono", "Consolas", "Menlo",
                      QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
    // Ligatures would redraw `->` and `!=` in text that must be read exactly.
    font.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
    return font;
}

QFont smallFont() {
    return scaledBy(QApplication::font(), 0.92);
}

QFont semibold(QFont font) {
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace toolsluice::gui
