#pragma once

#include "core/tool/argument_schema.h"

#include <QComboBox>
#include <QLineEdit>

class QLabel;
class QToolButton;
class QVBoxLayout;

// The controls that stand for words in a sentence.
namespace toolsluice::gui {

/// A piece of the rule editor. Each keeps the value that it was given and changes only what the user touches,
/// so showing a policy never alters it.
class SentencePart : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

signals:
    /// `typedIn` is the field that took a keystroke, so that a run of typing is one undo step; else null.
    void edited(const QObject* typedIn);
};

/// A pick-list as wide as its present choice.
class WordPicker : public QComboBox {
    Q_OBJECT

public:
    WordPicker(const QString& objectName, const QString& accessibleName);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    void showPopup() override;

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// A field that grows with its text.
class WordField : public QLineEdit {
    Q_OBJECT

public:
    WordField(const QString& objectName, const QString& accessibleName, const QString& text = {});

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
};

/// Fills `widget` with a card, and returns the card's layout.
QVBoxLayout* fillWithCard(QWidget* widget);

/// A small cross.
QToolButton* makeRemoveButton(const QString& objectName, const QString& accessibleName);

/// Takes a widget off the screen and out of its parent now, and deletes it once its own signal has returned.
void retire(QWidget* widget);

/// Stands after a number. Named "unit".
QLabel* makeUnitLabel();
/// The label is hidden if the schema gives no unit.
void showUnit(QLabel* label, const Argument& argument);

} // namespace toolsluice::gui
