#pragma once

#include "core/store/state/ledger.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace toolsluice::gui {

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
    /// Runs only while something is used, since that drains without any news.
    QTimer m_drain;
};

} // namespace toolsluice::gui
