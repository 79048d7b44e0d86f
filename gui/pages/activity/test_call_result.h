#pragma once

#include "core/gateway/test_call.h"
#include "gui/widgets/theme.h"

#include <QFrame>

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace toolsluice::gui {

/// What became of a test call: the decision, and what an agent would have read.
class TestCallResult : public QFrame {
    Q_OBJECT

public:
    explicit TestCallResult(QWidget* parent = nullptr);

    void showWaiting();
    void showStopped();
    void showOutcome(const Result<gateway::TestCallOutcome>& outcome);

signals:
    void rowRequested(qint64 id);

private:
    void present(Tone tone, const QString& title, const QString& text, qint64 rowId);

    QLabel* m_title;
    QPushButton* m_showRow;
    QProgressBar* m_busy;
    QPlainTextEdit* m_text;
    qint64 m_rowId = 0;
};

} // namespace toolsluice::gui
