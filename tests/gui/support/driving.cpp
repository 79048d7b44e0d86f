#include "tests/gui/support/driving.h"

#include "gui/review/change_list.h"
#include "gui/widgets/segmented_control.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>
#include <QToolButton>

namespace toolsluice::test {

namespace {

QWidget* visibleNow(QWidget* root, const QMetaObject& type, const QString& name) {
    const auto widgets = root->findChildren<QWidget*>(name.isEmpty() ? QString() : name);
    const auto found = std::ranges::find_if(
        widgets, [&](QWidget* widget) { return widget->isVisible() && type.cast(widget) != nullptr; });
    return found == widgets.end() ? nullptr : *found;
}

void require(bool holds, QWidget* root, const QString& problem) {
    if (!holds) {
        qFatal("%s\nShown:\n%s", qPrintable(problem), qPrintable(shownText(root)));
    }
}

/// An action stays enabled in a submenu that a user cannot open.
bool isWithinReach(const QMenu* menu, const QAction* wanted) {
    return std::ranges::any_of(menu->actions(), [&](const QAction* action) {
        return action->isEnabled() &&
               (action == wanted || (action->menu() != nullptr && isWithinReach(action->menu(), wanted)));
    });
}

} // namespace

QWidget* findVisible(QWidget* root, const QMetaObject& type, const QString& name) {
    QWidget* found = nullptr;
    require(eventually([&] { return (found = visibleNow(root, type, name)) != nullptr; }), root,
            QString("No %1 named '%2' is shown.").arg(type.className(), name));
    return found;
}

bool isShown(QWidget* root, const QString& name) {
    return visibleNow(root, QWidget::staticMetaObject, name) != nullptr;
}

void showWindow(QWidget& widget, QSize size) {
    widget.resize(size);
    widget.show();
    widget.activateWindow();
    require(QTest::qWaitForWindowActive(&widget, timeoutMs), &widget, "The window never became active.");
}

void click(QWidget* root, const QString& name) {
    QAbstractButton* button = nullptr;
    const auto isReady = [&] {
        button = static_cast<QAbstractButton*>(visibleNow(root, QAbstractButton::staticMetaObject, name));
        // A new button has no area to click until its layout has run.
        return button != nullptr && button->isEnabled() && !button->size().isEmpty();
    };
    require(eventually(isReady), root, QString("No enabled button named '%1' is shown.").arg(name));
    // A check box answers only on its indicator and its text, not across its whole width.
    QTest::mouseClick(button, Qt::LeftButton, {}, {std::min(8, button->width() / 2), button->height() / 2});
}

void typeInto(QWidget* field, const QString& text) {
    require(field->isEnabled(), field, "The field is disabled.");
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    if (text.isEmpty()) {
        QTest::keyClick(field, Qt::Key_Delete);
    }
    for (const char32_t character : text.toUcs4()) {
        if (character == '\n') {
            QTest::keyClick(field, Qt::Key_Return);
        } else {
            QTest::sendKeyEvent(QTest::Click, field, Qt::Key_unknown, QString::fromUcs4(&character, 1), {});
        }
    }
}

void typeInto(QWidget* root, const QString& name, const QString& text) {
    typeInto(find(root, name), text);
}

void choose(QWidget* control, const QString& text) {
    if (auto* segments = qobject_cast<gui::SegmentedControl*>(control)) {
        const int index = static_cast<int>(segments->labels().indexOf(text));
        require(index >= 0, control, "No segment reads " + text);
        QTest::mouseClick(segments, Qt::LeftButton, {}, segments->segmentRect(index).center());
        return;
    }
    auto* combo = qobject_cast<QComboBox*>(control);
    require(combo != nullptr && combo->isEnabled() && combo->findText(text) >= 0, control->window(),
            QString("'%1' does not offer '%2'.").arg(control->objectName(), text));
    combo->showPopup();
    combo->view()->setCurrentIndex(combo->model()->index(combo->findText(text), 0));
    QTest::keyClick(combo->view(), Qt::Key_Return);
}

void choose(QWidget* root, const QString& name, const QString& text) {
    choose(find(root, name), text);
}

QAction* findAction(QMenu* menu, const QString& nameOrText) {
    emit menu->aboutToShow();
    for (QAction* action : menu->actions()) {
        if (action->objectName() == nameOrText || action->text() == nameOrText) {
            return action;
        }
        if (QAction* nested = action->menu() != nullptr ? findAction(action->menu(), nameOrText) : nullptr) {
            return nested;
        }
    }
    return nullptr;
}

void chooseFromMenu(QWidget* root, const QString& buttonName, const QString& nameOrText) {
    auto* button = find<QAbstractButton>(root, buttonName);
    auto* push = qobject_cast<QPushButton*>(button);
    auto* tool = qobject_cast<QToolButton*>(button);
    QMenu* menu = push != nullptr ? push->menu() : tool != nullptr ? tool->menu() : nullptr;
    QAction* action = nullptr;
    const auto isOffered = [&] {
        action = findAction(menu, nameOrText);
        return action != nullptr && button->isEnabled() && isWithinReach(menu, action);
    };
    require(menu != nullptr && eventually(isOffered), root,
            QString("'%1' does not offer '%2'.").arg(buttonName, nameOrText));
    action->trigger();
}

void answerPathDialog(QWidget* root, const QString& path) {
    auto* dialog = find<QFileDialog>(root, "pathDialog");
    find<QLineEdit>(dialog, "fileNameEdit")->setText(path);
    static_cast<QDialog*>(dialog)->accept();
}

QString shownText(QWidget* root) {
    QStringList lines;
    for (const QWidget* widget : root->findChildren<QWidget*>()) {
        if (!widget->isVisible()) {
            continue;
        }
        for (const char* property : {"plainText", "currentText", "text"}) {
            if (const QString text = widget->property(property).toString(); !text.isEmpty()) {
                lines << text;
                break;
            }
        }
    }
    return lines.join('\n');
}

void screenshot(QWidget* widget, const QString& name) {
    if (const QString folder = qEnvironmentVariable("TOOLSLUICE_SCREENSHOTS"); !folder.isEmpty()) {
        // Layouts settle over a few turns of the event loop.
        QTest::qWait(150);
        widget->grab().save(folder + '/' + name + ".png");
    }
}

void applyLooser(QWidget* root) {
    click(root, "apply");
    click(root, "confirmChanges");
}

void openNotices(QWidget* root) {
    if (find<QAbstractButton>(root, "toggleNotices")->text() != "Hide") {
        click(root, "toggleNotices");
    }
}

QStringList changesShown(QWidget* root) {
    QStringList lines;
    for (const gui::ChangeList* list : root->findChildren<gui::ChangeList*>()) {
        lines << (list->isVisible() ? list->lines() : QStringList());
    }
    return lines;
}

} // namespace toolsluice::test
