#pragma once

#include "core/fronts/http/channels.h"

namespace toolsluice::gateway::streamable {

/// Decides what each HTTP request is, and refuses it or hands it to its channel.
class Endpoint : public http::Handler {
public:
    Endpoint(Context& context, Channels& channels, std::optional<QString> anonymousGrant);

    /// Sets the port that Host must name. Without one, the gateway is stopping and refuses every request.
    void setPort(std::optional<quint16> port) { m_port = port; }

    std::optional<Refusal> checkHead(const Request& head) override;
    void refuse(const Refusal& refusal, const std::optional<Request>& head, Reply& reply) override;
    void handle(const Request& request, const ReplyPtr& reply) override;

private:
    /// A request whose caller has been identified.
    struct Admitted {
        const Request& request;
        const ReplyPtr& reply;
        const Caller& caller;
    };

    tl::expected<Caller, Refusal> admit(const Request& head);
    void post(const Admitted& admitted);
    void postModern(const Admitted& admitted, mcp::ClientMessage message);
    void initialize(const Admitted& admitted, const mcp::ClientMessage& message);
    void openStream(const Admitted& admitted);
    void endSession(const Admitted& admitted);
    /// Refuses the request and returns null if it names no session that the caller may use.
    LegacyChannel* sessionOf(const Admitted& admitted);

    Context& m_context;
    Channels& m_channels;
    std::optional<QString> m_anonymousGrant;
    std::optional<quint16> m_port;
};

} // namespace toolsluice::gateway::streamable
