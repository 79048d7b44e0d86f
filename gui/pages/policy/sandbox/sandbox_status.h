#pragma once

#include <QWidget>

class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace toolsluice::gui {

class Banner;
class PolicyDraft;
class SandboxDraft;

/// Says how the trial of a sandbox goes, or what stands in its way, and what to do next.
class SandboxStatus : public QWidget {
    Q_OBJECT

public:
    SandboxStatus(const PolicyDraft& draft, SandboxDraft& sandbox);

    void refresh();

signals:
    void applyRequested();

private:
    void showOutcome();

    const PolicyDraft& m_draft;
    SandboxDraft& m_sandbox;
    Banner* m_banner;
    QPushButton* m_apply;
    QPushButton* m_again;
    QPushButton* m_anyway;
    QProgressBar* m_busy;
    QPlainTextEdit* m_output;
};

} // namespace toolsluice::gui
