#pragma once

#include "core/policy/presets/traits.h"

#include <QHash>

// What no general rule can know of a popular server. The data is in resources/servers.
namespace toolsluice::policy {

struct ToolNote {
    /// A sentence that says what the tool really does.
    QString why;
    std::optional<risk::Category> badge;
    /// Set and empty for a tool that raises no concern.
    std::optional<std::optional<Concern>> concern;
    std::vector<RiskyOption> riskyOptions;
    effects::ToolRoles roles;
};

struct ServerNotes {
    /// A server that lists all of these tools is this one.
    QStringList recognisedBy;
    QHash<QString, ToolNote> tools;
};

/// Null for most servers. Valid for as long as the program runs.
const ServerNotes* findServerNotes(const std::vector<Tool>& tools);

} // namespace toolsluice::policy
