#include "tests/core/http/http_client.h"

#include "tests/support/harness.h"

#include <QHostAddress>

namespace toolsluice::test {
namespace {

/// Returns the position after the last whole chunk.
qsizetype readChunks(const QByteArray& input, qsizetype position, HttpResponse& response) {
    while (!response.isComplete) {
        const qsizetype lineEnd = input.indexOf("\r\n", position);
        const qsizetype size = input.mid(position, lineEnd - position).toInt(nullptr, 16);
        if (lineEnd < 0 || input.size() < lineEnd + size + 4) {
            break;
        }
        response.body += input.mid(lineEnd + 2, size);
        response.isComplete = size == 0;
        position = lineEnd + size + 4;
    }
    return position;
}

} // namespace

QByteArrayList HttpResponse::messages() const {
    if (headers.value("content-type") != "text/event-stream") {
        return body.isEmpty() ? QByteArrayList() : QByteArrayList{body};
    }
    QByteArrayList events;
    for (const QByteArray& line : body.split('\n')) {
        if (line.startsWith("data: ")) {
            events += line.sliced(6);
        }
    }
    return events;
}

HttpClient::HttpClient(quint16 port) {
    m_socket.connectToHost(QHostAddress::LocalHost, port);
    m_socket.waitForConnected(timeoutMs);
    m_socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
}

void HttpClient::send(const QByteArray& bytes) {
    m_socket.write(bytes);
    m_socket.flush();
}

HttpResponse HttpClient::response() {
    HttpResponse response;
    qsizetype size = 0;
    if (eventually([&] {
            response = parse(size);
            return response.isComplete || m_socket.state() == QAbstractSocket::UnconnectedState;
        })) {
        m_input.remove(0, size);
    }
    return response;
}

HttpResponse HttpClient::partialResponse(qsizetype count) {
    qsizetype size = 0;
    const bool hasArrived = eventually([&] {
        const HttpResponse response = parse(size);
        return response.isComplete || (response.status != 0 && response.messages().size() >= count);
    });
    return hasArrived ? parse(size) : HttpResponse();
}

bool HttpClient::receives(const QByteArray& text) {
    return eventually([&] { return m_input.append(m_socket.readAll()).contains(text); });
}

bool HttpClient::isClosedByServer() {
    return eventually([this] { return m_socket.state() == QAbstractSocket::UnconnectedState; });
}

HttpResponse HttpClient::parse(qsizetype& size) {
    m_input += m_socket.readAll();
    HttpResponse response;
    const qsizetype headEnd = m_input.indexOf("\r\n\r\n");
    if (headEnd < 0) {
        return response;
    }
    QByteArrayList lines = m_input.first(headEnd).split('\n');
    response.status = lines.takeFirst().split(' ').value(1).toInt();
    for (const QByteArray& line : lines) {
        const qsizetype colon = line.indexOf(':');
        response.headers[line.first(colon).toLower()] = line.sliced(colon + 1).trimmed();
    }
    if (response.headers.contains("transfer-encoding")) {
        size = readChunks(m_input, headEnd + 4, response);
        return response;
    }
    const qsizetype length = response.headers.value("content-length").toInt();
    size = headEnd + 4 + length;
    response.isComplete = m_input.size() >= size;
    if (response.isComplete) {
        response.body = m_input.sliced(headEnd + 4, length);
    }
    return response;
}

} // namespace toolsluice::test
