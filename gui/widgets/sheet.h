#pragma once

#include "core/base/result.h"
#include "gui/widgets/controls.h"

#include <QDialog>
#include <QPointer>

#include <functional>

class QHBoxLayout;
class QVBoxLayout;

namespace toolsluice::gui {

class Banner;

/// The frame of every dialog: a title, a body and a row of buttons. It deletes itself when closed.
class Sheet : public QDialog {
    Q_OBJECT

public:
    Sheet(const QString& title, const QString& objectName, QWidget* parent, int width = 480);

    QVBoxLayout* body() const { return m_body; }
    void setTitle(const QString& title);
    /// To the left of the buttons.
    QPushButton* addLink(const QString& text, const QString& objectName);
    /// To the right of those added before.
    QPushButton* addButton(const QString& text, const QString& objectName,
                           ButtonStyle style = ButtonStyle::Normal);
    /// A button named "cancel" that rejects the dialog.
    QPushButton* addCancelButton(const QString& text);

    /// Disables the controls while a command runs, so that a second click cannot repeat it. A sheet that is
    /// closed meanwhile is not deleted, and so still gets the answer.
    void beginCommand();
    /// A sheet that was closed meanwhile is now deleted, or opens again to show a failure.
    void endCommand(bool hasSucceeded);
    /// Both of those, for a command that closes the sheet or shows its failure in `problem`. Returns what
    /// takes its answer.
    std::function<void(const Result<>&)> beginSaving(Banner* problem);

    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool isForward) override;

private:
    QLabel* m_title;
    QVBoxLayout* m_body;
    QHBoxLayout* m_buttons;
    QList<QPointer<QWidget>> m_disabled;
    QPointer<QWidget> m_focusBeforeCommand;
};

} // namespace toolsluice::gui
