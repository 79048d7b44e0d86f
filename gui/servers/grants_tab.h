#pragma once

#include "core/store/policies/policy_files.h"
#include "gui/state/commands/log_commands.h"

#include <QWidget>

class QLabel;
class QScrollArea;

namespace toolsluice::gui {

class ConnectDialog;
class GatewayController;
class Workspace;

/// The clients that have access to one server.
class GrantsTab : public QWidget {
    Q_OBJECT

public:
    GrantsTab(Workspace& workspace, GatewayController& gateway, QString server, QWidget* parent = nullptr);

signals:
    void observeRequested(const QString& grant);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refill();
    void showLastUses();
    QWidget* makeCard(const store::Grant& grant, const std::vector<store::NamedPolicy>& policies);
    QWidget* makePolicyChoice(const store::Grant& grant, const std::vector<store::NamedPolicy>& policies);
    QWidget* makeMoreButton(const store::Grant& grant);
    ConnectDialog* openConnectDialog(const QString& label);
    void confirmRevoking(const QString& label);
    void confirmRemoving(const QString& label);
    /// With no `path`, the grant gets the server's policy.
    void reviewSwitch(const QString& label, const std::optional<QString>& path,
                      const std::function<void()>& proceed);
    Reply<> reportingFailure();

    Workspace& m_workspace;
    GatewayController& m_gateway;
    QString m_server;
    /// Its one client comes through a hook, and so needs no config and no token.
    bool m_isBuiltIn;
    QScrollArea* m_cards;
    QHash<QString, QLabel*> m_useLabels;
    LastUses m_lastUses;
    bool m_isReadingLastUses = false;
    bool m_areLastUsesStale = false;
};

} // namespace toolsluice::gui
