#include "core/json/json.h"
#include "core/mcp/remote/mirrored_headers.h"
#include "core/mcp/wire/replies.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

namespace {

/// Apostrophes stand for quotes, and @ for the annotation's key.
QByteArray withDoubleQuotes(QByteArray text) {
    return requoted(text.replace('@', "'x-mcp-header'"));
}

QByteArray listWith(const QByteArray& properties) {
    return mcp::resultReply(
        mcp::RequestId(1),
        withDoubleQuotes("{'tools':[{'name':'t','inputSchema':{'properties':" + properties + "}}]}"));
}

/// The headers after the version and the method, as "name=value|...".
QByteArray headersOfCall(const mcp::MirroredHeaders& mirrored, const QByteArray& params,
                         const mcp::HttpHeaders& clientsHeaders = {}) {
    mcp::ClientMessage call = mcp::parseClientMessage(mcp::requestMessage(mcp::RequestId(1), "tools/call",
                                                                          withDoubleQuotes(params)))
                                  .value();
    call.paramHeaders = clientsHeaders;
    QByteArrayList headers;
    for (const auto& [name, value] : mirrored.headersFor(call, mcp::modernVersion)) {
        headers << name + '=' + value;
    }
    return headers.mid(2).join('|');
}

} // namespace

class MirroredHeadersTest : public QObject {
    Q_OBJECT

private slots:
    void judgesAnnotations_data() {
        QTest::addColumn<QByteArray>("schema");
        QTest::addColumn<QString>("problem");
        const auto row = [](const QByteArray& schema, const QString& problem) {
            QTest::newRow(schema.constData()) << withDoubleQuotes(schema) << problem;
        };
        const QByteArray marked = "{'type':'string',@:'A'}";
        row("{'properties':{'a':{'properties':{'b':" + marked + "}}}}", {});
        row("{'properties':{'a':{'type':['integer','null'],@:'A'}}}", {});
        row("{'properties':{@:{'type':'object','default':{@:1}}},'$defs':{@:true}}", {});
        row("{'properties':{'a':{'type':'string',@:''}}}", "name");
        row("{'properties':{'a':{'type':'string',@:'A\\r\\nB'}}}", "name");
        row("{'properties':{'a':{'type':'string',@:5}}}", "name");
        row("{'properties':{'a':" + marked + ",'b':{'type':'string',@:'a'}}}", "twice");
        row("{'properties':{'a':{'type':'number',@:'A'}}}", "an integer");
        row("{'properties':{'a':{@:'A'}}}", "an integer");
        row("{'properties':{'a':{'items':" + marked + "}}}", "reached");
        row("{'oneOf':[{'properties':{'a':" + marked + "}}]}", "reached");
        row("{'$defs':{'default':" + marked + "}}", "reached");
        row(marked, "reached");
    }

    void judgesAnnotations() {
        QFETCH(QByteArray, schema);
        QFETCH(QString, problem);
        const auto arguments = mcp::mirroredArgumentsOf(json(schema));
        QCOMPARE(arguments.has_value(), problem.isEmpty());
        if (!arguments) {
            VERIFY_CONTAINS(arguments.error().message, problem);
        }
    }

    void spellsValues_data() {
        QTest::addColumn<QByteArray>("argument");
        QTest::addColumn<QByteArray>("header");
        const auto row = [](const QByteArray& argument, const QByteArray& value) {
            QTest::newRow(argument.constData())
                << argument << (value.isEmpty() ? value : "|Mcp-Param-A=" + value);
        };
        row("'us west'", "us west");
        row("'Hello, 世界'", "=?base64?SGVsbG8sIOS4lueVjA==?=");
        row("' padded '", "=?base64?IHBhZGRlZCA=?=");
        row("'=?base64?literal?='", "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?=");
        row("false", "false");
        row("9007199254740993", "9007199254740993");
        row("4.2e1", "42");
        row("null", {});
        row("[1]", {});
    }

    void spellsValues() {
        QFETCH(QByteArray, argument);
        QFETCH(QByteArray, header);
        mcp::MirroredHeaders mirrored;
        mirrored.learn(listWith("{'a':{'type':'string',@:'A'}}"));
        QCOMPARE(headersOfCall(mirrored, "{'name':'t','arguments':{'a':" + argument + "}}"),
                 "Mcp-Name=t" + header);
    }

    void passesOnOnlyTheClientsUnknownParamHeaders() {
        mcp::MirroredHeaders mirrored;
        mirrored.learn(listWith("{'a':{'type':'string',@:'A'}}"));
        const mcp::HttpHeaders given{
            {"mcp-param-a", "x"}, {"Mcp-Param-B", "y"}, {"Mcp-Param-C", "a\nb"}, {"Cookie", "z"}};
        QCOMPARE(headersOfCall(mirrored, "{'name':'t'}", given), "Mcp-Name=t|Mcp-Param-B=y");
    }

    void forgetsAnAnnotationThatIsGone() {
        mcp::MirroredHeaders mirrored;
        mirrored.learn(listWith("{'a':{'type':'string',@:'A'}}"));
        mirrored.learn(listWith("{'a':{'type':'string'}}"));
        QCOMPARE(headersOfCall(mirrored, "{'name':'t','arguments':{'a':'x'}}"), "Mcp-Name=t");
    }

    void letsNoLineBreakIntoAHeader() {
        const mcp::ClientMessage message{.method = "a\r\nb", .target = "c\nd"};
        for (const auto& header : mcp::MirroredHeaders().headersFor(message, "e\rf")) {
            QVERIFY(header.second.startsWith("=?base64?"));
        }
    }
};

REGISTER_TEST(MirroredHeadersTest)

} // namespace toolsluice::test

#include "mirrored_headers_test.moc"
