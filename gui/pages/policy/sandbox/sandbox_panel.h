#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace toolsluice::gui {

class PolicyDraft;
class SandboxDraft;

/// Beside a sandbox's lists: what else the server sees, and what the sandbox cannot enforce.
class SandboxPanel : public QWidget {
    Q_OBJECT

public:
    SandboxPanel(const PolicyDraft& draft, SandboxDraft& sandbox);

    void refresh();

signals:
    void packagesDropped();

private:
    void confirmFetchingAgain();

    const PolicyDraft& m_draft;
    SandboxDraft& m_sandbox;
    QLabel* m_runtime;
    QLabel* m_project;
    QLabel* m_gaps;
    QLabel* m_ownFiles;
    QPushButton* m_fetchAgain;
};

} // namespace toolsluice::gui
