#pragma once

#include "core/policy/guardrails/sandbox_entries.h"
#include "core/web/message.h"

namespace toolsluice::sandbox {

/// The head of a request to an HTTP proxy.
struct ProxyRequest {
    policy::Endpoint endpoint;
    /// CONNECT. The rest is then empty.
    bool isTunnel = false;
    QByteArray method;
    /// The path and the query.
    QByteArray target;
    /// Without those that name the host, or are meant for us.
    web::Headers headers;
    /// Nothing for a body that comes in chunks.
    std::optional<qint64> bodySize;

    /// The head to send on, as the connection's last. Another proxy needs the whole URL, and `added` headers.
    QByteArray head(bool isForProxy, const web::Headers& added = {}) const;
};

/// `head` lacks its final empty line. `reached` is the host of a program that believes it talks to that.
Result<ProxyRequest> parseProxyRequest(const QByteArray& head,
                                       const std::optional<policy::Endpoint>& reached);

} // namespace toolsluice::sandbox
