#include "gui/state/refused_host.h"

#include "core/json/json.h"
#include "core/sandbox/suggestions.h"
#include "gui/state/amendment_builder.h"

namespace toolsluice::gui {

std::optional<RefusedHost> RefusedHost::of(const store::LogRow& row) {
    const bool isKept =
        row.method == sandbox::refusalMethod && row.redacted.isEmpty() && !row.policyPath.isEmpty();
    const auto refusal =
        isKept ? sandbox::Refusal::fromJson(parseJson(row.arguments).value_or(Json())) : std::nullopt;
    return refusal ? std::optional(RefusedHost{{row.server, row.policyPath}, *refusal}) : std::nullopt;
}

Result<Amendment> RefusedHost::planAllowing(const store::Home& home) const {
    AmendmentBuilder builder(home);
    const Result<policy::Layers> layers = builder.layersOf(use);
    if (!layers) {
        return failure(layers.error());
    }
    const store::Server* server = builder.config().findKnownServer(use.server);
    const auto* source = server != nullptr ? std::get_if<mcp::CommandSource>(&server->source) : nullptr;
    const sandbox::Command command = source != nullptr ? mcp::launchOf(*source) : sandbox::Command();
    for (const policy::Layer& layer : layers->all()) {
        policy::Policy after = layer.policy.policy();
        if (after.sandbox && !after.sandbox->reachesAllHosts) {
            after.sandbox->hosts << sandbox::entriesToAllow(refusal, after.sandbox->hosts, command);
        }
        const Result<> added =
            after == layer.policy.policy() ? Result<>() : builder.add(use, *layers, {layer, after});
        if (!added) {
            return failure(added.error());
        }
    }
    Amendment& amendment = builder.amendment();
    amendment.suitsReplay = false;
    amendment.notes << tr("The server can then send that host anything that it can read. It is restarted.");
    return amendment;
}

} // namespace toolsluice::gui
