#pragma once

#include <QFrame>

class QPushButton;

namespace toolsluice::gui {

class AnswerButtons;
class Countdown;
class ElidedLabel;
class Workspace;

/// The oldest held call, with its answers. Hidden while none waits.
class WaitingBanner : public QFrame {
    Q_OBJECT

public:
    explicit WaitingBanner(Workspace& workspace, QWidget* parent = nullptr);

signals:
    /// The user wants the whole prompt.
    void reviewRequested(qint64 logRowId);

private:
    void refresh();

    Workspace& m_workspace;
    qint64 m_shownRowId = 0;
    ElidedLabel* m_summary;
    ElidedLabel* m_arguments;
    Countdown* m_countdown;
    QPushButton* m_review;
    AnswerButtons* m_buttons;
};

} // namespace toolsluice::gui
