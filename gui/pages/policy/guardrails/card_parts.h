#pragma once

#include "gui/widgets/theme.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QScrollArea;

// What the cards of the Guardrails tab have in common.
namespace toolsluice::gui {

constexpr int chipGap = 7;
constexpr int chipLineHeight = 24;
/// Of a longer list, a card shows the end, where new entries go.
constexpr qsizetype mostChips = 40;

/// "a, b and 3 more", safe to show.
QString firstFew(const QStringList& names);

/// "from Every server", to follow the chips of that layer.
QLabel* makeOriginLabel(const QString& origin);

/// Lays out `row` as `title`, and returns the layout for the rest.
QBoxLayout* startTitledRow(QWidget* row, const QString& title);
/// Gives the titles of such rows the width of the widest.
void alignRowTitles(const QWidgetList& rows);

/// It scrolls `column` up and down only.
QScrollArea* makeColumnScroller(QWidget* column);
/// Lays out a tab as its cards, and to their right a panel that holds `panelColumn`. Returns the panel.
QWidget* layOutCardsAndPanel(QWidget* tab, QScrollArea* cards, QWidget* panelColumn);

/// The label is hidden while there is no text.
void showCardNote(QLabel* label, Tone tone, const QString& text);
void showCardWarnings(QLabel* label, const QStringList& warnings);

} // namespace toolsluice::gui
