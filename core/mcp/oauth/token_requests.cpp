#include "core/mcp/oauth/token_requests.h"

#include "core/json/json.h"
#include "core/mcp/oauth/web_client.h"
#include "core/platform/diagnostics.h"

#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::mcp::oauth {

namespace {

WebRequest tokenRequest(const Authorization& authorization, Form form) {
    const Client& client = authorization.client;
    WebRequest request{.url = authorization.tokenEndpoint,
                       .contentType = "application/x-www-form-urlencoded"};
    form.append({"resource", authorization.resource});
    if (client.secret.isEmpty() || client.sendsSecretInBody) {
        form.append(Form{{"client_id", client.id}, {"client_secret", client.secret}});
    } else {
        const QByteArray pair =
            QUrl::toPercentEncoding(client.id) + ':' + QUrl::toPercentEncoding(client.secret);
        request.authorization = "Basic " + pair.toBase64();
    }
    request.body = encodeForm(form);
    return request;
}

std::optional<Instant> refreshTimeOf(const Json& answer, Instant now) {
    constexpr double longestSeconds = 1e9;
    constexpr double marginSeconds = 60;
    const Json* member = findMember(answer, "expires_in");
    // Some servers send the number as a string.
    const double lifetime = member != nullptr && member->is_number()
                                ? member->get<double>()
                                : stringMember(answer, "expires_in").value_or("").toDouble();
    if (lifetime > 0 && lifetime < longestSeconds) {
        const std::chrono::duration<double> usable(lifetime - std::min(marginSeconds, lifetime / 4));
        return now + std::chrono::duration_cast<Duration>(usable);
    }
    return std::nullopt;
}

Result<Tokens> tokensIn(const Json& answer, Instant now) {
    static const QRegularExpression fitsHeader(R"(\A[!-~]+\z)");
    const QString access = stringMember(answer, "access_token").value_or("");
    const QString type = stringMember(answer, "token_type").value_or("bearer");
    if (!access.contains(fitsHeader) || type.compare("bearer", Qt::CaseInsensitive) != 0) {
        return failure("The authorization server's answer holds no bearer token.");
    }
    return Tokens{access, stringMember(answer, "refresh_token").value_or(""), refreshTimeOf(answer, now)};
}

/// Some servers report an error with status 200.
bool isRefusal(const WebReply& reply) {
    return !reply.isSuccess() || stringMember(reply.object(), "error");
}

bool endsSignIn(const WebReply& reply) {
    const QString code = stringMember(reply.object(), "error").value_or("");
    const bool isTransient = code == "temporarily_unavailable" || code == "server_error";
    return !isTransient && (reply.status == 400 || reply.status == 401 ||
                            (!code.isEmpty() && (reply.status == 403 || reply.isSuccess())));
}

} // namespace

Result<Tokens> redeemCode(WebClient& web, const Authorization& authorization, const AuthorizationCode& code,
                          Instant now) {
    const Form form{{"grant_type", "authorization_code"},
                    {"code", code.code},
                    {"code_verifier", code.verifier},
                    {"redirect_uri", code.redirectUri}};
    return web.send(tokenRequest(authorization, form)).and_then([&](const WebReply& reply) -> Result<Tokens> {
        if (isRefusal(reply)) {
            const QString cause =
                reply.describeError({code.code, code.verifier, authorization.client.secret});
            return failure(QString("The authorization server gave no token (%1).").arg(cause));
        }
        return tokensIn(reply.object(), now);
    });
}

Result<Tokens> refreshTokens(const QUrl& server, const Authorization& authorization, Instant now) {
    const QString& refresh = authorization.tokens.refresh;
    WebRequest request =
        tokenRequest(authorization, {{"grant_type", "refresh_token"}, {"refresh_token", refresh}});
    qCDebug(oauthLog) << "Refreshing the access token";
    request.cancellable = platform::Cancellable::No;
    const Result<WebReply> reply = WebClient(server).send(request);
    if (!reply) {
        return failure("The sign-in could not be renewed. " + reply.error().message);
    }
    if (endsSignIn(*reply)) {
        qCDebug(oauthLog) << "The authorization server has ended the sign-in";
        return Tokens();
    }
    if (isRefusal(*reply)) {
        return failure(QString("The sign-in could not be renewed (%1). Try again later.")
                           .arg(reply->describeError({refresh, authorization.client.secret})));
    }
    return tokensIn(reply->object(), now).map([&](Tokens tokens) {
        if (tokens.refresh.isEmpty()) {
            tokens.refresh = refresh;
        }
        return tokens;
    });
}

} // namespace toolsluice::mcp::oauth
