#pragma once

#include "core/policy/presets/recommend.h"
#include "core/store/config/home.h"

#include <QMap>

// What the user's agents can do, tool by tool.
namespace toolsluice::gui {

struct ServerReach {
    QString name;
    std::vector<policy::BadgedTool> tools;
    /// Clients that reach it directly, or whose calls are only being observed.
    QStringList uncheckedClients;
    /// The policy file of each client that goes through the gateway. Empty until first contact writes one.
    QMap<QString, QString> policyPaths;
    /// Those of `tools`, in any order. They show which guardrails judge a tool.
    std::vector<Tool> definitions;
};

struct ToolReach {
    QString server;
    policy::BadgedTool tool;
    /// Such as "Cursor: anything · Zed: 10 per minute".
    QString access;
    /// Some client may call it with no rule or guardrail of any layer in the way.
    bool isUncovered = false;

    bool needsRule() const { return isUncovered && risk::severityOf(tool.category) >= risk::Severity::High; }
};

/// Sorts the tools that need a rule first, and then by risk. It reads the policy files.
std::vector<ToolReach> listReach(const store::Home& home, const std::vector<ServerReach>& servers);

} // namespace toolsluice::gui
