#include "core/mcp/wire/message.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class ServerMessageTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheEnvelopeOfAResponse() {
        const auto result = mcp::scanServerMessage(
            R"({"result":{"content":[{"id":9,"isError":false}],"isError":true,"resultType":"task"},"jsonrpc":"2.0","\u0069d":"0"})");
        QCOMPARE(result->kind, mcp::MessageKind::Response);
        QCOMPARE(result->id, mcp::RequestId::fromString("0"));
        QVERIFY(result->isToolError);
        QCOMPARE(result->resultType, "task");
        QCOMPARE(result->errorCode, std::nullopt);

        const auto error = mcp::scanServerMessage(R"({"jsonrpc":"2.0","id":null,"error":{"code":-32700}})");
        QVERIFY(error->id.isNull());
        QCOMPARE(error->errorCode, -32700);
        QCOMPARE(mcp::scanServerMessage(R"({"id":1,"result":{},"error":null})")->errorCode, std::nullopt);
    }

    void readsWhatRoutesANotification() {
        const auto progress = mcp::scanServerMessage(
            R"({"jsonrpc":"2.0","method":"notifications\/progress","params":{"progressToken":4,"id":1}})");
        QCOMPARE(progress->kind, mcp::MessageKind::Notification);
        QCOMPARE(progress->progressToken, mcp::RequestId(4));
        const auto change = mcp::scanServerMessage(
            R"({"jsonrpc":"2.0","method":"x","params":{"_meta":{"io.modelcontextprotocol/subscriptionId":2}}})");
        QCOMPARE(change->subscriptionId, mcp::RequestId(2));
        QCOMPARE(mcp::scanServerMessage(R"({"jsonrpc":"2.0","id":0,"method":"ping"})")->kind,
                 mcp::MessageKind::Request);
    }

    void passesWhatStrictParsersRefuse() {
        const QByteArray deep = QByteArray(100'000, '[') + QByteArray(100'000, ']');
        for (const QByteArray& value :
             QByteArrayList{R"("\ud83d")", "\"\xff\"", "1e999", "NaN", R"("\\")", deep}) {
            const QByteArray bytes = "{\"jsonrpc\":\"2.0\",\"result\":{\"v\":" + value + "},\"id\":1}";
            const auto message = mcp::scanServerMessage("\xEF\xBB\xBF" + bytes);
            QVERIFY2(message, value.left(20));
            QCOMPARE(message->bytes, bytes);
            QCOMPARE(message->id, mcp::RequestId(1));
        }
    }

    void ignoresWhatIsNotAMessage() {
        const QByteArray good = R"({"jsonrpc":"2.0","id":1,"result":{"a":["b"]}})";
        for (const QByteArray& line :
             QByteArrayList{"ready", "42", "{level: 1}", R"({"id":1,"method":"GET"})",
                            R"({"id":1,"error":"oops"})", good + good}) {
            QVERIFY2(!mcp::scanServerMessage(line), line);
        }
        for (qsizetype length = 0; length < good.size(); ++length) {
            QVERIFY(!mcp::scanServerMessage(good.first(length)));
        }
    }

    void findsTheIdOfACutMessage() {
        QCOMPARE(mcp::idOfCutMessage("{\"id\":5,\"result\":{\"a", ""), mcp::RequestId(5));
        QCOMPARE(mcp::idOfCutMessage("{\"result\":{", "}, \"id\": \"a\", \"jsonrpc\": \"2.0\"}\r"),
                 mcp::RequestId::fromString("a"));
        QCOMPARE(mcp::idOfCutMessage("{\"id\":12", "1,\"id\":5}}"), std::nullopt);
    }
};

REGISTER_TEST(ServerMessageTest)

} // namespace toolsluice::test

#include "server_message_test.moc"
