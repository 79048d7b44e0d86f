#include "core/audit/hook_findings.h"

#include "core/store/config/built_in_servers.h"

namespace toolsluice::audit {

namespace {

using clients::HookStatus;
using risk::Severity;

constexpr const char* runsUnseen = "runs its own shell and edits files without Toolsluice seeing it. ";
constexpr const char* mayRunUnseen = "may run its own shell and edit files without Toolsluice seeing it. ";

Finding hookFinding(const clients::FoundHook& hook, Severity severity, const QString& rest,
                    Fix fix = {.kind = FixKind::OpenClients, .label = "Show in Clients"}) {
    const clients::Client& client = *hook.client;
    return {severity, client.id, client.name, (client.name + ' ' + rest).trimmed(), std::move(fix)};
}

Fix installingHook(const clients::Client& client, const QString& label) {
    return {.kind = FixKind::InstallHook,
            .label = label,
            .server = store::builtInServerName(client.id),
            .command = "toolsluice clients protect --built-in " + client.id};
}

Finding findMissingHook(const store::Config& config, const clients::FoundHook& hook) {
    // No hook can be installed until the user has mended the file.
    if (hook.problem) {
        return hookFinding(hook, Severity::High, mayRunUnseen + hook.problem->message);
    }
    const store::Server* server = store::findBuiltInServer(config, hook.client->id);
    const bool wasInstalled = server != nullptr && !server->builtIn.value().hookedFolder.isEmpty();
    return hookFinding(hook, Severity::High,
                       runsUnseen + (wasInstalled ? "Its hook is gone from " + hook.path + '.' : QString()),
                       installingHook(*hook.client, "Protect its built-in tools"));
}

} // namespace

std::optional<Finding> findInHook(const store::Config& config, const clients::FoundHook& hook) {
    switch (hook.status) {
    case HookStatus::NotInstalled:
        return findMissingHook(config, hook);
    case HookStatus::Outdated:
        return hookFinding(hook, Severity::High,
                           mayRunUnseen +
                               QString("Its hook was edited, or belongs to another copy of Toolsluice."),
                           installingHook(*hook.client, "Update its hook"));
    case HookStatus::NeedsTrust:
    case HookStatus::SwitchedOff:
        return hookFinding(hook, Severity::High, runsUnseen + hook.toDo);
    case HookStatus::Installed:
        break;
    }
    const store::Grant* grant =
        config.findGrant(store::builtInServerName(hook.client->id), hook.client->name);
    if (grant != nullptr && grant->isRevoked) {
        return hookFinding(hook, Severity::Low,
                           "cannot use its built-in tools, because its access was revoked.");
    }
    return std::nullopt;
}

ServerAudit allowForHook(ServerAudit audited, const ServerView& view, const clients::FoundHook& hook) {
    ServerSummary& summary = audited.summary;
    summary.name = view.server.name;
    summary.builtInOf = hook.client->name;
    summary.clients = {hook.client->name};
    if (hook.status != HookStatus::Installed) {
        summary.reach = reachOfAll(view, Extent::NotSeen);
    }
    if (!hook.isInstalled()) {
        return {.summary = std::move(summary)};
    }
    return audited;
}

} // namespace toolsluice::audit
