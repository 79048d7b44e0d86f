#pragma once

#include "core/mcp/wire/message.h"

#include <QHash>

namespace toolsluice::gateway {

/// The server's own requests that the client has not answered. A restarted server numbers its requests from
/// the start again, so from then on they get fresh ids: no answer meant for a dead process reaches the new
/// one.
class ServerRequests {
public:
    /// The request as the client is to see it.
    QByteArray add(const mcp::ServerMessage& request);
    /// The client's response as the server is to see it. Empty if no live request awaits it.
    std::optional<QByteArray> answer(const mcp::ClientMessage& response);
    /// The server's `notifications/cancelled` as the client is to see it.
    QByteArray withdraw(const mcp::ServerMessage& cancellation);

    /// Error responses for the server, when the client can no longer answer.
    std::vector<QByteArray> failAll();
    /// Cancellations for the client, when the server has ended.
    std::vector<QByteArray> cancelAll();

private:
    /// The server's ids, by those that the client sees.
    QHash<mcp::RequestId, mcp::RequestId> m_serverIds;
    bool m_renumbers = false;
    quint64 m_renumbered = 0;
};

/// `notifications/cancelled` for the request with this id.
QByteArray cancellationOf(const mcp::RequestId& id, const QString& reason);

} // namespace toolsluice::gateway
