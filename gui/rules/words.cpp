#include "gui/rules/words.h"

#include "gui/widgets/controls.h"

#include <QAbstractItemView>
#include <QToolButton>
#include <QVBoxLayout>
#include <QWheelEvent>

#include <limits>

namespace toolsluice::gui {

namespace {

constexpr int narrowestWord = 34;
constexpr int widestPopup = 520;
/// Longer text is wider than any panel.
constexpr qsizetype measuredCharacters = 200;

} // namespace

WordPicker::WordPicker(const QString& objectName, const QString& accessibleName) {
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setFocusPolicy(Qt::StrongFocus);
    setMaxVisibleItems(18);
    makeInline(this);
    connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
}

QSize WordPicker::sizeHint() const {
    constexpr int arrowAndPadding = 32;
    return {fontMetrics().horizontalAdvance(currentText().left(measuredCharacters)) + arrowAndPadding,
            QComboBox::sizeHint().height()};
}

QSize WordPicker::minimumSizeHint() const {
    return {narrowestWord, sizeHint().height()};
}

void WordPicker::showPopup() {
    constexpr int scrollBarAndPadding = 36;
    view()->setMinimumWidth(std::min(widestPopup, view()->sizeHintForColumn(0) + scrollBarAndPadding));
    QComboBox::showPopup();
}

void WordPicker::wheelEvent(QWheelEvent* event) {
    // Scrolling past a rule must not rewrite it.
    event->ignore();
}

WordField::WordField(const QString& objectName, const QString& accessibleName, const QString& text) {
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setMaxLength(std::numeric_limits<int>::max());
    setText(text);
    setCursorPosition(0);
    makeInline(this);
    connect(this, &QLineEdit::textChanged, this, &QWidget::updateGeometry);
}

QSize WordField::sizeHint() const {
    constexpr int padding = 16;
    const QString shown = text().isEmpty() ? placeholderText() : text().left(measuredCharacters);
    return {std::max(narrowestWord, fontMetrics().horizontalAdvance(shown) + padding),
            QLineEdit::sizeHint().height()};
}

QSize WordField::minimumSizeHint() const {
    return {narrowestWord, sizeHint().height()};
}

QVBoxLayout* fillWithCard(QWidget* widget) {
    QFrame* card = makeSurface(Surface::Card);
    auto* outer = new QVBoxLayout(widget);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(card);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(10, 9, 10, 9);
    column->setSpacing(6);
    return column;
}

QToolButton* makeRemoveButton(const QString& objectName, const QString& accessibleName) {
    auto* button = new QToolButton;
    button->setObjectName(objectName);
    button->setText(QStringLiteral("×"));
    button->setAccessibleName(accessibleName);
    button->setToolTip(accessibleName);
    button->setFixedSize(22, 24);
    return button;
}

void retire(QWidget* widget) {
    if (widget) {
        // Disconnecting every receiver would include the style, which needs the destroyed() signal.
        if (widget->parent()) {
            widget->disconnect(widget->parent());
        }
        widget->setParent(nullptr);
        // Its layout may have queued a show, which would now open it as a window.
        widget->hide();
        widget->deleteLater();
    }
}

QLabel* makeUnitLabel() {
    QLabel* label = plainLabel({}, TextStyle::Strong);
    label->setObjectName("unit");
    return label;
}

void showUnit(QLabel* label, const Argument& argument) {
    label->setText(argument.unit());
    // Showing it before it has a parent would make it a window.
    if (label->text().isEmpty() || label->parentWidget() != nullptr) {
        label->setHidden(label->text().isEmpty());
    }
}

} // namespace toolsluice::gui
