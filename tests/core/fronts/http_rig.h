#pragma once

#include "core/fronts/http/http_front.h"
#include "core/store/config/config.h"
#include "tests/core/http/http_client.h"
#include "tests/support/harness.h"

#include <QTcpServer>

namespace toolsluice::test {

/// One server process, whose part the test plays.
class PlayedServer {
public:
    explicit PlayedServer(QTcpSocket* link) : m_link(link) {}

    /// Waits for the next message that the process is sent.
    QByteArray readAny();
    /// The same, but answers `tools/list` itself: the gateway asks for one before a first call.
    QByteArray read();
    void write(const QByteArray& message);
    /// `outcome` is the `result` or `error` member.
    void answer(const QByteArray& request, const QByteArray& outcome);
    void exit() { m_link->disconnectFromHost(); }
    [[nodiscard]] bool ends() const;

private:
    QTcpSocket* m_link;
};

/// A listening front with the server "played", whose policy denies the tool "wipe" and nothing else.
class HttpRig {
public:
    /// An empty value leaves the header out.
    using Headers = QMap<QByteArray, QByteArray>;
    using Client = std::unique_ptr<HttpClient>;

    struct LegacySession {
        PlayedServer server;
        Headers headers;
    };

    explicit HttpRig(gateway::HttpOptions options = {});

    store::Server serverEntry(const QString& name) const;
    /// The Authorization header of a new grant.
    QByteArray addGrant(const QString& label, const QString& server = "played") const;

    /// `headers` override the usual ones, which include the token of the grant "first".
    Client send(const QByteArray& methodAndPath, const Headers& headers, const QByteArray& body = {});
    Client post(const QByteArray& body, const Headers& headers = {}) {
        return send("POST /mcp/played", headers, body);
    }

    /// Waits for the front to start another process.
    PlayedServer nextServer();
    LegacySession openSession(const Headers& headers = {}, const QByteArray& version = "2025-11-25");
    /// As `toolsluice log --json --denied` prints it.
    QString deniedLog() const;

    Scratch scratch;
    ManualClock clock;
    store::Home home = store::Home::at(scratch.home());
    QTcpServer links;
    std::unique_ptr<gateway::HttpFront> front;

private:
    QByteArray m_authorization;
};

/// A request, or with an empty id a notification. Takes requoted().
QByteArray rpcText(const QByteArray& id, const QByteArray& method, const QByteArray& params = "{}");

} // namespace toolsluice::test
