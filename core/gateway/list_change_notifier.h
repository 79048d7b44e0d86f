#pragma once

#include "core/gateway/open_requests.h"

#include <QSet>

namespace toolsluice::gateway {

/// Lets the gateway tell a client that its tool list changed, even if the server itself never would.
class ListChangeNotifier {
public:
    /// The response to `initialize` or `server/discover`, promising such news if the server has tools.
    QByteArray advertise(const OpenRequest& request, const QByteArray& response);
    /// A subscription's acknowledgement, granting such news if the client asked for it.
    QByteArray grant(const OpenRequest& subscription, const QByteArray& acknowledgement);

    void forget(const mcp::RequestId& subscription) { m_subscriptions.remove(subscription); }

    /// One notification for each way in which the client listens.
    std::vector<Outgoing> notifications(const OpenRequests& open) const;

private:
    bool m_isPromisedByHandshake = false;
    QSet<mcp::RequestId> m_subscriptions;
};

} // namespace toolsluice::gateway
