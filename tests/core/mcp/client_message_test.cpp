#include "core/json/json.h"
#include "core/mcp/wire/message.h"
#include "core/mcp/wire/replies.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace {

QByteArray callWithParams(const QByteArray& params) {
    return R"({"jsonrpc":"2.0","id":7,"method":"tools/call","params":)" + params + '}';
}

QByteArray envelopeWith(const QByteArray& members) {
    return R"({"jsonrpc":"2.0",)" + members + '}';
}

mcp::RequestId parseId(const char* json) {
    return mcp::RequestId::fromJson(json).value();
}

} // namespace

class ClientMessageTest : public QObject {
    Q_OBJECT

private slots:
    void readsACallAndKeepsItsBytes() {
        const QByteArray bytes = callWithParams(
            R"({"name":"p\u0061y", "arguments":{"n":9007199254740993,"x":1.10},"_meta":{"progressToken":"t"},"new":1})");
        const auto message = mcp::parseClientMessage(bytes);
        VERIFY_OK(message);
        QCOMPARE(message->bytes, bytes);
        QCOMPARE(message->kind, mcp::MessageKind::Request);
        QCOMPARE(message->id, mcp::RequestId(7));
        QCOMPARE(message->era, mcp::Era::Legacy);
        QCOMPARE(message->call->name, "pay");
        QCOMPARE(message->call->argumentsJson, R"({"n":9007199254740993,"x":1.10})");
        QCOMPARE(message->call->arguments->at("n").get<qint64>(), 9007199254740993);
        QCOMPARE(message->progressToken, mcp::RequestId::fromString("t"));
    }

    void readsMissingArgumentsAsEmpty() {
        for (const char* params : {R"({"name":"a"})", R"({"name":"a","arguments":null})"}) {
            const auto message = mcp::parseClientMessage(callWithParams(params));
            VERIFY_OK(message);
            QCOMPARE(compactJson(*message->call->arguments), "{}");
        }
    }

    void keepsAnInvisibleCharacterInTheName() {
        for (const char* params : {R"({"name":"\ufeffread"})", "{\"name\":\"\xEF\xBB\xBFread\"}"}) {
            QCOMPARE(mcp::parseClientMessage(callWithParams(params))->call->name,
                     QChar(0xFEFF) + QString("read"));
        }
    }

    void readsEraAndTargets() {
        const auto modern = mcp::parseClientMessage(envelopeWith(
            R"("id":1,"method":"resources/read","params":{"uri":"a:b","_meta":{"io.modelcontextprotocol\/protocolVersion":"2026-07-28"}})"));
        VERIFY_OK(modern);
        QCOMPARE(modern->era, mcp::Era::Modern);
        QCOMPARE(modern->protocolVersion, "2026-07-28");
        QCOMPARE(modern->target, "a:b");
        const auto cancel = mcp::parseClientMessage(
            envelopeWith(R"("method":"notifications/cancelled","params":{"requestId":0})"));
        QCOMPARE(cancel->kind, mcp::MessageKind::Notification);
        QCOMPARE(cancel->cancelledId, mcp::RequestId(0));
        QCOMPARE(mcp::parseClientMessage(envelopeWith(R"("id":0,"result":{})"))->kind,
                 mcp::MessageKind::Response);
    }

    void passesWhatIsNotOurs() {
        VERIFY_OK(
            mcp::parseClientMessage(envelopeWith(R"("id":1,"method":"x/y","params":{"Name":1},"extra":[])")));
        VERIFY_OK(mcp::parseClientMessage(envelopeWith(R"("id":1,"method":"x/y","params":[1])")));
        VERIFY_OK(mcp::parseClientMessage(
            callWithParams(R"({"name":"a","arguments":{"Name":"\ud83d\u0000","ID":1}})")));
    }

    void tellsIdsApart() {
        QVERIFY(parseId("0") != parseId(R"("0")"));
        QVERIFY(!parseId(R"("")").isNull());
        QVERIFY(parseId("9007199254740993") != parseId("9007199254740992"));
        QCOMPARE(parseId(R"("\u0061")"), parseId(R"("a")"));
        QCOMPARE(parseId("1.0"), parseId("1"));
        QCOMPARE(parseId("-0"), parseId("0"));
        QVERIFY(parseId(R"("5")") != parseId("5"));
        const auto huge =
            mcp::parseClientMessage(envelopeWith(R"("id":123456789012345678901234567890,"method":"ping")"));
        QCOMPARE(huge->id.json(), "123456789012345678901234567890");
    }

    void putsAMessageOnOneLine() {
        const auto message =
            mcp::parseClientMessage("\xEF\xBB\xBF" + callWithParams("{\r\n\"name\":\r\"a\\n\"\n}"));
        VERIFY_OK(message);
        QCOMPARE(message->bytes, callWithParams("{  \"name\": \"a\\n\" }"));
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray good = callWithParams(R"({"name":"a"})");
        QTest::newRow("duplicate") << callWithParams(R"({"name":"a","n\u0061me":"b"})") << "twice";
        QTest::newRow("nested duplicate")
            << callWithParams(R"({"name":"a","arguments":{"p":1,"p":2}})") << "twice";
        QTest::newRow("Name") << callWithParams(R"({"name":"a","Name":"b"})") << "spelt \"name\"";
        QTest::newRow("long s") << callWithParams(R"({"name":"a","argument\u017f":{}})")
                                << "spelt \"arguments\"";
        QTest::newRow("Kelvin") << callWithParams(R"({"name":"a","tas\u212a":{}})") << "spelt \"task\"";
        QTest::newRow("NUL in key") << callWithParams(R"({"name\u0000":"b","name":"a"})") << "spelt \"name\"";
        QTest::newRow("_META") << callWithParams(R"({"name":"a","_META":{}})") << "spelt \"_meta\"";
        QTest::newRow("Method") << envelopeWith(R"("id":1,"method":"ping","Method":"tools/call")") << "spelt";
        QTest::newRow("dotless i") << envelopeWith(R"("\u0131d":1,"method":"ping")") << "spelt \"id\"";
        QTest::newRow("Tools/Call") << envelopeWith(R"("id":1,"method":"Tools/Call")") << "spelt";
        QTest::newRow("padded method") << envelopeWith(R"("id":1,"method":"tools/call ")") << "spelt";
        QTest::newRow("NUL in method") << envelopeWith(R"("id":1,"method":"tools/call\u0000x")") << "spelt";
        QTest::newRow("NUL in name") << callWithParams(R"({"name":"a\u0000b"})") << "NUL";
        QTest::newRow("raw NUL") << good + '\0' + good << "NUL";
        QTest::newRow("raw LF in string") << callWithParams("{\"name\":\"a\nb\"}") << "control character";
        QTest::newRow("trailing") << good + '\r' + good << "end of input";
        QTest::newRow("two BOMs") << "\xEF\xBB\xBF\xEF\xBB\xBF" + good << "syntax";
        QTest::newRow("bad UTF-8") << callWithParams("{\"name\":\"\xff\"}") << "UTF-8";
        QTest::newRow("name is a list") << callWithParams(R"({"name":["a"]})") << "must be a string";
        QTest::newRow("params by position") << callWithParams(R"(["a",{}])") << "must be a string";
        QTest::newRow("arguments as text")
            << callWithParams("{\"name\":\"a\",\"arguments\":\"{}\"}") << "an object";
        QTest::newRow("no id") << envelopeWith(R"("method":"tools/call","params":{"name":"a"})")
                               << "must have an";
        QTest::newRow("null id") << envelopeWith(R"("id":null,"method":"ping")") << "an integer";
        QTest::newRow("fractional id") << envelopeWith(R"("id":1.5,"method":"ping")") << "an integer";
        QTest::newRow("method is a list") << envelopeWith(R"("id":1,"method":["tools/call"])") << "a string";
        QTest::newRow("both") << envelopeWith(R"("id":1,"method":"ping","result":{})") << "both";
        QTest::newRow("neither") << envelopeWith(R"("id":1)") << "must have";
        QTest::newRow("batch") << '[' + good + ']' << "batches";
        QTest::newRow("deep") << callWithParams(QByteArray(128, '[') + QByteArray(128, ']')) << "128 levels";
        QTest::newRow("large") << good + QByteArray(mcp::maxClientMessageBytes, ' ') << "32 MB";
    }

    void refuses() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const auto message = mcp::parseClientMessage(bytes);
        QVERIFY(!message);
        VERIFY_CONTAINS(message.error().message, cause);
        VERIFY_OK(parseJson(mcp::refusalReply(message.error())));
    }

    void aRefusalNamesItsRequest() {
        const mcp::Refusal refusal =
            mcp::parseClientMessage(callWithParams(R"({"name":"a","name":"b"})")).error();
        QCOMPARE(refusal.id, mcp::RequestId(7));
        QCOMPARE(refusal.tool, "b");
        QVERIFY(mcp::parseClientMessage(envelopeWith(R"("id":7,"result":1,"result":2)")).error().id.isNull());

        const mcp::Refusal cut = mcp::refuseOversized(
            "{\"method\":\"tools/call\",\"params\":{\"name\":\"a\",\"arguments\":{\"id\":1,\"text\":\"xx",
            "xx\"}},\"jsonrpc\":\"2.0\",\"id\":12}");
        QCOMPARE(cut.id, mcp::RequestId(12));
        QCOMPARE(cut.tool, "a");
    }

    void splitsBatches() {
        const QByteArray batch = "\xEF\xBB\xBF [ {\"a\":\"],\"} ,\n[2] ]";
        QVERIFY(mcp::isBatch(batch));
        QCOMPARE(mcp::splitBatch(batch).value(), (std::vector<QByteArray>{"{\"a\":\"],\"}", "[2]"}));
        for (const char* bad : {"[]", "[{},]", "[{}]x", "[{} {}]", "[{}", "{}"}) {
            QVERIFY2(!mcp::splitBatch(bad), bad);
        }
        QVERIFY(!mcp::splitBatch('[' + QByteArray("1,").repeated(1000) + "1]"));
    }

    void deniesInAFormThatEveryClientAccepts() {
        const auto call = mcp::parseClientMessage(callWithParams(R"({"name":"a"})"));
        QCOMPARE(
            mcp::denialReply(*call, "No\n", "r1"),
            R"({"jsonrpc":"2.0","id":7,"result":{"resultType":"complete","isError":true,"content":[{"type":"text","text":"Blocked by policy: No\n"}],"_meta":{"toolsluice/denial":{"rule":"r1"}}}})");
        QCOMPARE(mcp::denialReply(*call, "Blocked by policy: No", {}), mcp::denialReply(*call, "No", {}));
        const auto task = mcp::parseClientMessage(callWithParams(R"({"name":"a","task":{}})"));
        QCOMPARE(mcp::denialReply(*task, "No", {}),
                 R"({"jsonrpc":"2.0","id":7,"error":{"code":1001,"message":"Blocked by policy: No"}})");
    }

    // Whatever one changed byte does, the call that is judged is the call that is forwarded.
    void agreesWithAFullParserOnEveryMutation() {
        const QByteArray original =
            callWithParams("{\"n\":\"\\\\\",\"name\":\"a\\\"b\",\"arguments\":{\"name\":[\"c\",1e2]}}");
        int accepted = 0;
        for (qsizetype at = 0; at < original.size(); ++at) {
            for (const char c : QByteArray("\"\\{}[],:0N \n")) {
                for (const qsizetype replaced : {0, 1}) {
                    const auto message =
                        mcp::parseClientMessage(QByteArray(original).replace(at, replaced, &c, 1));
                    if (message && message->call) {
                        const Json forwarded = json(message->bytes);
                        const Json& params = forwarded.at("params");
                        QCOMPARE(params.at("name").get<QString>(), message->call->name);
                        QVERIFY(params.value("arguments", Json::object()) == *message->call->arguments);
                        QVERIFY(json(message->call->argumentsJson) == *message->call->arguments);
                        QVERIFY(json(message->id.json()) == forwarded.at("id"));
                        ++accepted;
                    }
                }
            }
        }
        QVERIFY(accepted > 100);
    }
};

REGISTER_TEST(ClientMessageTest)

} // namespace toolsluice::test

#include "client_message_test.moc"
