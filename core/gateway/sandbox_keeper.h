#pragma once

#include "core/gateway/session_state.h"

namespace toolsluice::gateway {

/// Keeps a session's server in the sandbox that its policies ask for now, and logs the hosts that it refuses.
class SandboxKeeper : public QObject {
public:
    explicit SandboxKeeper(SessionState& state);

    /// Whether another grant might have another sandbox, so that the server must wait until that is known.
    bool mayDependOnGrant() const;
    /// Restarts the server if its sandbox has changed.
    void update();
    /// The same before a request, by the layers that the engine last met, and so with no file read. It also
    /// restarts a server whose listed folder has been replaced.
    void updateBeforeRequest();

private:
    void logRefusal(const sandbox::Refusal& refusal);

    SessionState& m_state;
    std::optional<policy::Layers> m_layers;
    /// Those that were logged since `m_minuteStart`.
    std::vector<sandbox::Refusal> m_logged;
    Instant m_minuteStart;
};

} // namespace toolsluice::gateway
