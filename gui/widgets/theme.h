#pragma once

#include <QColor>
#include <QFont>

#include <optional>

namespace toolsluice::gui {

enum class ColorScheme { Light, Dark };

/// The meaning of a colour. Text or a shape must convey it too.
enum class Tone { Neutral, Accent, Good, Warning, Caution, Danger };

/// `text` has AA contrast on `fill` and on every surface of the theme.
struct ToneColors {
    QColor text;
    QColor fill;
    QColor border;
};

struct Theme {
    /// Pages, cards and fields.
    QColor surface;
    /// The detail panel beside a list.
    QColor panel;
    QColor sidebar;
    /// A control inside a sentence, and anything under the pointer.
    QColor raised;
    /// A selected row, which keeps its text colours.
    QColor selection;
    /// Between rows and around cards.
    QColor line;
    /// Around controls.
    QColor outline;
    QColor text;
    QColor muted;
    QColor disabled;
    /// The primary button and meters.
    QColor accent;
    QColor onAccent;
    /// The chosen segment of a control.
    QColor chosen;
    QColor onChosen;
    QColor chartCalls;
    QColor chartBlocks;

    ToneColors blue;
    ToneColors green;
    ToneColors yellow;
    ToneColors orange;
    ToneColors red;

    ToneColors colors(Tone tone) const;
    /// The ring around what the keyboard is on.
    QColor focus() const { return blue.text; }
};

/// The theme in force. Read it when painting, since it can change.
const Theme& theme();

/// Sets the application's style, palette, font and style sheet.
void applyTheme(ColorScheme scheme);
/// As applyTheme() with the desktop's scheme, now and whenever that changes.
void followSystemTheme();

/// After one of those two: only changes the colours. With nothing, they follow the desktop.
void chooseScheme(std::optional<ColorScheme> scheme);

/// For tool names, arguments and JSON.
QFont monoFont();
/// For second lines, captions and badges.
QFont smallFont();
QFont semibold(QFont font);

} // namespace toolsluice::gui
