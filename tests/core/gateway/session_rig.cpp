#include "tests/core/gateway/session_rig.h"

#include "core/mcp/wire/json_text.h"
#include "core/store/config/servers.h"
#include "core/store/log/log_query.h"

#include <QFile>

#include <algorithm>

namespace toolsluice::test {

using gateway::Outgoing;

namespace {

gateway::Exchange exchangeOfLine(const QByteArray& line) {
    return mcp::valueAt(line, {"id"}).value_or("0").toULongLong();
}

} // namespace

QByteArray allowingPolicy(const QByteArray& members) {
    return R"({"version":"1","default":"allow",)" + members + '}';
}

QByteArray limitingPolicy(const QByteArray& tool, int max, const QByteArray& scope) {
    return allowingPolicy(R"("tools":{")" + tool + R"(":{"limits":[{"counter":"c","window":"minute","max":)" +
                          QByteArray::number(max) + R"(,"scope":")" + scope + R"("}]}})");
}

QByteArray requestLine(int id, const QByteArray& method, const QByteArray& members) {
    return R"({"jsonrpc":"2.0","id":)" + QByteArray::number(id) + R"(,"method":")" + method +
           R"(","params":{)" + members + "}}";
}

QByteArray callLine(int id, const QByteArray& tool, const QByteArray& members) {
    return requestLine(id, "tools/call", R"("name":")" + tool + (members.isEmpty() ? "\"" : "\",") + members);
}

QByteArray initializeLine(int id, const QByteArray& version) {
    return requestLine(id, "initialize", R"("capabilities":{},"protocolVersion":")" + version + '"');
}

QByteArray cancelLine(int id) {
    return R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":)" +
           QByteArray::number(id) + "}}";
}

QByteArray modernMeta() {
    return R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",)"
           R"("io.modelcontextprotocol/clientCapabilities":{}})";
}

ScriptedHome::ScriptedHome(const QByteArray& policy) {
    store::Server server{.name = "scripted", .source = source()};
    if (!policy.isEmpty()) {
        setPolicy(policy);
        server.policyPath = policyPath();
    }
    if (const auto added = store::addServer(home(), server); !added) {
        qFatal("%s", qPrintable(added.error().message));
    }
}

mcp::CommandSource ScriptedHome::source() const {
    return {.program = "node",
            .arguments = {sourcePath("tests/fixtures/servers/scripted.mjs"), m_scratch.path("heard")}};
}

QByteArrayList ScriptedHome::heard(const QByteArray& part) const {
    const QString path = m_scratch.path("heard");
    QByteArrayList lines = QFile::exists(path) ? contentOf(path).split('\n') : QByteArrayList();
    lines.removeIf([&](const QByteArray& line) { return line.isEmpty() || !line.contains(part); });
    return lines;
}

std::vector<store::LogRow> ScriptedHome::log() const {
    store::Database database(home());
    return store::readLog(database, {}, store::LogOrder::OldestFirst, 100'000).value();
}

SessionRig::SessionRig(const QByteArray& policy, gateway::OnServerEnd onServerEnd)
    : ScriptedHome(policy), context(home(), time.clock()), m_onServerEnd(onServerEnd) {
    QObject::connect(&context, &gateway::Context::alertRaised,
                     [this](const link::Alert& alert) { alerts.push_back(alert); });
    reconnect();
}

void SessionRig::reconnect(const QString& grant) {
    session = std::make_unique<gateway::Session>(context,
                                                 gateway::SessionOptions{.server = "scripted",
                                                                         .grant = grant,
                                                                         .source = source(),
                                                                         .onServerEnd = m_onServerEnd,
                                                                         .listingTimeout = listingTimeout});
    QObject::connect(session.get(), &gateway::Session::messageForClient,
                     [this](const Outgoing& message) { received.push_back(message); });
    QObject::connect(session.get(), &gateway::Session::exchangeAbandoned,
                     [this](gateway::Exchange exchange) { abandoned.push_back(exchange); });
}

void SessionRig::send(const QByteArray& line) {
    session->receive(line, exchangeOfLine(line));
}

QByteArray SessionRig::ask(const QByteArray& line) {
    send(line);
    return awaitReply(exchangeOfLine(line));
}

QByteArray SessionRig::awaitReply(gateway::Exchange exchange) {
    return take([&](const Outgoing& message) {
               return message.exchange == exchange &&
                      (message.kind == Outgoing::Kind::Reply || message.kind == Outgoing::Kind::Refusal);
           })
        .bytes;
}

Outgoing SessionRig::await(Outgoing::Kind kind, const QByteArray& part) {
    return take(
        [&](const Outgoing& message) { return message.kind == kind && message.bytes.contains(part); });
}

void SessionRig::shakeHands(const QByteArray& version) {
    ask(initializeLine(1000, version));
    send(R"({"jsonrpc":"2.0","method":"notifications/initialized"})");
}

Outgoing SessionRig::take(const std::function<bool(const Outgoing&)>& matches) {
    if (!eventually([&] { return std::ranges::any_of(received, matches); })) {
        qFatal("The message that the test awaits never came.");
    }
    const auto found = std::ranges::find_if(received, matches);
    Outgoing message = *found;
    received.erase(found);
    return message;
}

} // namespace toolsluice::test
