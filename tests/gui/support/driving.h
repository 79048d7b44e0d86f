#pragma once

#include "tests/support/harness.h"

#include <QFloat16> // GCC needs the whole type to compare Json values in QCOMPARE.
#include <QWidget>

class QAction;
class QMenu;

// Works the real widgets as a person would. A control that is missing, hidden or disabled ends the test.
namespace toolsluice::test {

/// Waits for a visible widget of that class and object name below `root`, dialogs included.
QWidget* findVisible(QWidget* root, const QMetaObject& type, const QString& name);

/// An empty `name` matches any.
template <typename Widget = QWidget>
Widget* find(QWidget* root, const QString& name = {}) {
    return static_cast<Widget*>(findVisible(root, Widget::staticMetaObject, name));
}

/// Whether such a widget is visible now.
bool isShown(QWidget* root, const QString& name);

/// Shows `widget` as the active window.
void showWindow(QWidget& widget, QSize size = {1360, 820});

/// Clicks a button once it is enabled.
void click(QWidget* root, const QString& name);

/// Replaces the text of a line edit, text box, spin box or editable combo box, by keys.
void typeInto(QWidget* field, const QString& text);
void typeInto(QWidget* root, const QString& name, const QString& text);

/// Picks the item of a combo box, or the segment of a SegmentedControl, that has this text.
void choose(QWidget* control, const QString& text);
void choose(QWidget* root, const QString& name, const QString& text);

/// The action of a menu, or of its submenus, with this object name or text. Null if there is none.
QAction* findAction(QMenu* menu, const QString& nameOrText);

/// Picks from the menu of a button.
void chooseFromMenu(QWidget* root, const QString& buttonName, const QString& nameOrText);

/// Clicks Apply, and confirms the review that a looser draft opens.
void applyLooser(QWidget* root);

/// Opens the line of notices, so that their texts and buttons show.
void openNotices(QWidget* root);

/// The lines of the visible lists of changes, such as "Looser: t: Ask → Allow".
QStringList changesShown(QWidget* root);

/// Answers the dialog of gui::choosePath().
void answerPathDialog(QWidget* root, const QString& path);

/// The text of all visible labels, buttons and fields below `root`, a line each.
QString shownText(QWidget* root);

/// Saves NAME.png if $TOOLSLUICE_SCREENSHOTS names a folder.
void screenshot(QWidget* widget, const QString& name);

} // namespace toolsluice::test
