#pragma once

#include "core/effects/environment.h"
#include "core/json/json_fwd.h"
#include "core/store/tools/tool_changes.h"
#include "core/tool/tool.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace toolsluice::engine {

/// Whose calls an Engine judges: one grant on one server.
struct Access {
    QString server;
    QString grant;
    /// As in the log's `session` column.
    QString session;
    /// Overrides the grant's policy and the server's.
    std::optional<QString> policyPath;
    /// Whether `session` limits count for this session alone, and not for its grant.
    bool hasOwnLimits = true;
    /// See store::environmentOf().
    effects::Environment environment;
    /// See store::Agent.
    QString clientProcess;
    /// False for a hook, whose client runs an allowed call itself.
    bool seesResults = true;
};

enum class CallKind { Tool, Resource, Prompt };

/// What a call of several rounds has been through already, and so is spared in the next.
struct CallCredit {
    bool wasApproved = false;
    bool wasCharged = false;
    bool wasAllowed = false;
};

/// What the server has said of the tool that is called.
struct ListedTool {
    /// Empty if this connection has not seen one. The stored definition then gives the badge.
    std::optional<Tool> definition;
    /// Those of its definitions that the user has not accepted.
    std::vector<store::ToolChange> changes;
    /// Why it could not be compared with the accepted definitions.
    std::optional<Error> checkFailure;
};

struct Call {
    CallKind kind = CallKind::Tool;
    /// As in the log's `method` column.
    QString method = "tools/call";
    /// Empty for other kinds of call.
    QString tool;
    /// An object, which is empty if the call has no arguments.
    SharedJson arguments;
    /// The same as the client wrote it, with every digit, for the approval prompt.
    QByteArray argumentsText;
    ListedTool listed;
    CallCredit credit;
};

} // namespace toolsluice::engine
