#pragma once

#include "core/engine/stages/stage.h"

namespace toolsluice::engine {

/// Judges, charges and logs the calls of one grant on one server. What cannot be judged or logged is denied.
/// It knows no protocol and needs no event loop: every method does its work before it returns, and the caller
/// passes the alerts on.
class Engine {
public:
    /// `storage` must outlive it.
    Engine(Storage& storage, Access access) : m_state{.storage = storage, .access = std::move(access)} {}

    /// A judgement that comes back with a hold must later go to endHold().
    Judgement judge(const Call& call);
    /// Judges the call again if it was approved, and else logs why it was not. It never holds. `reason` is
    /// what the user tells the agent of a denial.
    Judgement endHold(const Call& call, const Judgement& held, link::HoldEnd end, const QString& reason = {});
    /// Sees what the server says, and how an allowed call ended, before the client does. Content that belongs
    /// to no call comes with an empty judgement. Outcome::NotSent gives the call's charges back.
    Review review(const Judgement& allowed, CallResult result);
    /// Takes the place of review() where results are not seen: the agent is exposed before the call runs. The
    /// call is denied if that cannot be stored.
    Judgement expose(Judgement allowed);
    /// Logs what was decided without the stages, such as the refusal of a malformed message.
    Judgement log(const Call& call, const policy::Decision& decision);
    /// The same for what a rule has denied elsewhere. The row names the policy in force.
    Judgement logUnderPolicy(const Call& call, const policy::Decision& decision);
    /// Set while the grant is revoked, all calls are blocked, or the settings that would say so cannot be
    /// read.
    std::optional<policy::Decision> denialOfEverything();

    /// What a call would be judged by now.
    Snapshot snapshot() { return takeSnapshot(m_state); }
    /// Those of the last snapshot that had any. Null before that.
    const policy::Layers* lastLayers() const {
        return m_state.lastPolicy ? &m_state.lastPolicy->layers : nullptr;
    }
    const Access& access() const { return m_state.access; }
    /// Only before the first call.
    void setGrant(const QString& grant) { m_state.access.grant = grant; }
    PolicySource policySource() const { return m_state.policySource; }
    /// See PolicySource::StandIn.
    void useStandInPolicy() { m_state.policySource = std::max(m_state.policySource, PolicySource::StandIn); }

private:
    Case openCase(const Call& call, qint64 heldRowId);

    EngineState m_state;
};

/// The alert for a write to the log, which clears the last one if the write succeeded.
AlertUpdate alertAfterLogWrite(const Result<>& written, const QString& server = {});

} // namespace toolsluice::engine
