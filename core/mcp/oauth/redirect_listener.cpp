#include "core/mcp/oauth/redirect_listener.h"

#include "core/platform/background.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QUrl>

namespace toolsluice::mcp::oauth {

namespace {

constexpr qint64 maxVisitBytes = qint64{64} * 1024;
constexpr std::chrono::minutes browserTimeout{10};
constexpr const char* callbackPath = "/callback";

/// None if the visit is not to the callback, or gives a parameter twice.
RedirectListener::Parameters parametersOf(const QByteArray& head) {
    const QByteArray start = QByteArray("GET ") + callbackPath + '?';
    RedirectListener::Parameters parameters;
    if (!head.startsWith(start)) {
        return parameters;
    }
    const QString query = QString::fromUtf8(head.mid(start.size())).section(' ', 0, 0).replace('+', ' ');
    for (const QString& field : query.split('&', Qt::SkipEmptyParts)) {
        const QString name = QUrl::fromPercentEncoding(field.section('=', 0, 0).toUtf8());
        if (parameters.contains(name)) {
            return {};
        }
        parameters.insert(name, QUrl::fromPercentEncoding(field.section('=', 1).toUtf8()));
    }
    return parameters;
}

QByteArray pageSaying(const QByteArray& status, const QByteArray& text) {
    const QByteArray page = "<!doctype html><html lang=en><meta name=color-scheme content='light dark'>"
                            "<title>Toolsluice</title><body style='font:18px system-ui;text-align:center;"
                            "margin-top:30vh'><h1>Toolsluice</h1><p>" +
                            text;
    return "HTTP/1.1 " + status +
           "\r\nContent-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\nConnection: close"
           "\r\nContent-Length: " +
           QByteArray::number(page.size()) + "\r\n\r\n" + page;
}

} // namespace

RedirectListener::RedirectListener() {
    m_server.setProxy(QNetworkProxy::NoProxy);
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
        while (QTcpSocket* visitor = m_server.nextPendingConnection()) {
            visitor->setReadBufferSize(maxVisitBytes);
            QObject::connect(visitor, &QTcpSocket::readyRead, visitor, [this, visitor] { serve(*visitor); });
        }
    });
}

Result<> RedirectListener::listen(quint16 port) {
    if (!m_server.listen(QHostAddress::LocalHost, port)) {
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

void RedirectListener::serve(QTcpSocket& visitor) {
    if (!visitor.peek(maxVisitBytes).contains("\r\n\r\n")) {
        return;
    }
    const Parameters parameters = parametersOf(visitor.readAll());
    if (m_received || m_state.isEmpty() || parameters.value("state") != m_state) {
        visitor.write(
            pageSaying("400 Bad Request", "This is not the sign-in that Toolsluice is waiting for."));
    } else {
        m_received = parameters;
        visitor.write(pageSaying("200 OK", "You can close this tab and go back to Toolsluice."));
    }
    visitor.flush();
    visitor.disconnectFromHost();
}

} // namespace toolsluice::mcp::oauth
