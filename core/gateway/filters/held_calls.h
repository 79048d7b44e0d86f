#pragma once

#include "core/gateway/context.h"
#include "core/gateway/outgoing.h"
#include "core/mcp/wire/message.h"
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
    /// After hold() found no app: asks through a legacy client. `question` is from elicitationFor().
    void holdAtClient(const mcp::RequestId& id, const link::HeldCall& call, const QByteArray& question);
    /// Returns whether `response` answers such a dialog.
    bool takeResponse(const mcp::ClientMessage& response);
    /// Takes the prompt away. A later answer is ignored.
    void withdraw(qint64 logRowId);

signals:
    /// Never from within hold(). Once for each call that was held and not withdrawn.
    void ended(const toolsluice::mcp::RequestId& id, toolsluice::link::HoldEnd end, const QString& reason);
    void messageForClient(const toolsluice::gateway::Outgoing& message);

private:
    void await(const mcp::RequestId& id, const link::HeldCall& call);
    void end(qint64 logRowId, link::HoldEnd how, const QString& reason = {});

    Context& m_context;
    QHash<qint64, mcp::RequestId> m_requests;
    /// By log row, the ids of the questions that the client has been sent.
    QHash<qint64, mcp::RequestId> m_questions;
};

} // namespace toolsluice::gateway
