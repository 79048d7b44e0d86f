#pragma once

#include "core/gateway/session_state.h"

namespace toolsluice::gateway {

/// Keeps a session's server in the sandbox that its policies ask for now, and logs the hosts that it refuses.
class SandboxKeeper : public QObject {
public:
    explicit SandboxKeeper(SessionState& state);

    /// Restarts the server if its sandbox has changed.
    void update();
    /// The same, but only if the engine has met other layers since. That costs no system call.
    void updateIfLayersChanged();

private:
    void logRefusal(const sandbox::Refusal& refusal);

    SessionState& m_state;
    std::optional<policy::Layers> m_layers;
    /// Those that were logged since `m_minuteStart`.
    std::vector<sandbox::Refusal> m_logged;
    Instant m_minuteStart;
};

} // namespace toolsluice::gateway
