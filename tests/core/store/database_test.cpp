#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <QDir>

namespace toolsluice::test {

using namespace store;
using namespace std::chrono_literals;

class DatabaseTest : public QObject {
    Q_OBJECT

    static QString errorOfACall(Database& database) {
        return errorOf(recordUnder(payPolicy(R"("max":9)"), database, payCall(), systemTime));
    }

private slots:
    void readsBackEachValueAsItWasGiven_data() {
        QTest::addColumn<QVariant>("value");
        QTest::addColumn<QString>("type");
        QTest::newRow("text") << QVariant(QString("naïve 😀 '; --")) << "text";
        QTest::newRow("leading U+FEFF") << QVariant(QChar(0xFEFF) + QString("pay")) << "text";
        QTest::newRow("NUL in text") << QVariant(QString("a") + QChar(0) + 'b') << "text";
        QTest::newRow("no text") << QVariant(QString()) << "text";
        QTest::newRow("bytes") << QVariant(QByteArray("\xff\0\x01", 3)) << "blob";
        QTest::newRow("no bytes") << QVariant(QByteArray()) << "blob";
        QTest::newRow("past a double's digits") << QVariant(qint64{9007199254740993}) << "integer";
        QTest::newRow("fraction") << QVariant(0.25) << "real";
        QTest::newRow("nothing") << QVariant() << "null";
    }

    void readsBackEachValueAsItWasGiven() {
        QFETCH(QVariant, value);
        QFETCH(QString, type);
        StoreFixture store;
        QVariantList read;
        VERIFY_OK(store.database.execute("SELECT ?1, typeof(?1)", {value}, [&](const Row& row) {
            read = {row.value(0), row.value(1)};
        }));
        QCOMPARE(read, QVariantList({value, type}));
        QVERIFY(!store.database.execute("SELECT ?, ?", {value}));
    }

    void namesALockAndRecovers() {
        StoreFixture store;
        Database shortTimeout(store.home, 20ms);
        QString whileLocked;
        VERIFY_OK(store.database.write([&]() -> Result<> {
            whileLocked = errorOfACall(shortTimeout);
            return {};
        }));
        VERIFY_CONTAINS(whileLocked, "locked");
        QCOMPARE(errorOfACall(shortTimeout), "(no error)");
    }

    void leavesACorruptFileForTheUserToMove() {
        StoreFixture store;
        const QByteArray junk(8192, 'x');
        const QString path = store.scratch.write("toolsluice/store.db", junk);
        VERIFY_CONTAINS(errorOfACall(store.database), "corrupt");
        QCOMPARE(store.database.open().error().kind, ErrorKind::CorruptStore);
        QCOMPARE(countLog(store.database, {}).error().kind, ErrorKind::CorruptStore);
        QCOMPARE(contentOf(path), junk);
        QVERIFY(QFile::rename(path, path + ".old"));
        QCOMPARE(errorOfACall(store.database), "(no error)");
    }

    void followsAFileThatWasReplaced() {
        SKIP_ON_WINDOWS("An open file cannot be deleted there.");
        StoreFixture store;
        store.record({}, payCall());
        QVERIFY(QDir(store.scratch.home()).removeRecursively());
        store.record({}, payCall());
        Database reader(store.home);
        QCOMPARE(countLog(reader, {}).value().calls, 1);
    }

    void namesAReadOnlyFile() {
        StoreFixture store;
        VERIFY_OK(store.database.execute("PRAGMA query_only = ON"));
        VERIFY_CONTAINS(errorOfACall(store.database), "read-only");
    }

    void storesNothingWhenTheDiskIsFull() {
        StoreFixture store;
        VERIFY_OK(store.database.execute("PRAGMA max_page_count = 1"));
        const Json large(std::vector(6, std::string(2000, 'x')));
        Call call = payCall();
        call.arguments = &large;
        VERIFY_CONTAINS(errorOf(recordUnder(payPolicy(R"("max":1)"), store.database, call, systemTime)),
                        "full");
        QVERIFY(store.rows().empty());
        QCOMPARE(store.record(payPolicy(R"("max":1)"), payCall()).decision.verdict, policy::Verdict::Allow);
    }

    void storesNoRowWhoseChargeFailed() {
        StoreFixture store;
        VERIFY_OK(store.database.execute(
            "CREATE TRIGGER refuse BEFORE INSERT ON charges BEGIN SELECT raise(ABORT, 'no charges'); END"));
        VERIFY_CONTAINS(errorOfACall(store.database), "no charges");
        QVERIFY(store.rows().empty());
    }

    void writesToANewerFormatOnlyWhileItMay() {
        StoreFixture store;
        Database newer(store.home);
        VERIFY_OK(newer.execute("ALTER TABLE calls ADD COLUMN later TEXT"));
        VERIFY_OK(newer.execute("PRAGMA user_version = 99"));
        QCOMPARE(errorOfACall(store.database), "(no error)");
        QCOMPARE(newer.integer("PRAGMA user_version").value().value(), 99);
        VERIFY_OK(newer.execute("UPDATE compatibility SET oldest_writer = 99"));
        VERIFY_CONTAINS(errorOfACall(store.database), "newer Toolsluice");
    }
};

REGISTER_TEST(DatabaseTest)

} // namespace toolsluice::test

#include "database_test.moc"
