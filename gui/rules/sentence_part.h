#pragma once

#include <QWidget>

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

} // namespace toolsluice::gui
