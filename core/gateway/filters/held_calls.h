#pragma once

#include "core/gateway/context.h"
#include "core/mcp/wire/request_id.h"

namespace toolsluice::gateway {

/// One session's calls that wait for a person, each until its answer, its deadline or the app's end.
class HeldCalls : public QObject {
public:
    static constexpr qsizetype capacity = 10;

    /// Called from the event loop, once for each call that was held and not withdrawn.
    using Listener = std::function<void(const mcp::RequestId& id, link::HoldEnd end)>;

    HeldCalls(Context& context, Listener listener);

    /// Empty if the call now waits; else why it cannot.
    std::optional<link::HoldEnd> hold(const mcp::RequestId& id, const link::HeldCall& call);
    /// Takes the prompt away. A later answer is ignored.
    void withdraw(qint64 logRowId);

private:
    void end(qint64 logRowId, link::HoldEnd how);

    Context& m_context;
    Listener m_listener;
    QHash<qint64, mcp::RequestId> m_requests;
};

/// What the agent is told of a call whose hold did not end in approval.
QString messageFor(link::HoldEnd end);

} // namespace toolsluice::gateway
