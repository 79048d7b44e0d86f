#pragma once

#include "core/effects/environment.h"
#include "core/policy/presets/badged_tool.h"
#include "core/risk/exposure.h"
#include "core/risk/poison.h"
#include "core/store/tools/tool_changes.h"

namespace toolsluice::audit {

struct AuditedTool {
    policy::BadgedTool badged;
    std::vector<risk::PoisonWarning> warnings;
    /// The names of its top-level arguments.
    QStringList keys;
    /// What its definition takes of an agent's context.
    qint64 tokens = 0;
    risk::DataFlows flows;
};

/// What is stored of one server.
struct ServerView {
    store::Server server;
    /// Nothing until they have been listed. Withheld tools are left out, since no agent sees them.
    std::optional<std::vector<AuditedTool>> tools;
    QStringList withheld;
    /// Those whose new definition is in use.
    QStringList changed;
    QStringList added;
    /// It reads no disk, and has a made-up project.
    effects::Environment environment;

    std::vector<policy::BadgedTool> badgedTools() const;
};

Result<ServerView> viewServer(store::Database& database, const store::Config& config,
                              const store::Server& server);
/// For a client that has no built-in server yet. `client` is its id.
ServerView viewKnownBuiltInTools(const QString& client);

} // namespace toolsluice::audit
