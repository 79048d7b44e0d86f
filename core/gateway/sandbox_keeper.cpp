#include "core/gateway/sandbox_keeper.h"

#include "core/json/json.h"
#include "core/sandbox/plan.h"

namespace toolsluice::gateway {

namespace {

/// A server that retries, or makes names up, must not flood the log.
constexpr std::size_t maxRefusalsAMinute = 20;

/// An edit that the server could not notice costs it no restart.
bool confineAlike(const mcp::CommandSource& running, const sandbox::Confinement* wanted) {
    const sandbox::Confinement* present = running.confinement.value_or(nullptr).get();
    if (!running.confinement || present == nullptr || wanted == nullptr) {
        return running.confinement && present == wanted;
    }
    const Result<sandbox::Plan> before = sandbox::planFor(*present, mcp::launchOf(running));
    const Result<sandbox::Plan> after = sandbox::planFor(*wanted, mcp::launchOf(running));
    return before && after && before->hasSameEffectAs(*after);
}

} // namespace

SandboxKeeper::SandboxKeeper(SessionState& state) : m_state(state) {
    connect(&state.context, &Context::filesChanged, this, &SandboxKeeper::update);
    connect(&state.server, &ServerConnection::hostRefused, this, &SandboxKeeper::logRefusal);
}

void SandboxKeeper::update() {
    const auto* running = std::get_if<mcp::CommandSource>(&m_state.server.source());
    if (running == nullptr || !m_state.takesRequests) {
        return;
    }
    const auto wanted = std::get<mcp::CommandSource>(m_state.confined(*running));
    // While a policy cannot be read, no call passes.
    if (!wanted.confinement) {
        return;
    }
    const auto before = running->confinement.value_or(nullptr);
    const auto& after = *wanted.confinement;
    if (!(before && after && *before == *after) && !confineAlike(*running, after.get())) {
        m_logged.clear();
        m_state.server.replace(wanted, !after   ? "The server's sandbox was turned off."
                                       : before ? "The server's sandbox was changed."
                                                : "The server's sandbox was turned on.");
    }
}

void SandboxKeeper::updateIfLayersChanged() {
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
    denial.effect = {effects::EffectKind::Host, refusal.endpoint.host};
    const engine::Call call{.method = sandbox::refusalMethod, .arguments = SharedJson(refusal.toJson())};
    m_state.context.publish(m_state.identity, refusal.endpoint.host,
                            m_state.engine.logUnderPolicy(call, denial));
}

} // namespace toolsluice::gateway
