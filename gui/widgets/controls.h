#pragma once

#include "gui/widgets/theme.h"

#include <QFrame>
#include <QLabel>
#include <QList>
#include <QPushButton>
#include <QString>

class QLayout;
class QPlainTextEdit;
class QProgressBar;
class QScrollArea;
class QWidget;

namespace toolsluice::gui {

enum class TextStyle {
    Body,
    Strong,
    Muted,
    /// Small and muted.
    Caption,
    /// A page's or a dialog's name.
    Title,
    /// Small capitals above a group.
    Section,
    Code,
    CodeTitle,
};

/// Also makes the label show its text as it is, never as markup.
void setTextStyle(QLabel* label, TextStyle style);

/// A label that never reads its text as markup. Pass untrusted text through visibleText() as well.
QLabel* plainLabel(const QString& text = {}, TextStyle style = TextStyle::Body, QWidget* parent = nullptr);

/// A plainLabel that wraps, can be selected, and does not widen its layout for a long word.
QLabel* paragraph(const QString& text = {}, TextStyle style = TextStyle::Body, QWidget* parent = nullptr);

/// Colours a label's text, or a card's fill and border.
void setTone(QWidget* widget, Tone tone);

enum class ButtonStyle { Normal, Primary, Danger, Link };

void setButtonStyle(QPushButton* button, ButtonStyle style);

QPushButton* makeButton(const QString& text, const QString& objectName,
                        ButtonStyle style = ButtonStyle::Normal, QWidget* parent = nullptr);
/// What makeButton() does to its button, for a subclass.
void setUpButton(QPushButton* button, const QString& objectName, ButtonStyle style);

/// A button that opens its menu(), which is empty.
QPushButton* makeMenuButton(const QString& text, const QString& objectName);
/// `text` for a button that has a menu, kept clear of its arrow.
QString withRoomForArrow(const QString& text);

enum class Surface {
    /// Rounded and outlined.
    Card,
    /// The bar across the top of a page, 56 pixels high.
    Header,
    Footer,
    /// The detail panel to the right of a list.
    Panel,
    Sidebar,
};

/// The new frame has no layout.
QFrame* makeSurface(Surface surface, QWidget* parent = nullptr);

/// A read-only box for output, JSON or a command.
QPlainTextEdit* makeCodeBox(const QString& objectName, const QString& accessibleName);
/// Fixes the height of `box` at that many lines of its present font.
void setVisibleLines(QPlainTextEdit* box, int lines);

/// A thin bar for work of unknown length.
QProgressBar* makeBusyBar();

/// Gives a field or a combo box the compact look of a word in a sentence.
void makeInline(QWidget* control);

/// Outlines a card that a link has led to.
void setHighlighted(QWidget* card, bool isHighlighted);

/// Marks a field whose value is refused. Say why in words beside it.
void setInvalid(QWidget* field, bool isInvalid);

/// `text` for setToolTip(), which would otherwise guess whether it is markup.
QString plainToolTip(const QString& text);

/// `text` for a menu, button or tab, where `&` would otherwise mark a shortcut.
QString withoutMnemonics(QString text);

/// One line of plain text that gives way with an ellipsis, and then shows the whole as a tooltip.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(TextStyle style, Qt::TextElideMode mode = Qt::ElideRight, QWidget* parent = nullptr);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_mode;
};

/// `field` under its label, which also becomes its accessible name. `beside` stands to the field's right.
QLayout* labelledField(const QString& label, QWidget* field, const QString& hint = {},
                       QWidget* beside = nullptr);

/// A column of cards that scrolls.
QScrollArea* makeCardList(int margin = 18);

/// Replaces the list's cards, of which some may stay. Safe to call from a slot of one of them.
void setCards(QScrollArea* list, const QList<QWidget*>& cards);

} // namespace toolsluice::gui
