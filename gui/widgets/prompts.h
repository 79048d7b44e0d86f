#pragma once

#include "gui/widgets/controls.h"

#include <QFileDialog>

#include <functional>
#include <vector>

// Questions that do not block the event loop. All text is shown as plain text.
namespace toolsluice::gui {

struct Choice {
    QString text;
    QString objectName;
    ButtonStyle style = ButtonStyle::Normal;
    /// Runs once the dialog has closed.
    std::function<void()> chosen;
};

/// A dialog named "question" with Cancel, which Escape picks, and then `choices`. Enter picks none of them.
/// It closes with `parent`, so pass the object that the choices use.
void ask(QWidget* parent, const QString& title, const QString& text, const std::vector<Choice>& choices);

/// A dialog named "message" with a Close button.
void tell(QWidget* parent, const QString& title, const QString& text);

/// A dialog named "progress" with Cancel, which opens only if the work takes a noticeable time. Make it the
/// work's context, so that cancelling drops the result, and delete it when the work ends.
QWidget* showProgress(QWidget* parent, const QString& title);

enum class PathKind { FileToOpen, FileToSave, Folder };

struct PathRequest {
    PathKind kind;
    QString title;
    /// A folder, or a file name to propose.
    QString start;
    /// Such as "Policies (*.json)".
    QString filter;
};

/// A file dialog named "pathDialog". `chosen` does not run if it is cancelled.
void choosePath(QWidget* parent, const PathRequest& request, std::function<void(const QString&)> chosen);

} // namespace toolsluice::gui
