#pragma once

#include "core/link/notices.h"

#include <QWidget>

class QPushButton;

namespace toolsluice::gui {

class Banner;
class Workspace;

/// Above every page: an unreadable config or a corrupt database for as long as it lasts, and each
/// alert until dismissed.
class AlertBar : public QWidget {
    Q_OBJECT

public:
    explicit AlertBar(Workspace& workspace, QWidget* parent = nullptr);

    /// Names the server whose page is shown, if any. An alert that the page shows itself is not repeated
    /// here.
    void setShownServer(const QString& name);

private:
    void refresh();
    bool isShownByPage(const link::Alert& alert) const;
    void showAlert(const link::Alert& alert);
    void checkDatabase();
    void askToSetAside();
    void setAside();

    Workspace& m_workspace;
    Banner* m_configProblem;
    Banner* m_corruption;
    Banner* m_alert;
    QPushButton* m_dismiss;
    /// Newest first.
    QList<link::Alert> m_unread;
    QString m_shownServer;
};

} // namespace toolsluice::gui
