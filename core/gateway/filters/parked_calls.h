#pragma once

#include "core/gateway/open_requests.h"

#include <map>

namespace toolsluice::gateway {

/// Held calls whose question went to a modern client as `input_required`. The client answers by repeating the
/// request, and the server then gets the one that was asked about.
class ParkedCalls {
public:
    static constexpr std::size_t capacity = 10;

    struct Parked {
        QString token;
        /// What the client is sent now.
        QByteArray reply;
    };

    /// Nothing if too many are parked. `question` is from elicitationFor().
    std::optional<Parked> park(const OpenRequest& request, const QByteArray& question);
    /// Whether the request claims to answer one of our questions.
    static bool isAnswer(const mcp::ClientMessage& request);
    /// Turns `retry` into the parked request, under its own id, and returns the user's answer. Nothing if it
    /// does not repeat a call that is parked.
    std::optional<link::HoldEnd> resume(OpenRequest& retry);
    std::optional<OpenRequest> take(const QString& token);
    std::vector<OpenRequest> takeAll();

private:
    std::map<QString, OpenRequest> m_requests;
};

} // namespace toolsluice::gateway
