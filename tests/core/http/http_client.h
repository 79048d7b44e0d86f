#pragma once

#include <QMap>
#include <QTcpSocket>

namespace toolsluice::test {

/// What has arrived of one response.
struct HttpResponse {
    /// 0 until the head has arrived.
    int status = 0;
    /// By lower-case name.
    QMap<QByteArray, QByteArray> headers;
    /// Without chunk framing.
    QByteArray body;
    bool isComplete = false;

    /// The data of each event, or else the body.
    QByteArrayList messages() const;
};

/// A client that sends exactly the bytes that it is given, to a loopback port.
class HttpClient {
public:
    explicit HttpClient(quint16 port);

    void send(const QByteArray& bytes);
    /// Waits for the next whole response, and takes it.
    HttpResponse response();
    /// Waits until the response in progress has its head and `count` messages.
    HttpResponse partialResponse(qsizetype count = 0);
    /// Waits until `text` is among the bytes that response() has not taken.
    [[nodiscard]] bool receives(const QByteArray& text);
    [[nodiscard]] bool isClosedByServer();
    QTcpSocket& socket() { return m_socket; }

private:
    HttpResponse parse(qsizetype& size);

    QTcpSocket m_socket;
    QByteArray m_input;
};

} // namespace toolsluice::test
