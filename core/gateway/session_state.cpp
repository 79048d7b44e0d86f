#include "core/gateway/session_state.h"

#include "core/base/random.h"
#include "core/engine/confinement.h"
#include "core/platform/client_process.h"
#include "core/store/config/local_environment.h"

#include <QDir>

namespace toolsluice::gateway {

namespace {

/// Only over stdio has the client started this process, and so chosen its folder.
effects::Environment environmentFor(const SessionOptions& options) {
    const QString folder = QDir::currentPath();
    effects::Environment environment = store::environmentOf(options.source, folder);
    if (options.front == link::Front::Stdio) {
        environment.project = store::localProjectIn(folder);
    }
    return environment;
}

/// Over HTTP only the label tells clients apart.
QString clientProcessFor(link::Front front) {
    return front == link::Front::Stdio ? platform::clientProcess() : QString();
}

} // namespace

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
                      .environment = environmentFor(options),
                      .clientProcess = clientProcessFor(options.front)}),
      keptVariables(options.keptVariables), server(confined(options.source), shared.clock()),
      tools(shared, options.server, server, options.listingTimeout) {}

engine::Snapshot SessionState::snapshot() {
    engine::Snapshot current = engine.snapshot();
    context.watch(current);
    return current;
}

mcp::ServerSource SessionState::confined(const mcp::ServerSource& source) {
    const engine::Access& access = engine.access();
    return engine::confined(
        source, context.home(),
        {access.server, access.grant, access.policyPath, access.environment.project, keptVariables},
        context.policyReader());
}

engine::Review SessionState::review(const engine::Judgement& allowed, engine::CallResult result) {
    result.secrets = [this] { return server.secrets(); };
    // The result of a test call goes to the user, and to no agent.
    result.goesToAgent = identity.front != link::Front::TestCall;
    engine::Review reviewed = engine.review(allowed, std::move(result));
    context.publish(reviewed);
    return reviewed;
}

policy::Layers SessionState::listedPolicy() {
    static const policy::CompiledPolicy hidesAll(policy::Policy{
        .hide = {"*"}, .resources = policy::Permission::Deny, .prompts = policy::Permission::Deny});
    const engine::Snapshot current = snapshot();
    return current.liftsDenials ? current.layers->onlyManaged()
                                : current.layers.value_or(policy::Layers(hidesAll));
}

} // namespace toolsluice::gateway
