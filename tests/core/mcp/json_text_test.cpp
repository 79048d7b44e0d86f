#include "core/mcp/wire/json_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class JsonTextTest : public QObject {
    Q_OBJECT

private slots:
    void replacesOnlyTheValue() {
        QCOMPARE(mcp::withId(R"({"result":{"id":1,"n":1.10}, "id" : 1 })", mcp::RequestId::fromString("a")),
                 R"({"result":{"id":1,"n":1.10}, "id" : "a" })");
    }

    void addsWhatIsMissing() {
        QCOMPARE(mcp::withValueAt(R"({"a":{ }})", {"a", "b", "c"}, "1"), R"({"a":{"b":{"c":1} }})");
        QCOMPARE(mcp::withValueAt(R"({"a":1e2 })", {"b"}, "[]"), R"({"a":1e2,"b":[] })");
        QCOMPARE(mcp::withValueAt(R"({"a":[]})", {"a", "b"}, "1"), R"({"a":[]})");
    }

    void readsTheLastOfDuplicates() {
        QCOMPARE(mcp::stringAt(R"({"a":{"b":"x"},"a":{"b":"y\n"}})", {"a", "b"}), "y\n");
        QVERIFY(!mcp::valueAt(R"({"a":{"b":1},"a":2})", {"a", "b"}));
    }

    void filtersEveryCombinationOfEntries() {
        const QByteArrayList entries{R"({"name":"0","outputSchema":{"maximum":18446744073709551617}})",
                                     R"({"inputSchema":{"name":"0"},"n\u0061me":"\u0031"})",
                                     "{\"name\":\"2\",\"annotations\":{\"title\":\"\\ud83d]\"}}"};
        const auto listOf = [](const QByteArrayList& tools) -> QByteArray {
            return "{\"id\":1,\"result\":{\"tools\":[ " + tools.join(" , ") + " ],\"nextCursor\":\"\"}}";
        };
        for (int mask = 0; mask < 8; ++mask) {
            const auto isKept = [mask](int index) { return (mask >> index & 1) == 1; };
            QByteArrayList expected = entries;
            expected.removeIf([&](const QByteArray& entry) { return !isKept(int(entries.indexOf(entry))); });
            const auto list = mcp::filterToolList(listOf(entries),
                                                  [&](const QString& name) { return isKept(name.toInt()); });
            QVERIFY(list);
            QCOMPARE(list->bytes, listOf(expected));
            QCOMPARE(list->kept, expected.size());
            QCOMPARE(list->removed, 3 - expected.size());
        }
    }

    void leaksNoToolThroughAnotherReading() {
        const auto keeps = [](const QString& name) { return name != u"hidden"; };
        QCOMPARE(
            mcp::filterToolList(
                R"({"result":{"tools":[{"name":"hidden"}],"tools":[{"name":"hidden","name":"a"},{"name":["hidden"]},"hidden"]},"result":{"tools":[{"name":"hidden"}]}})",
                keeps)
                .value()
                .bytes,
            R"({"result":{"tools":[],"tools":[]},"result":{"tools":[]}})");
        const QByteArray marked = QByteArray("\xEF\xBB\xBF") + R"({"result":{"tools":[{"name":"hidden"}]}})";
        QVERIFY(!mcp::filterToolList(marked, keeps).value().bytes.contains("hidden"));
    }
};

REGISTER_TEST(JsonTextTest)

} // namespace toolsluice::test

#include "json_text_test.moc"
