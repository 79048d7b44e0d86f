#pragma once

#include "core/link/held_call.h"
#include "tests/core/gateway/session_rig.h"

namespace toolsluice::test {

/// One way in which a call can reach the engine, for the grant "tester" on the scripted server.
class TestedFront {
public:
    /// The person at the prompt.
    using Approver = std::function<link::Answer()>;

    virtual ~TestedFront() = default;

    virtual bool carries(const QString& /*method*/) const { return true; }
    /// Whether the call was let through. `arguments` are a tool's, or the parameters of another method.
    virtual bool call(const QString& method, const QString& tool, const Json& arguments) = 0;
    /// Waits until the front has raised an alert of this kind.
    virtual bool raises(link::AlertKind kind) = 0;
};

constexpr QLatin1String testedGrant("tester");

/// `name` is "engine", "stdio", "http", "modern-http" or "test-call".
std::unique_ptr<TestedFront> openFront(const QString& name, const ScriptedHome& home, const QString& token,
                                       const TestedFront::Approver& approver);

} // namespace toolsluice::test
