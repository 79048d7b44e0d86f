#include "core/http/message.h"

#include "core/http/connection.h"

namespace toolsluice::http {
namespace {

constexpr const char* eventStart = "event: message\ndata: ";
constexpr const char* lastChunk = "0\r\n\r\n";

QByteArray statusLine(Status status) {
    static const QHash<int, QByteArray> phrases{{200, "OK"},
                                                {202, "Accepted"},
                                                {400, "Bad Request"},
                                                {401, "Unauthorized"},
                                                {403, "Forbidden"},
                                                {404, "Not Found"},
                                                {405, "Method Not Allowed"},
                                                {406, "Not Acceptable"},
                                                {413, "Content Too Large"},
                                                {415, "Unsupported Media Type"},
                                                {431, "Request Header Fields Too Large"},
                                                {503, "Service Unavailable"}};
    const int code = static_cast<int>(status);
    return "HTTP/1.1 " + QByteArray::number(code) + ' ' + phrases.value(code) + "\r\n";
}

} // namespace

Q_LOGGING_CATEGORY(httpLog, "toolsluice.http", QtInfoMsg)

std::optional<QByteArray> Request::header(QByteArrayView name) const {
    std::optional<QByteArray> joined;
    for (const auto& [key, value] : headers) {
        if (equalsIgnoringCase(key, name)) {
            joined = joined ? *joined + ", " + value : value;
        }
    }
    return joined;
}

bool Request::acceptsEventStream() const {
    const QByteArray accepted = header("accept").value_or("*/*").toLower();
    return accepted.contains("text/event-stream") || accepted.contains("*/*") || accepted.contains("text/*");
}

bool equalsIgnoringCase(QByteArrayView left, QByteArrayView right) {
    return left.size() == right.size() && left.compare(right, Qt::CaseInsensitive) == 0;
}

Reply::Reply(Connection* connection) : m_connection(connection) {}

void Reply::addHeader(QByteArrayView name, QByteArrayView value) {
    m_headers.append(name).append(": ").append(value).append("\r\n");
}

void Reply::closeConnectionAfterwards() {
    if (isOpen()) {
        m_connection->m_closesAfterReply = true;
    }
}

void Reply::onAbandoned(QObject* context, std::function<void()> handler) {
    m_abandonContext = context;
    m_onAbandoned = std::move(handler);
}

void Reply::startStream() {
    if (isOpen() && !std::exchange(m_isStreaming, true)) {
        m_connection->send(head(Status::Ok, "Content-Type: text/event-stream\r\nCache-Control: no-cache\r\n"
                                            "X-Accel-Buffering: no\r\nTransfer-Encoding: chunked\r\n"));
    }
}

void Reply::sendEvent(const QByteArray& message) {
    startStream();
    sendChunk(eventStart, message);
}

void Reply::finish(Status status, const QByteArray& message) {
    if (!isOpen()) {
        return;
    }
    if (m_isStreaming && !message.isEmpty()) {
        // A second send would count a large result as output that the client has left unread.
        sendChunk(eventStart, message, lastChunk);
    } else if (m_isStreaming) {
        m_connection->send(lastChunk);
    } else {
        const QByteArray type =
            message.isEmpty() ? QByteArray() : QByteArray("Content-Type: ") + m_contentType + "\r\n";
        m_connection->send(
            head(status, type + "Content-Length: " + QByteArray::number(message.size()) + "\r\n"), message);
    }
    if (Connection* connection = std::exchange(m_connection, nullptr)) {
        connection->endReply();
    }
}

void Reply::refuse(const Refusal& refusal, const QByteArray& message) {
    qCDebug(httpLog, "Refused a request with %d: %s", static_cast<int>(refusal.status),
            qUtf8Printable(refusal.reason));
    finish(refusal.status, message);
}

void Reply::keepAlive() {
    if (canStream()) {
        startStream();
        sendChunk(": keep-alive", {});
    }
}

void Reply::abandon() {
    m_connection.clear();
    if (m_abandonContext) {
        QMetaObject::invokeMethod(m_abandonContext, std::move(m_onAbandoned), Qt::QueuedConnection);
    }
}

QByteArray Reply::head(Status status, const QByteArray& contentHeaders) const {
    return statusLine(status) + contentHeaders + m_headers +
           (m_connection->m_closesAfterReply ? "Connection: close\r\n\r\n" : "\r\n");
}

void Reply::sendChunk(const QByteArray& start, const QByteArray& content, QByteArrayView trailer) {
    if (isOpen()) {
        const QByteArray size = QByteArray::number(start.size() + content.size() + 2, 16);
        m_connection->send(size + "\r\n" + start, content, QByteArray("\n\n\r\n").append(trailer));
    }
}

} // namespace toolsluice::http
