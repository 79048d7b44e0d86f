#pragma once

#include "core/gateway/filters/filter.h"

namespace toolsluice::gateway {

/// Tells the client when a policy or a withheld tool changes its tool list, even if the server never would.
class ListChangeFilter : public Filter {
    Q_OBJECT

public:
    explicit ListChangeFilter(SessionState& state);

    /// Adds `listChanged` to the capabilities of a server that has tools.
    ResponseStep onResponse(OpenRequest& request, mcp::ServerMessage& response) override;
    /// Adds `toolsListChanged` to the acknowledgement of a subscription that asked for it.
    void onNotification(mcp::ServerMessage& notification) override;

private:
    void announceIfPolicyChanged();
    void announce();

    bool m_isPromisedByHandshake = false;
};

} // namespace toolsluice::gateway
