#include "core/mcp/remote/http_exchange.h"

#include "core/base/text.h"
#include "core/mcp/oauth/token_source.h"
#include "core/mcp/remote/network.h"

#include <QNetworkReply>

namespace toolsluice::mcp {

namespace {

constexpr int maxRedirects = 5;
constexpr qsizetype maxRefusalBytes = qsizetype(1) << 20;

} // namespace

HttpExchange::HttpExchange(HttpClient& client, HttpRequest request)
    : QObject(&client), m_client(client), m_request(std::move(request)) {
    connect(&client, &HttpClient::readingResumed, this, &HttpExchange::read, Qt::QueuedConnection);
    if (TokenSource* tokens = client.tokens()) {
        tokens->token(client.url(), this, [this](const Result<QByteArray>& token) { sendWithToken(token); });
    } else {
        send();
    }
}

void HttpExchange::close() {
    m_isClosed = true;
    dropReply();
}

void HttpExchange::sendWithToken(const Result<QByteArray>& token) {
    if (m_isClosed) {
        return;
    }
    if (!token) {
        finish(HttpFailure{.code = ErrorCode::SignInNeeded, .message = token.error().message});
        return;
    }
    m_token = *token;
    send();
}

void HttpExchange::send() {
    m_refusalBody.clear();
    m_wasWritten = false;
    m_reply = m_client.send(m_request, m_token, [self = QPointer(this)] {
        if (self) {
            self->m_wasWritten = true;
            emit self->written();
        }
    });
    // Queued, so that no reply is aborted from within its own signal.
    for (const auto signal : {&QNetworkReply::metaDataChanged, &QNetworkReply::finished}) {
        connect(m_reply, signal, this, &HttpExchange::read, Qt::QueuedConnection);
    }
    connect(m_reply, &QNetworkReply::readyRead, this, &HttpExchange::read, Qt::QueuedConnection);
}

void HttpExchange::read() {
    if (!m_reply) {
        return;
    }
    const int status = statusOf(*m_reply);
    if (status >= 300) {
        m_refusalBody += m_reply->readAll();
        if (m_reply->isFinished() || m_refusalBody.size() > maxRefusalBytes) {
            handleRefusal(status);
        }
        return;
    }
    if (status >= 200 && !std::exchange(m_isOpen, true)) {
        emit opened(
            {.status = status,
             .isEventStream = m_reply->rawHeader("Content-Type").toLower().startsWith("text/event-stream"),
             .sessionId = m_reply->rawHeader("Mcp-Session-Id")});
    }
    if (m_reply && m_reply->bytesAvailable() > 0) {
        if (m_client.isReadingPaused()) {
            return;
        }
        emit received(m_reply->readAll());
    }
    if (m_reply && m_reply->isFinished()) {
        const bool isWhole = m_isOpen && m_reply->error() == QNetworkReply::NoError;
        finish(isWhole ? std::nullopt : std::optional(networkFailure()));
    }
}

void HttpExchange::handleRefusal(int status) {
    const bool isChallenge = status == 401 || (status == 403 && m_reply->hasRawHeader("WWW-Authenticate"));
    if (isChallenge && m_client.tokens() != nullptr) {
        renewToken(status);
    } else if (status < 400 && m_reply->hasRawHeader("Location")) {
        redirect(status);
    } else {
        const QString reason = m_reply->attribute(QNetworkRequest::HttpReasonPhraseAttribute).toString();
        finish(refusalWithStatus(status, reason, isChallenge ? QByteArray() : m_refusalBody, m_client));
    }
}

void HttpExchange::redirect(int status) {
    const QUrl target = m_request.url.resolved(QUrl::fromEncoded(m_reply->rawHeader("Location")));
    // After any other redirect, the server may have acted on the POST.
    const bool mayRepeat = status == 307 || status == 308 || m_request.method == HttpRequest::Method::Get;
    if (mayRepeat && isSameOrigin(target, m_client.url()) && ++m_redirects <= maxRedirects) {
        m_request.url = target;
        dropReply();
        send();
        return;
    }
    const QString shown = m_client.withoutSecrets(displayText(UrlSource{.url = target}));
    finish(HttpFailure{.message = m_redirects > maxRedirects
                                      ? "The server redirects without end."
                                      : QString("The server redirects to %1. If you trust that address, use "
                                                "it as the server's URL.")
                                            .arg(shown),
                       .status = status});
}

void HttpExchange::renewToken(int status) {
    const Challenge challenge{.status = status,
                              .header = m_reply->rawHeader("WWW-Authenticate"),
                              .refusedToken = m_token,
                              .followsRenewal = std::exchange(m_hasRenewed, true)};
    dropReply();
    m_client.tokens()->renew(m_client.url(), challenge, this,
                             [this, isLast = challenge.followsRenewal](const Result<QByteArray>& token) {
                                 sendWithToken(isLast && token
                                                   ? failure("The server refused a new token. Sign in again.")
                                                   : token);
                             });
}

HttpFailure HttpExchange::networkFailure() const {
    const QString host = m_client.url().authority().section('@', -1);
    if (m_isOpen || m_wasWritten) {
        return {.message = QString("The connection to %1 was lost before the server had answered.").arg(host),
                .mayHaveRun = true};
    }
    return {.message = QString("Cannot reach %1: %2.")
                           .arg(host, visibleText(m_client.withoutSecrets(m_reply->errorString())))};
}

void HttpExchange::dropReply() {
    if (const QPointer<QNetworkReply> reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

void HttpExchange::finish(const std::optional<HttpFailure>& failure) {
    close();
    emit finished(failure);
}

} // namespace toolsluice::mcp
