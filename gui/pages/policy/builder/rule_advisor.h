#pragma once

#include "core/store/state/ledger.h"

#include <QObject>
#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace toolsluice::gui {

class DraftWarnings;
class PolicyDraft;
class RuleSetEditor;
class Workspace;

/// How much of one limit is used now, with a way to start it afresh.
class LimitMeter : public QWidget {
    Q_OBJECT

public:
    LimitMeter(Workspace& workspace, QString server);

    void setLimit(const policy::Limit& limit);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void confirmReset();
    void reset();
    void showUse(const Result<std::vector<store::LimitUse>>& uses);
    QString wordsFor(const store::LimitUse& use) const;

    Workspace& m_workspace;
    QString m_server;
    policy::Limit m_limit;
    QProgressBar* m_bar;
    QLabel* m_text;
    QPushButton* m_reset;
    /// Polls while part of the limit is used, since charges expire without a signal.
    QTimer m_drain;
};

/// Puts what the rules alone do not show on an editor's cards: their warnings, and each limit's present use.
class RuleAdvisor : public QObject {
    Q_OBJECT

public:
    /// Belongs to `editor`.
    RuleAdvisor(RuleSetEditor& editor, const PolicyDraft& draft, const DraftWarnings& warnings);

private:
    void showWarnings();
    void showLimitUse();

    RuleSetEditor& m_editor;
    const PolicyDraft& m_draft;
    const DraftWarnings& m_warnings;
};

} // namespace toolsluice::gui
