#include "core/fronts/http/access.h"

#include "core/mcp/wire/replies.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"

#include <algorithm>
#include <array>

namespace toolsluice::gateway::streamable {
namespace {

constexpr QLatin1String endpointPrefix("/mcp/");
constexpr quint16 impliedPort = 80;

/// The port of an authority such as "localhost:7583", if its host is loopback.
std::optional<quint16> loopbackPort(const QByteArray& authority) {
    for (const QByteArrayView host : std::array<QByteArrayView, 3>{"127.0.0.1", "localhost", "[::1]"}) {
        if (!authority.startsWith(host)) {
            continue;
        }
        const QByteArray rest = authority.sliced(host.size());
        if (rest.isEmpty()) {
            return impliedPort;
        }
        const quint16 port = rest.sliced(1).toUShort();
        if (rest == ':' + QByteArray::number(port)) {
            return port;
        }
    }
    return std::nullopt;
}

bool isLoopbackOrigin(const QByteArray& origin) {
    return std::ranges::any_of(
        std::array<QByteArrayView, 2>{"http://", "https://"}, [&](QByteArrayView scheme) {
            return origin.startsWith(scheme) && loopbackPort(origin.sliced(scheme.size()));
        });
}

tl::unexpected<Refusal> unauthorized(const QString& reason) {
    return tl::unexpected(Refusal{Status::Unauthorized, reason});
}

} // namespace

std::optional<Refusal> checkHostAndOrigin(const Request& request, quint16 port) {
    if (loopbackPort(request.header("host").value_or("").toLower()) != port) {
        return Refusal{Status::Forbidden,
                       QString("Host must be 127.0.0.1:%1, localhost:%1 or [::1]:%1.").arg(port)};
    }
    const auto origin = request.header("origin");
    if (origin && !isLoopbackOrigin(origin->toLower())) {
        return Refusal{Status::Forbidden, "Requests from web pages on other hosts are not accepted."};
    }
    return std::nullopt;
}

tl::expected<Caller, Refusal> identifyCaller(const Request& request, const store::Config& config,
                                             const std::optional<QString>& anonymousGrant) {
    const QString path = request.path();
    if (!path.startsWith(endpointPrefix)) {
        return tl::unexpected(Refusal{Status::NotFound, "Each server is at /mcp/<server>."});
    }
    QString server = path.sliced(endpointPrefix.size());
    if (server.endsWith('/')) {
        server.chop(1);
    }
    if (const Result<> checked = store::checkNotBuiltIn(config, server); !checked) {
        return tl::unexpected(Refusal{Status::NotFound, checked.error().message});
    }
    if (!config.findServer(server)) {
        return tl::unexpected(
            Refusal{Status::NotFound, "No server of that name is registered. See `toolsluice server list`."});
    }
    if (const auto credentials = request.header("authorization")) {
        const QByteArrayView scheme = "bearer ";
        const bool isBearer = equalsIgnoringCase(credentials->left(scheme.size()), scheme);
        const store::Grant* grant =
            isBearer ? store::authenticate(config, server, credentials->sliced(scheme.size()).trimmed())
                     : nullptr;
        if (!grant) {
            return unauthorized("The token is unknown to this server, or was revoked.");
        }
        return Caller{server, grant->label};
    }
    if (!anonymousGrant) {
        return unauthorized(
            "Send \"Authorization: Bearer TOKEN\". `toolsluice grant add SERVER LABEL` makes a token.");
    }
    const store::Grant* grant = config.findGrant(server, *anonymousGrant);
    if (grant && grant->isRevoked) {
        return unauthorized("The grant for requests without a token was revoked.");
    }
    return Caller{server, *anonymousGrant};
}

void sendRefusal(Reply& reply, const Refusal& refusal) {
    const auto code = refusal.status == Status::Unavailable ? mcp::ErrorCode::InternalError
                                                            : mcp::ErrorCode::InvalidRequest;
    if (refusal.status == Status::Unauthorized) {
        reply.addHeader("WWW-Authenticate", "Bearer realm=\"toolsluice\"");
    }
    reply.refuse(refusal, mcp::errorReply({}, code, refusal.reason));
}

} // namespace toolsluice::gateway::streamable
