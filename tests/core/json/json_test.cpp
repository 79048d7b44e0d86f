#include "core/json/json.h"
#include "core/json/jsonc.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class JsonTest : public QObject {
    Q_OBJECT

private slots:
    void placesEachValueOfATextWithComments() {
        const QString text = "// c\n{\"a\\u0062\": [1, /* ] */ \"x\\n\",], \"ab\": {},}";
        const jsonc::ScannedText scanned = jsonc::scanText(text, jsonc::Nodes::Keep);
        const auto sourceOf = [&](jsonc::Span span) { return text.mid(span.begin, span.size()); };
        QVERIFY(!scanned.syntaxError);
        QCOMPARE(scanned.json.size(), text.size());
        QCOMPARE(scanned.duplicateKeys.at(0).pointer, "/ab");

        const jsonc::Node& list = scanned.root.children.at(0);
        QCOMPARE(list.key, "ab");
        QCOMPARE(sourceOf(list.keySpan), "\"a\\u0062\"");
        QCOMPARE(list.children.at(0).text, "1");
        QCOMPARE(list.children.at(1).text, "x\n");
        QCOMPARE(sourceOf(list.children.at(1).span), "\"x\\n\"");
        QCOMPARE(sourceOf(scanned.root.member("ab")->span), "{}");
    }

    void keepsKeyOrderAndLargeIntegers() {
        const QByteArray text = R"({"z":9007199254740993,"a":[1,{"b":null}],"m":"é"})";
        const auto parsed = parseJson(text);
        VERIFY_OK(parsed);
        QCOMPARE(compactJson(*parsed), text);
    }

    void refusesWhatReadersDisagreeOn_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("duplicate") << QByteArray(R"({"a":1,"\u0061":2})") << "\"a\" appears twice";
        QTest::newRow("NUL") << QByteArray("{}\0junk", 7) << "NUL";
        QTest::newRow("trailing") << QByteArray("{} {}") << "expected end of input";
        QTest::newRow("deep") << QByteArray(100'000, '[') << "128 levels";
        QTest::newRow("overflow") << QByteArray("[1e999]") << "overflow";
        QTest::newRow("bad UTF-8") << QByteArray("[\"\xff\"]") << "UTF-8";
        QTest::newRow("empty") << QByteArray() << "it is empty";
    }

    void refusesWhatReadersDisagreeOn() {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const auto parsed = parseJson(text);
        QVERIFY(!parsed);
        VERIFY_CONTAINS(parsed.error().message, cause);
    }

    void keepsTheLastDuplicateWhenAsked() {
        const auto parsed =
            parseJson(R"({"a":1,"b":2,"a":{"c":3}})", {.duplicateKeys = DuplicateKeys::KeepLast});
        VERIFY_OK(parsed);
        QCOMPARE(compactJson(*parsed), R"({"a":{"c":3},"b":2})");
    }

    void readsHalfASurrogatePairAsTheReplacementCharacter() {
        const auto parsed = parseJson(R"("\ud83d\ude00 \ud83d \\ud83d \ude00")");
        VERIFY_OK(parsed);
        QCOMPARE(parsed->get<QString>(), QString("😀 \ufffd \\ud83d \ufffd"));
    }

    void errorsDoNotQuoteTheInput() {
        const auto parsed = parseJson("{\"token\":\"made-up-secret");
        QVERIFY(!parsed);
        QVERIFY(!parsed.error().message.contains("made-up-secret"));
    }
};

REGISTER_TEST(JsonTest)

} // namespace toolsluice::test

#include "json_test.moc"
