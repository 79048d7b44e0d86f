#pragma once

#include <QFrame>

class QPushButton;

namespace toolsluice::gui {

class Countdown;
class ElidedLabel;
class Workspace;

/// Names the oldest held call, and leads to its prompt. It has no answers, since it cannot show the whole
/// call.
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
    Countdown* m_countdown;
    QPushButton* m_review;
};

} // namespace toolsluice::gui
