#include "core/mcp/oauth/authorization.h"

#include "core/base/text.h"
#include "core/json/json.h"

namespace toolsluice::mcp::oauth {

QString writeAuthorization(const Authorization& authorization) {
    Json object{{"issuer", authorization.issuer},
                {"token_endpoint", authorization.tokenEndpoint.toString(QUrl::FullyEncoded)},
                {"resource", authorization.resource},
                {"scope", authorization.scopes.join(' ')},
                {"client_id", authorization.client.id},
                {"client_secret", authorization.client.secret},
                {"secret_in_body", authorization.client.sendsSecretInBody},
                {"preconfigured", authorization.client.isPreconfigured},
                {"redirect_port", authorization.client.redirectPort},
                {"access_token", authorization.tokens.access},
                {"refresh_token", authorization.tokens.refresh}};
    if (authorization.tokens.refreshAt) {
        object["refresh_at_us"] = authorization.tokens.refreshAt->time_since_epoch().count();
    }
    return toQString(compactJson(object));
}

Result<Authorization> parseAuthorization(const QString& text) {
    const Result<Json> object = parseJson(text.toUtf8());
    if (!object || !stringMember(*object, "client_id")) {
        return failure("The stored sign-in is damaged. Sign in again.");
    }
    const auto string = [&](const char* key) { return stringMember(*object, key).value_or(QString()); };
    const auto number = [&](const char* key) {
        const Json* member = findMember(*object, key);
        return member != nullptr && member->is_number_integer() ? member->get<qint64>() : 0;
    };
    const qint64 refreshAt = number("refresh_at_us");
    return Authorization{
        .issuer = string("issuer"),
        .tokenEndpoint = QUrl(string("token_endpoint")),
        .resource = string("resource"),
        .scopes = string("scope").split(' ', Qt::SkipEmptyParts),
        .client = {.id = string("client_id"),
                   .secret = string("client_secret"),
                   .sendsSecretInBody = boolMember(*object, "secret_in_body").value_or(false),
                   .isPreconfigured = boolMember(*object, "preconfigured").value_or(false),
                   .redirectPort = static_cast<quint16>(number("redirect_port"))},
        .tokens = {.access = string("access_token"),
                   .refresh = string("refresh_token"),
                   .refreshAt = refreshAt > 0 ? std::optional(Instant(Duration(refreshAt))) : std::nullopt}};
}

} // namespace toolsluice::mcp::oauth
