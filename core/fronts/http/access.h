#pragma once

#include "core/fronts/http/http_message.h"
#include "core/store/config/config.h"

namespace toolsluice::gateway::http {

/// Who is calling which server.
struct Caller {
    QString server;
    QString grant;

    bool operator==(const Caller&) const = default;
};

/// Refuses what a web page could send: a Host other than loopback with our port, or a foreign Origin.
std::optional<Refusal> checkHostAndOrigin(const Request& request, quint16 port);

/// Reads the server from the path and the grant from the bearer token.
tl::expected<Caller, Refusal> identifyCaller(const Request& request, const store::Config& config,
                                             const std::optional<QString>& anonymousGrant);

} // namespace toolsluice::gateway::http
