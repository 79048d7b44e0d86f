#include "core/gateway/session_state.h"

#include "core/base/random.h"

namespace toolsluice::gateway {

SessionState::SessionState(Context& shared, const SessionOptions& options)
    : context(shared), identity{.id = QString::fromLatin1(randomBytes(8).toHex()),
                                .server = options.server,
                                .grant = options.grant,
                                .front = options.front},
      engine(shared, {.server = options.server,
                      .grant = options.grant,
                      .session = identity.id,
                      .policyPath = options.policyPath,
                      .hasOwnLimits = options.hasOwnLimits,
                      .isServerLocal = std::holds_alternative<mcp::CommandSource>(options.source),
                      .startingFolders = engine::startingFoldersOf(options.source)}),
      server(options.source, shared.clock()), tools(shared, options.server, server, options.listingTimeout) {}

engine::Snapshot SessionState::snapshot() {
    engine::Snapshot current = engine.snapshot();
    context.watch(current);
    return current;
}

policy::CompiledPolicy SessionState::listedPolicy() {
    static const policy::CompiledPolicy hidesAll(policy::Policy{
        .hide = {"*"}, .resources = policy::Permission::Deny, .prompts = policy::Permission::Deny});
    static const policy::CompiledPolicy hidesNothing(policy::Policy{.unlisted = policy::Permission::Allow});
    const engine::Snapshot current = snapshot();
    return current.observesUntil ? hidesNothing : current.policy.value_or(hidesAll);
}

} // namespace toolsluice::gateway
