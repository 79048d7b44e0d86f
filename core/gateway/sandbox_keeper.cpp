#include "core/gateway/sandbox_keeper.h"

#include "core/engine/confinement.h"
#include "core/json/json.h"
#include "core/sandbox/confinement.h"

namespace toolsluice::gateway {

namespace {

/// A server that retries, or makes names up, must not flood the log.
constexpr std::size_t maxRefusalsAMinute = 20;

} // namespace

SandboxKeeper::SandboxKeeper(SessionState& state) : m_state(state) {
    connect(&state.context, &Context::filesChanged, this, &SandboxKeeper::update);
    connect(&state.server, &ServerConnection::hostRefused, this, &SandboxKeeper::logRefusal);
}

bool SandboxKeeper::mayDependOnGrant() const {
    const QString& server = m_state.identity.server;
    const auto config = m_state.context.config().current();
    const auto hasOwnPolicy = [](const store::Grant& grant) { return grant.policyPath.has_value(); };
    if (!config || std::ranges::none_of((*config)->grantsOf(server), hasOwnPolicy)) {
        return false;
    }
    const mcp::ServerSource forAny =
        engine::confined(m_state.server.source(), m_state.context.home(), {.server = server});
    const auto* command = std::get_if<mcp::CommandSource>(&forAny);
    return command != nullptr && (!command->confinement || *command->confinement != nullptr);
}

void SandboxKeeper::update() {
    const auto* running = std::get_if<mcp::CommandSource>(&m_state.server.source());
    if (running == nullptr || !m_state.takesRequests) {
        return;
    }
    const auto wanted = std::get<mcp::CommandSource>(m_state.confined(*running));
    const auto before = running->confinement.value_or(nullptr);
    // While there is no policy, as when the server has been removed, nothing has turned its sandbox off.
    if (!wanted.confinement || (before && !m_state.engine.snapshot().layers)) {
        return;
    }
    const auto& after = *wanted.confinement;
    if (!running->confinement ||
        !(before && after ? sandbox::confineAlike(*before, *after) : before == after)) {
        m_logged.clear();
        m_state.server.replace(wanted, !after   ? "The server's sandbox was turned off."
                                       : before ? "The server's sandbox was changed."
                                                : "The server's sandbox was turned on.");
    }
}

void SandboxKeeper::updateBeforeRequest() {
    if (m_state.server.isOutdated()) {
        m_state.server.replace(m_state.server.source(),
                               "A file or folder that the server's sandbox lists was made or replaced.");
    }
    const policy::Layers* layers = m_state.engine.lastLayers();
    if (layers == nullptr) {
        return;
    }
    const bool hasChanged = m_layers != *layers;
    // Also equal ones are taken, so that the next comparison is one of addresses.
    m_layers = *layers;
    if (hasChanged) {
        update();
    }
}

void SandboxKeeper::logRefusal(const sandbox::Refusal& refusal) {
    if (const Instant now = m_state.context.now();
        std::chrono::abs(now - m_minuteStart) >= std::chrono::minutes(1)) {
        m_minuteStart = now;
        m_logged.clear();
    }
    if (m_logged.size() >= maxRefusalsAMinute || std::ranges::count(m_logged, refusal) > 0) {
        return;
    }
    m_logged.push_back(refusal);
    policy::Decision denial = engine::denialBy(refusal.rule, refusal.message());
    denial.effect = {effects::EffectKind::Host, refusal.endpoint.toString()};
    const engine::Call call{.method = sandbox::refusalMethod, .arguments = SharedJson(refusal.toJson())};
    m_state.context.publish(m_state.identity, refusal.endpoint.host,
                            m_state.engine.logUnderPolicy(call, denial));
}

} // namespace toolsluice::gateway
