#pragma once

#include "core/store/log/log_learning.h"
#include "gui/widgets/banner.h"

#include <QTimer>

namespace toolsluice::gui {

class Workspace;

/// Says what a draft would have changed about the logged calls, and lists those calls.
class ReplayNotice : public Banner {
    Q_OBJECT

public:
    ReplayNotice(Workspace& workspace, QString server, QWidget* parent = nullptr);

    /// `draft` is of the policy at `path`. With none, the notice hides.
    void follow(const QString& path, std::optional<policy::Policy> draft);

signals:
    void rowRequested(qint64 id);

private:
    void replaySoon();
    void replay();
    void present(Result<store::LogReplay> replayed);
    void listChanges();

    Workspace& m_workspace;
    QString m_server;
    QString m_path;
    std::optional<policy::Policy> m_draft;
    store::LogReplay m_replay;
    QPushButton* m_show;
    QTimer m_pause;
    bool m_isReplaying = false;
    bool m_isStale = false;
};

} // namespace toolsluice::gui
