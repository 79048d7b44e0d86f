#pragma once

#include "core/gateway/context.h"
#include "core/mcp/wire/request_id.h"

namespace toolsluice::gateway {

/// One session's calls that wait for a person, each until its answer, its deadline or the app's end.
class HeldCalls : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype capacity = 10;

    explicit HeldCalls(Context& context);

    /// Empty if the call now waits; else why it cannot.
    std::optional<link::HoldEnd> hold(const mcp::RequestId& id, const link::HeldCall& call);
    /// Takes the prompt away. A later answer is ignored.
    void withdraw(qint64 logRowId);

signals:
    /// From the event loop, once for each call that was held and not withdrawn.
    void ended(const toolsluice::mcp::RequestId& id, toolsluice::link::HoldEnd end);

private:
    void end(qint64 logRowId, link::HoldEnd how);

    Context& m_context;
    QHash<qint64, mcp::RequestId> m_requests;
};

} // namespace toolsluice::gateway
