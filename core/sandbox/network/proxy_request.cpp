#include "core/sandbox/network/proxy_request.h"

#include "core/effects/hosts.h"

#include <QRegularExpression>

namespace toolsluice::sandbox {

namespace {

constexpr quint16 plainHttpPort = 80;

Result<policy::Endpoint> endpointIn(const QString& authority) {
    static const QRegularExpression shape(
        R"(\A(?|\[([0-9A-Fa-f:.]+)\]|([\w.-]{1,254}))(?::([0-9]{1,5}))?\z)");
    const QRegularExpressionMatch match = shape.match(authority);
    const std::optional<QString> host =
        match.hasMatch() ? effects::canonicalHost(match.captured(1)) : std::nullopt;
    const quint16 port = match.hasCaptured(2) ? match.captured(2).toUShort() : plainHttpPort;
    if (!host || port == 0) {
        return failure("The host is not plainly written.");
    }
    return policy::Endpoint{*host, port};
}

/// Strict, since another proxy must find the request's end where we do.
Result<> readProxyHeaders(const QStringList& lines, ProxyRequest& request) {
    static const QRegularExpression header(R"(\A([!#-'*+.^_`|~\w-]+):[ \t]*+([^\x00\r\n]*)\z)");
    static const QRegularExpression ours(R"(\A(?:host|connection|keep-alive|proxy-.*)\z)",
                                         QRegularExpression::CaseInsensitiveOption);
    for (const QString& line : lines) {
        const QRegularExpressionMatch match = header.match(line);
        if (!match.hasMatch()) {
            return failure("A header is malformed.");
        }
        if (!match.captured(1).contains(ours)) {
            request.headers.emplace_back(match.captured(1).toLatin1(),
                                         match.captured(2).toLatin1().trimmed());
        }
    }
    static const QRegularExpression size(R"(\A[0-9]{1,18}\z)");
    const QByteArray length = web::valueOf(request.headers, "Content-Length");
    if (web::hasHeader(request.headers, "Content-Length") && !QString::fromLatin1(length).contains(size)) {
        return failure("Content-Length is malformed.");
    }
    if (!web::hasHeader(request.headers, "Transfer-Encoding")) {
        request.bodySize = length.toLongLong();
    }
    return {};
}

} // namespace

QByteArray ProxyRequest::head(bool isForProxy, const web::Headers& added) const {
    QByteArray authority = endpoint.toString().toLatin1();
    if (endpoint.port == plainHttpPort) {
        authority.truncate(authority.lastIndexOf(':'));
    }
    const bool upgrades = !isForProxy && web::hasHeader(headers, "Upgrade");
    QByteArray text = method + ' ' + (isForProxy ? "http://" + authority : QByteArray()) + target +
                      " HTTP/1.1\r\nHost: " + authority +
                      "\r\nConnection: " + (upgrades ? "Upgrade" : "close") + "\r\n";
    for (const web::Headers* each : {&headers, &added}) {
        for (const auto& [name, value] : *each) {
            text += name + ": " + value + "\r\n";
        }
    }
    return text + "\r\n";
}

Result<ProxyRequest> parseProxyRequest(const QByteArray& head,
                                       const std::optional<policy::Endpoint>& reached) {
    static const QRegularExpression tunnel(R"(\ACONNECT (\S+:[0-9]+) HTTP/1\.[01]\z)");
    static const QRegularExpression plain(
        R"(\A(?!CONNECT )([A-Z-]+) (?:(?i:http)://([^/?\s]+))?([/?][!-~\x80-\xFF]*)? HTTP/1\.[01]\z)");
    QStringList lines = QString::fromLatin1(head).split("\r\n");
    const QString first = lines.takeFirst();
    if (const QRegularExpressionMatch match = tunnel.match(first); match.hasMatch() && !reached) {
        return endpointIn(match.captured(1)).map([](const policy::Endpoint& endpoint) {
            return ProxyRequest{.endpoint = endpoint, .isTunnel = true};
        });
    }
    const QRegularExpressionMatch match = plain.match(first);
    if (!match.hasMatch() || (!reached && !match.hasCaptured(2))) {
        return failure("This proxy takes CONNECT, and requests for whole http:// URLs.");
    }
    const QByteArray target = match.captured(3).toLatin1();
    ProxyRequest request{.method = match.captured(1).toLatin1(),
                         .target = target.startsWith('/') ? target : '/' + target};
    return (reached ? Result<policy::Endpoint>(*reached) : endpointIn(match.captured(2)))
        .and_then([&](const policy::Endpoint& endpoint) {
            request.endpoint = endpoint;
            return readProxyHeaders(lines, request);
        })
        .map([&] { return request; });
}

} // namespace toolsluice::sandbox
