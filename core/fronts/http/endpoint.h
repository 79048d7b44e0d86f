#pragma once

#include "core/fronts/http/channels.h"
#include "core/fronts/http/request_handler.h"

namespace toolsluice::gateway::http {

/// Decides what each HTTP request is, and refuses it or hands it to its channel.
class Endpoint : public RequestHandler {
public:
    Endpoint(Context& context, Channels& channels, std::optional<QString> anonymousGrant);

    /// The one that requests come in on. With none, the gateway is stopping and refuses them.
    void setPort(std::optional<quint16> port) { m_port = port; }

    std::optional<Refusal> screen(const Request& head) override;
    void noteRefusedBody(const Request& head, const Refusal& refusal) override;
    void handle(const Request& request, const ReplyPtr& reply) override;

private:
    struct Admission {
        Caller caller;
        std::shared_ptr<const store::Config> config;
    };
    struct Visit {
        const Request& request;
        const ReplyPtr& reply;
        const Caller& caller;
        const mcp::ServerSource& source;
    };

    tl::expected<Admission, Refusal> admit(const Request& head);
    void post(const Visit& visit);
    void postModern(const Visit& visit, mcp::ClientMessage message);
    void initialize(const Visit& visit, const mcp::ClientMessage& message);
    void openStream(const Visit& visit);
    void endSession(const Visit& visit);
    /// Null after refusing the request.
    LegacyChannel* sessionOf(const Visit& visit);
    void logAndRefuse(const Visit& visit, Status status, const mcp::Refusal& refusal);

    Context& m_context;
    Channels& m_channels;
    std::optional<QString> m_anonymousGrant;
    std::optional<quint16> m_port;
};

} // namespace toolsluice::gateway::http
