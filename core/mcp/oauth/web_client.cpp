#include "core/mcp/oauth/web_client.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/json/json.h"
#include "core/mcp/remote/network.h"

#include <QNetworkReply>

namespace toolsluice::mcp::oauth {

namespace {

constexpr qint64 maxReplyBytes = qint64{1024} * 1024;
constexpr std::chrono::seconds replyTimeout{30};
constexpr int maxRedirects = 5;

QNetworkRequest networkRequestFor(const WebRequest& request) {
    QNetworkRequest made(request.url.adjusted(QUrl::RemoveUserInfo));
    made.setHeader(QNetworkRequest::UserAgentHeader, QString("Toolsluice/" + productVersion()));
    made.setRawHeader("Accept", request.accept);
    if (!request.contentType.isEmpty()) {
        made.setRawHeader("Content-Type", request.contentType);
    }
    if (!request.authorization.isEmpty()) {
        made.setRawHeader("Authorization", request.authorization);
    }
    return made;
}

} // namespace

QByteArray encodeForm(const Form& form) {
    QByteArrayList fields;
    for (const auto& [name, value] : form) {
        if (!value.isEmpty()) {
            fields << name.toUtf8() + '=' + QUrl::toPercentEncoding(value);
        }
    }
    return fields.join('&');
}

QString oauthErrorText(const QString& code, const QString& description) {
    QString text = visibleText(shortened(description.isEmpty() ? code : code + ": " + description, 300));
    return text.endsWith('.') ? text.chopped(1) : text;
}

Json WebReply::object() const {
    Result<Json> parsed = parseJson(body);
    return parsed && parsed->is_object() ? std::move(*parsed) : Json::object();
}

QString WebReply::describeError(const QStringList& secrets) const {
    const Json error = object();
    const std::optional<QString> code = stringMember(error, "error");
    if (!code) {
        return QString("HTTP status %1").arg(status);
    }
    QStringList parts{*code, stringMember(error, "error_description").value_or(QString())};
    for (const QString& secret : secrets) {
        if (!secret.isEmpty()) {
            parts.replaceInStrings(secret, "…");
        }
    }
    return oauthErrorText(parts.first(), parts.last());
}

WebClient::WebClient(const QUrl& server) : m_guard(server), m_network(makeNetworkManager()) {}

Result<WebReply> WebClient::send(const WebRequest& request) {
    if (const Result<> allowed = m_guard.check(request.url); !allowed) {
        return failure(allowed.error());
    }
    const QNetworkRequest made = networkRequestFor(request);
    const std::unique_ptr<QNetworkReply> reply(
        request.contentType.isEmpty() ? m_network->get(made) : postOnce(*m_network, made, request.body));
    const auto isTooLarge = [&] { return request.wantsBody && reply->bytesAvailable() > maxReplyBytes; };
    const auto isOver = [&] {
        return reply->isFinished() || isTooLarge() || (!request.wantsBody && statusOf(*reply) != 0);
    };
    const QString origin = originOf(request.url);
    if (platform::waitUntil(isOver, replyTimeout, request.cancellable) != platform::Waited::Done) {
        return failure(QString("%1 did not answer in time.").arg(origin));
    }
    if (isTooLarge()) {
        return failure(QString("The answer of %1 is too large for a sign-in.").arg(origin));
    }
    if (statusOf(*reply) == 0) {
        const QString cause = reply->errorString().replace(made.url().toString(), origin);
        return failure(QString("Cannot reach %1: %2.").arg(origin, cause));
    }
    return WebReply{.status = statusOf(*reply),
                    .challenge = reply->rawHeader("WWW-Authenticate"),
                    .redirect = reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl(),
                    .body = reply->readAll()};
}

Result<WebReply> WebClient::get(QUrl url) {
    for (int count = 0; count <= maxRedirects; ++count) {
        Result<WebReply> reply = send({.url = url});
        if (!reply || reply->redirect.isEmpty()) {
            return reply;
        }
        url = url.resolved(reply->redirect);
    }
    return failure(QString("%1 redirects too many times.").arg(originOf(url)));
}

} // namespace toolsluice::mcp::oauth
