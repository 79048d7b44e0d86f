#pragma once

#include "gui/widgets/controls.h"

class QHBoxLayout;
class QPlainTextEdit;
class QProgressBar;

namespace toolsluice::gui {

/// Stands in for content that is empty, loading or failed, and says what to do next.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    explicit EmptyState(QWidget* parent = nullptr);

    /// `output`, such as a server's stderr, is shown in a box that scrolls.
    void setMessage(const QString& title, const QString& text, const QString& output = {});
    void setBusy(bool isBusy);
    QPushButton* addButton(const QString& text, const QString& objectName,
                           ButtonStyle style = ButtonStyle::Normal);

private:
    QLabel* m_title;
    QLabel* m_text;
    QProgressBar* m_progress;
    QPlainTextEdit* m_output;
    QHBoxLayout* m_buttons;
};

} // namespace toolsluice::gui
