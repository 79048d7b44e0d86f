#include "core/mcp/oauth/redirect_listener.h"

#include "core/http/availability.h"
#include "core/platform/background.h"

#include <QUrlQuery>

namespace toolsluice::mcp::oauth {

namespace {

constexpr qint64 maxCallbackBytes = qint64{64} << 10;
constexpr std::chrono::minutes browserTimeout{10};
constexpr const char* callbackPath = "/callback";

/// Empty if the request is not for the callback, or gives a parameter twice.
RedirectListener::Parameters parametersOf(const http::Request& request) {
    if (request.method != http::Method::Get || request.path() != QLatin1String(callbackPath)) {
        return {};
    }
    // The query is form-encoded, and QUrlQuery does not read a plus sign as a space.
    const QUrlQuery query(request.url.query(QUrl::FullyEncoded).replace('+', "%20"));
    RedirectListener::Parameters parameters;
    for (const auto& [name, value] : query.queryItems(QUrl::FullyDecoded)) {
        if (parameters.contains(name)) {
            return {};
        }
        parameters.insert(name, value);
    }
    return parameters;
}

/// Sets the reply's headers for a page that shows `text`, and returns that page.
QByteArray preparePage(http::Reply& reply, const QByteArray& text) {
    reply.setContentType("text/html; charset=utf-8");
    reply.addHeader("Cache-Control", "no-store");
    reply.closeConnectionAfterwards();
    return "<!doctype html><html lang=en><meta name=color-scheme content='light dark'>"
           "<title>Toolsluice</title><body style='font:18px system-ui;text-align:center;"
           "margin-top:30vh'><h1>Toolsluice</h1><p>" +
           text;
}

} // namespace

RedirectListener::RedirectListener()
    : m_server({.headBytes = maxCallbackBytes, .bodyBytes = maxCallbackBytes}, *this) {}

Result<> RedirectListener::listen(quint16 port) {
    if (const std::optional<QString> cause = http::whyNoServer()) {
        return failure(*cause);
    }
    if (!m_server.start(port)) {
        return failure(
            QString("Cannot wait for the browser at %1: %2.").arg(uriAt(port), m_server.errorString()));
    }
    return {};
}

QString RedirectListener::uriAt(quint16 port) {
    return "http://127.0.0.1:" + QString::number(port) + callbackPath;
}

Result<RedirectListener::Parameters> RedirectListener::waitFor(const QString& state) {
    m_state = state;
    if (platform::waitUntil([this] { return m_received.has_value(); }, browserTimeout) !=
        platform::Waited::Done) {
        return failure("The browser did not come back from the sign-in. Try again.");
    }
    return *m_received;
}

void RedirectListener::handle(const http::Request& request, const http::ReplyPtr& reply) {
    const Parameters parameters = parametersOf(request);
    if (m_received || m_state.isEmpty() || parameters.value("state") != m_state) {
        refuse({.reason = "It is not the callback of the open sign-in."}, std::nullopt, *reply);
        return;
    }
    m_received = parameters;
    reply->finish(http::Status::Ok, preparePage(*reply, "You can close this tab and go back to Toolsluice."));
}

void RedirectListener::refuse(const http::Refusal& refusal, const std::optional<http::Request>& /*head*/,
                              http::Reply& reply) {
    if (refusal.status == http::Status::BadRequest) {
        reply.refuse(refusal, preparePage(reply, "This is not the sign-in that Toolsluice is waiting for."));
    } else {
        qCDebug(http::httpLog, "Left a request to the callback unanswered: %s",
                qUtf8Printable(refusal.reason));
    }
}

} // namespace toolsluice::mcp::oauth
