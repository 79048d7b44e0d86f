#include "core/audit/hook_findings.h"

#include "core/store/config/built_in_servers.h"

namespace toolsluice::audit {

namespace {

using clients::HookStatus;
using risk::Severity;

Finding hookFinding(const clients::FoundHook& hook, Severity severity, const QString& rest,
                    const QString& label = "Show in Clients") {
    const clients::Client& client = *hook.client;
    return {severity,
            client.id,
            client.name,
            (client.name + ' ' + rest).trimmed(),
            {.kind = FixKind::OpenClients, .label = label}};
}

/// Never having had a hook is Low, since the client's own prompts still stand and nobody relies on ours.
Finding findMissingHook(const store::Config& config, const clients::FoundHook& hook) {
    const store::Server* server = store::findBuiltInServer(config, hook.client->id);
    const bool wasInstalled = server != nullptr && !server->builtIn.value().hookedFolder.isEmpty();
    const Severity severity = wasInstalled ? Severity::Medium : Severity::Low;
    if (hook.problem) {
        return hookFinding(hook, severity, "may use its built-in tools unseen. " + hook.problem->message);
    }
    return hookFinding(hook, severity,
                       wasInstalled
                           ? "no longer has its hook in " + hook.path + ", so its built-in tools are unseen."
                           : "uses its built-in tools unseen, such as its shell: it has no hook.",
                       "Switch it on in Clients");
}

} // namespace

std::optional<Finding> findInHook(const store::Config& config, const clients::FoundHook& hook) {
    switch (hook.status) {
    case HookStatus::NotInstalled:
        return findMissingHook(config, hook);
    case HookStatus::Outdated:
        return hookFinding(hook, Severity::Medium,
                           "has an outdated hook, so calls of its built-in tools may fail or go unseen. " +
                               hook.toDo);
    case HookStatus::NeedsTrust:
        return hookFinding(hook, Severity::Medium,
                           "does not trust its hook yet, so its built-in tools are unseen. " + hook.toDo);
    case HookStatus::SwitchedOff:
        return hookFinding(hook, Severity::Medium,
                           "has hooks switched off, so its built-in tools are unseen. " + hook.toDo);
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

void allowForHook(ServerAudit& audited, const ServerView& view,
                  const std::vector<clients::FoundHook>& hooks) {
    const auto hook = std::ranges::find(hooks, view.server.builtIn.value().client,
                                        [](const clients::FoundHook& each) { return each.client->id; });
    if (hook == hooks.end() || !hook->isInstalled()) {
        audited = {.summary = {.name = view.server.name, .isKnown = true}};
    }
    if (hook != hooks.end() && hook->status != HookStatus::Installed) {
        audited.summary.reach = reachOfAll(view, Extent::NotSeen);
        audited.summary.clients = {hook->client->name};
    }
}

} // namespace toolsluice::audit
