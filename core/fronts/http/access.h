#pragma once

#include "core/http/message.h"
#include "core/store/config/config.h"

// The parts of HttpFront, which speaks MCP's Streamable HTTP transport.
namespace toolsluice::gateway::streamable {

using http::equalsIgnoringCase;
using http::Method;
using http::Refusal;
using http::Reply;
using http::ReplyPtr;
using http::Request;
using http::Status;

/// Who is calling which server.
struct Caller {
    QString server;
    QString grant;

    bool operator==(const Caller&) const = default;
};

/// Refuses what a web page could send: a Host other than loopback with our port, or an Origin on another
/// host.
std::optional<Refusal> checkHostAndOrigin(const Request& request, quint16 port);

/// Reads the server from the path and the grant from the bearer token.
tl::expected<Caller, Refusal> identifyCaller(const Request& request, const store::Config& config,
                                             const std::optional<QString>& anonymousGrant);

/// Finishes the reply with the reason as a JSON-RPC error.
void sendRefusal(Reply& reply, const Refusal& refusal);

} // namespace toolsluice::gateway::streamable
