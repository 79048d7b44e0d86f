#pragma once

#include "gui/pages/clients/found_tools.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QPushButton;

namespace toolsluice::gui {

class SignInPanel;

/// The policy that a server will get. If neither field is set, it keeps its own or gets the recommended one.
struct PolicyChoice {
    std::optional<policy::Preset> preset;
    std::optional<QString> path;
};

/// One server in the protect dialog: the policy to give it, and what that does to its tools.
class ProtectionCard : public QFrame {
    Q_OBJECT

public:
    ProtectionCard(Workspace& workspace, FoundTools& tools, SharedServer server, QWidget* parent = nullptr);

    const SharedServer& server() const { return m_server; }
    FirstPolicies::ForServer firstPolicy() const;
    /// A remote server must be asked whether it wants a sign-in, or wrapping it could lock the client out.
    bool mustBeProbed() const;
    bool needsSignIn() const;
    bool hasOwnPolicy() const;

private:
    PolicyChoice choice() const;
    void offerPolicies();
    void refresh();
    QString effectOn(const std::vector<policy::BadgedTool>& tools) const;

    Workspace& m_workspace;
    FoundTools& m_tools;
    SharedServer m_server;
    QComboBox* m_policy;
    std::vector<PolicyChoice> m_choices;
    QLabel* m_effect;
    QPushButton* m_scan;
    SignInPanel* m_signIn;
};

} // namespace toolsluice::gui
