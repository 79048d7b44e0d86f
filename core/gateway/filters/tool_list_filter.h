#pragma once

#include "core/gateway/filters/filter.h"

namespace toolsluice::gateway {

/// Pauses requests while the gateway reads the server's tool list: to check a tool for changes before it is
/// called, or on first contact to write the recommended policy. They go on in the client's order.
class ToolListFilter : public Filter {
public:
    explicit ToolListFilter(SessionState& state);

    Result<Step> onRequest(OpenRequest& request) override;
    void onNotification(mcp::ServerMessage& notification) override;

    /// Whether a client's notification has been queued behind the paused requests.
    bool queues(const mcp::ClientMessage& notification);
    /// The server has ended. Returns whether the paused requests will go on, with a restarted one.
    bool outlastsServer(bool mayRestart);

private:
    bool needsFirstContact(Purpose purpose);
    void startFirstContact(const mcp::ClientMessage& trigger);
    void finishFirstContact(const Result<std::vector<Tool>>& tools);
    void resumeAll();

    /// The paused requests and the notifications between them.
    std::vector<mcp::ClientMessage> m_queue;
    bool m_isInFirstContact = false;
    quint64 m_firstContactAttempts = 0;
};

} // namespace toolsluice::gateway
