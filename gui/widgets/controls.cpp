#include "gui/widgets/controls.h"

#include "core/base/text.h"

#include <QBoxLayout>
#include <QHelpEvent>
#include <QMenu>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QStyle>
#include <QStylePainter>
#include <QToolTip>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr int headerHeight = 56;
constexpr qsizetype longestToolTip = 1000;

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
    if (widget->property(name) == value) {
        return;
    }
    widget->setProperty(name, value);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

/// The style sheet's word for `value`, given one for each enumerator in order.
template <typename Enum>
QString wordFor(Enum value, const QStringList& words) {
    return words.at(static_cast<qsizetype>(value));
}

QFont headingFont(QFont font, qreal factor) {
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setWeight(QFont::Bold);
    return font;
}

QFont fontOf(TextStyle style) {
    switch (style) {
    case TextStyle::Strong:
        return semibold(QFont());
    case TextStyle::Caption:
        return smallFont();
    case TextStyle::Title:
        return headingFont(QFont(), 1.22);
    case TextStyle::Section: {
        QFont font = headingFont(QFont(), 0.84);
        font.setCapitalization(QFont::AllUppercase);
        font.setLetterSpacing(QFont::AbsoluteSpacing, 0.4);
        return font;
    }
    case TextStyle::Code:
        return monoFont();
    case TextStyle::CodeTitle:
        return headingFont(monoFont(), 1.1);
    case TextStyle::Body:
    case TextStyle::Muted:
        break;
    }
    return {};
}

} // namespace

void setTextStyle(QLabel* label, TextStyle style) {
    label->setTextFormat(Qt::PlainText);
    label->setFont(fontOf(style));
    setStyleProperty(label, "muted",
                     style == TextStyle::Muted || style == TextStyle::Caption || style == TextStyle::Section);
}

QLabel* plainLabel(const QString& text, TextStyle style, QWidget* parent) {
    auto* label = new QLabel(parent);
    setTextStyle(label, style);
    label->setText(text);
    return label;
}

QLabel* paragraph(const QString& text, TextStyle style, QWidget* parent) {
    QLabel* label = plainLabel(text, style, parent);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1);
    return label;
}

void setTone(QWidget* widget, Tone tone) {
    setStyleProperty(widget, "tone",
                     wordFor(tone, {"neutral", "accent", "good", "warning", "caution", "danger"}));
}

void setButtonStyle(QPushButton* button, ButtonStyle style) {
    setStyleProperty(button, "kind", wordFor(style, {"normal", "primary", "danger", "link"}));
}

void setUpButton(QPushButton* button, const QString& objectName, ButtonStyle style) {
    button->setObjectName(objectName);
    setButtonStyle(button, style);
    button->setAutoDefault(false);
    // A click leaves no focus ring behind; the keyboard still reaches the button.
    button->setFocusPolicy(Qt::TabFocus);
    if (style == ButtonStyle::Link) {
        button->setCursor(Qt::PointingHandCursor);
        button->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    }
}

QPushButton* makeButton(const QString& text, const QString& objectName, ButtonStyle style, QWidget* parent) {
    auto* button = new QPushButton(text, parent);
    setUpButton(button, objectName, style);
    return button;
}

QPushButton* makeMenuButton(const QString& text, const QString& objectName) {
    QPushButton* button = makeButton(withRoomForArrow(text), objectName);
    button->setMenu(new QMenu(button));
    return button;
}

QString withRoomForArrow(const QString& text) {
    return text + "   ";
}

QFrame* makeSurface(Surface surface, QWidget* parent) {
    auto* frame = new QFrame(parent);
    frame->setProperty("surface", wordFor(surface, {"card", "header", "footer", "panel", "sidebar"}));
    if (surface == Surface::Header) {
        frame->setMinimumHeight(headerHeight);
    }
    return frame;
}

QPlainTextEdit* makeCodeBox(const QString& objectName, const QString& accessibleName) {
    auto* box = new QPlainTextEdit;
    box->setObjectName(objectName);
    box->setAccessibleName(accessibleName);
    box->setFont(monoFont());
    box->setReadOnly(true);
    box->setTabChangesFocus(true);
    return box;
}

void setVisibleLines(QPlainTextEdit* box, int lines) {
    constexpr int frameAndPadding = 18;
    box->setFixedHeight(lines * box->fontMetrics().lineSpacing() + frameAndPadding);
}

QProgressBar* makeBusyBar() {
    auto* bar = new QProgressBar;
    bar->setAccessibleName(QProgressBar::tr("Working"));
    bar->setRange(0, 0);
    bar->setTextVisible(false);
    return bar;
}

void makeInline(QWidget* control) {
    setStyleProperty(control, "inline", true);
}

void setHighlighted(QWidget* card, bool isHighlighted) {
    setStyleProperty(card, "highlighted", isHighlighted);
}

void setInvalid(QWidget* field, bool isInvalid) {
    setStyleProperty(field, "invalid", isInvalid);
}

QString plainToolTip(const QString& text) {
    if (text.isEmpty()) {
        return {};
    }
    return "<p style='white-space:pre-wrap'>" +
           visibleText(shortened(text, longestToolTip), LineBreaks::Keep).toHtmlEscaped() + "</p>";
}

QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

ElidedLabel::ElidedLabel(TextStyle style, Qt::TextElideMode mode, QWidget* parent)
    : QLabel(parent), m_mode(mode) {
    setTextStyle(this, style);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {std::min(sizeHint().width(), 6 * fontMetrics().averageCharWidth()), sizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && sizeHint().width() > width()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    const QRect area = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(text()) <= area.width();
    QStylePainter(this).drawItemText(area, static_cast<int>(alignment()), palette(), isEnabled(),
                                     fits ? text() : fontMetrics().elidedText(text(), m_mode, area.width()),
                                     foregroundRole());
}

QLayout* labelledField(const QString& label, QWidget* field, const QString& hint, QWidget* beside) {
    field->setAccessibleName(label);
    field->setAccessibleDescription(hint);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(plainLabel(label, TextStyle::Strong));
    heading->addWidget(plainLabel(hint, TextStyle::Caption), 1);

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(field, 1);
    if (beside != nullptr) {
        row->addWidget(beside);
    }

    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addLayout(heading);
    column->addLayout(row);
    return column;
}

QScrollArea* makeCardList(int margin) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(8);
    column->addStretch();

    auto* list = new QScrollArea;
    list->setWidget(content);
    list->setWidgetResizable(true);
    list->setFocusPolicy(Qt::NoFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

void setCards(QScrollArea* list, const QList<QWidget*>& cards) {
    auto* column = static_cast<QVBoxLayout*>(list->widget()->layout());
    while (QWidget* card = column->itemAt(0)->widget()) {
        column->removeWidget(card);
        if (!cards.contains(card)) {
            card->hide();
            card->deleteLater();
        }
    }
    for (QWidget* card : cards) {
        column->insertWidget(column->count() - 1, card);
        card->show();
    }
}

} // namespace toolsluice::gui
