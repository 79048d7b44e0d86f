#include "tests/core/fronts/http_rig.h"

#include "core/mcp/wire/json_text.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

QByteArray PlayedServer::readAny() {
    return eventually([this] { return m_link->canReadLine(); }) ? m_link->readLine().trimmed() : QByteArray();
}

QByteArray PlayedServer::read() {
    QByteArray message = readAny();
    while (mcp::stringAt(message, {"method"}) == "tools/list") {
        answer(message, "'result':{'tools':[]}");
        message = readAny();
    }
    return message;
}

void PlayedServer::write(const QByteArray& message) {
    m_link->write(message + '\n');
    m_link->flush();
}

void PlayedServer::answer(const QByteArray& request, const QByteArray& outcome) {
    write(requoted("{'jsonrpc':'2.0','id':" + mcp::valueAt(request, {"id"}).value_or("null").toByteArray() +
                   ',' + outcome + '}'));
}

bool PlayedServer::ends() const {
    return eventually([this] { return m_link->state() == QAbstractSocket::UnconnectedState; });
}

HttpRig::HttpRig(gateway::HttpOptions options) {
    links.listen(QHostAddress::LocalHost);
    scratch.write(
        "policy.json",
        requoted("{'version':'1','default':'allow','tools':{'wipe':{'deny_if':[{'conditions':[]}]}}}"));
    if (const auto added = store::addServer(home, serverEntry("played")); !added) {
        qFatal("%s", qPrintable(added.error().message));
    }
    m_authorization = addGrant("first");
    options.clock = clock.clock();
    front = std::make_unique<gateway::HttpFront>(home, options);
    front->listen().value();
}

store::Server HttpRig::serverEntry(const QString& name) const {
    // Joins its standard streams to the test's socket, and ends when either side does.
    const QString relay =
        QString("exec 3<>/dev/tcp/127.0.0.1/%1; cat <&0 >&3 & cat <&3 & wait -n; kill $(jobs -p)")
            .arg(links.serverPort());
    return {.name = name,
            .source = mcp::CommandSource{.program = "bash", .arguments = {"-c", relay}},
            .policyPath = scratch.path("policy.json")};
}

QByteArray HttpRig::addGrant(const QString& label, const QString& server) const {
    return "Bearer " + store::addGrant(home, server, label).value().toUtf8();
}

HttpRig::Client HttpRig::send(const QByteArray& methodAndPath, const Headers& headers,
                              const QByteArray& body) {
    const quint16 port = front->port().value_or(0);
    Headers all{{"Host", "127.0.0.1:" + QByteArray::number(port)},
                {"Authorization", m_authorization},
                {"Accept", "application/json, text/event-stream"},
                {"Content-Type", "application/json"},
                {"Content-Length", QByteArray::number(body.size())}};
    all.insert(headers);
    QByteArray head = methodAndPath + " HTTP/1.1\r\n";
    for (auto header = all.cbegin(); header != all.cend(); ++header) {
        if (!header->isEmpty()) {
            head += header.key() + ": " + *header + "\r\n";
        }
    }
    auto client = std::make_unique<HttpClient>(port);
    client->send(head + "\r\n" + body);
    return client;
}

PlayedServer HttpRig::nextServer() {
    if (!eventually([this] { return links.hasPendingConnections(); })) {
        qFatal("The front started no server.");
    }
    return PlayedServer(links.nextPendingConnection());
}

HttpRig::LegacySession HttpRig::openSession(const Headers& headers, const QByteArray& version) {
    const QByteArray agreement = "{'protocolVersion':'" + version + "','capabilities':{}}";
    const Client client = post(rpcText("0", "initialize", agreement), headers);
    LegacySession session{nextServer(), headers};
    session.server.answer(session.server.read(), "'result':" + agreement);
    session.headers["Mcp-Session-Id"] = client->response().headers.value("mcp-session-id");
    return session;
}

QString HttpRig::deniedLog() const {
    return scratch.run({"log", "--json", "--denied"}).out;
}

QByteArray rpcText(const QByteArray& id, const QByteArray& method, const QByteArray& params) {
    const QByteArray idMember = id.isEmpty() ? QByteArray() : "'id':" + id + ',';
    return requoted("{'jsonrpc':'2.0'," + idMember + "'method':'" + method + "','params':" + params + '}');
}

} // namespace toolsluice::test
