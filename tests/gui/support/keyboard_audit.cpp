#include "tests/gui/support/keyboard_audit.h"

#include "gui/widgets/theme.h"
#include "tests/gui/support/contrast.h"
#include "tests/support/harness.h"

#include <QAbstractButton>
#include <QApplication>
#include <QRegularExpression>
#include <QTest>

#include <algorithm>

namespace toolsluice::test {

namespace {

bool isAnyOf(const QWidget* widget, std::initializer_list<const char*> classes) {
    return std::ranges::any_of(classes, [widget](const char* name) { return widget->inherits(name); });
}

/// Not a part of another control, such as a field's clear button.
bool isControl(const QWidget* widget) {
    const auto classes = {"QAbstractButton", "QAbstractItemView", "QAbstractSpinBox", "QComboBox",
                          "QLineEdit",       "QPlainTextEdit",    "QTextEdit"};
    const bool takesInput = isAnyOf(widget, classes) || (widget->focusPolicy() & Qt::TabFocus) != 0;
    return takesInput && widget->isVisible() && widget->isEnabled() && widget->focusProxy() == nullptr &&
           !isAnyOf(widget->parentWidget(), classes);
}

bool hasSpokenName(const QWidget* control) {
    const auto* button = qobject_cast<const QAbstractButton*>(control);
    const QString name =
        control->accessibleName().isEmpty() && button != nullptr ? button->text() : control->accessibleName();
    return name.contains(QRegularExpression("\\p{L}"));
}

/// More than a text cursor must change, and to a colour that stands out from the page.
bool showsItsFocus(QWidget* control) {
    constexpr int fewestPixels = 40;
    const QImage focused = control->grab().toImage();
    control->clearFocus();
    const QImage plain = control->grab().toImage();
    control->setFocus(Qt::OtherFocusReason);
    int pixels = 0;
    for (int y = 0; y < focused.height() && pixels < fewestPixels; ++y) {
        for (int x = 0; x < focused.width(); ++x) {
            const bool hasChanged = plain.valid(x, y) && focused.pixel(x, y) != plain.pixel(x, y);
            pixels += int(hasChanged && contrastOf(focused.pixel(x, y), gui::theme().surface) >= 3 &&
                          contrastOf(focused.pixel(x, y), plain.pixel(x, y)) >= 1.5);
        }
    }
    return pixels >= fewestPixels;
}

QString faultOf(const QWidget* control, const QString& fault) {
    return QString("%1 '%2' %3").arg(control->metaObject()->className(), control->objectName(), fault);
}

} // namespace

QStringList keyboardFaultsOf(QWidget* window) {
    // Qt calls a dialog active as soon as its parent is, which is before it has the focus.
    const auto takesFocus = [window] {
        window->activateWindow();
        QCoreApplication::processEvents();
        return QApplication::activeWindow() == window;
    };
    if (!eventually(takesFocus)) {
        return {"The window never became active."};
    }
    QStringList faults;
    QWidgetList reached;
    for (;;) {
        QTest::keyClick(window->focusWidget() != nullptr ? window->focusWidget() : window, Qt::Key_Tab);
        QWidget* control = window->focusWidget();
        if (control == nullptr || reached.contains(control)) {
            break;
        }
        reached << control;
        if (!showsItsFocus(control)) {
            faults << faultOf(control, "does not show its focus");
        }
    }
    for (const QWidget* control : window->findChildren<QWidget*>()) {
        if (control->window() != window || !isControl(control)) {
            continue;
        }
        if (!reached.contains(control)) {
            faults << faultOf(control, "is not reached by Tab");
        }
        if (!hasSpokenName(control)) {
            faults << faultOf(control, "has no accessible name");
        }
    }
    return reached.isEmpty() ? QStringList{"Nothing takes the focus."} : faults;
}

} // namespace toolsluice::test
