#include "core/json/json.h"
#include "core/mcp/client/client_connection.h"
#include "core/mcp/upstream/source.h"
#include "core/mcp/wire/json_text.h"
#include "tests/core/mcp/fixture_servers.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace {

constexpr std::chrono::milliseconds timeout(timeoutMs);

/// The result as JSON text, or the failure's message.
QString awaitReply(mcp::ClientConnection& connection, const QString& method, const QByteArray& params = {}) {
    std::optional<QString> text;
    connection.request(method, params, [&](const mcp::ClientConnection::Reply& reply) {
        text = reply ? QString::fromUtf8(compactJson(**reply)) : reply.error().message;
    });
    return eventually([&] { return text.has_value(); }) ? text.value_or("") : QString();
}

} // namespace

class ClientConnectionTest : public QObject {
    Q_OBJECT

private slots:
    void usesTheDemoInBothEras() {
        for (const mcp::Era era : {mcp::Era::Legacy, mcp::Era::Modern}) {
            mcp::ClientConnection demo(mcp::makeUpstream(mcp::demoSource()), timeout);
            mcp::ServerInfo info;
            demo.open(era, [&](const mcp::ClientConnection::Opened& opened) { info = opened.value(); });
            QVERIFY(eventually([&] { return info.offersTools; }));
            QCOMPARE(info.name, "toolsluice-demo");
            QCOMPARE(info.protocolVersion, era == mcp::Era::Modern ? "2026-07-28" : "2025-11-25");
            QCOMPARE(awaitReply(demo, "tools/list").contains("cacheScope"), era == mcp::Era::Modern);

            const auto call = [&](const QString& tool, const QByteArray& arguments = "{}") {
                const QByteArray named = mcp::withValueAt("{}", {"name"}, mcp::quotedJson(tool));
                return awaitReply(demo, "tools/call", mcp::withValueAt(named, {"arguments"}, arguments));
            };
            VERIFY_CONTAINS(call("create_file_in_container", R"({"path":"a","content":"hi"})"),
                            "Wrote a in dev-1");
            VERIFY_CONTAINS(call("execute_command_in_container", R"({"command":"cat a"})"), "[demo] hi");
            VERIFY_CONTAINS(call("execute_command_in_container"), "isError");
            VERIFY_CONTAINS(call("create_container_environment"), "dev-2");
            VERIFY_CONTAINS(call("save_container_state"), "snapshot");
            VERIFY_CONTAINS(call("export_dockerfile"), "Dockerfile");
            VERIFY_CONTAINS(call("exit_container"), "Deleted dev-1");
            QVERIFY(!call("list_containers").contains("dev-1"));
            VERIFY_CONTAINS(call("other"), "error -32602: Unknown tool");
        }
    }

    void takesNothingElseForTheReply() {
        mcp::ClientConnection connection(mcp::makeUpstream(fixtureServer("faulty")), timeout);
        QCOMPARE(awaitReply(connection, "interrupt"), R"({"ping":{},"sampling":-32601})");
    }

    void cancelsARequestThatTimesOut() {
        mcp::ClientConnection connection(mcp::makeUpstream(fixtureServer("faulty")),
                                         std::chrono::milliseconds(10));
        QCOMPARE(awaitReply(connection, "silence"), "The server did not answer silence within 0.01 s.");
        QVERIFY(eventually([&] { return connection.upstream().recentStderr().contains("cancelled 0"); }));
    }

    void failsOpenAndLaterRequestsWhenTheServerEnds() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        mcp::ClientConnection connection(mcp::makeUpstream(shellServer("read -r _; exit 4")), timeout);
        QCOMPARE(awaitReply(connection, "a"), "The server exited with status 4.");
        QCOMPARE(awaitReply(connection, "b"), "The server exited with status 4.");
    }
};

REGISTER_TEST(ClientConnectionTest)

} // namespace toolsluice::test

#include "client_connection_test.moc"
