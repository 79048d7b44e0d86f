#include "core/clients/wrap.h"
#include "tests/core/clients/random_config.h"
#include "tests/support/registry.h"

using namespace toolsluice;
using namespace toolsluice::clients;

class WrapTest : public QObject {
    Q_OBJECT

    static void checkRoundTrip(const QString& text, Syntax syntax) {
        const Client& client = *findClient(syntax == Syntax::Toml ? "codex" : "cursor").value();
        const auto original = Document::parse(text, syntax);
        VERIFY_OK(original);
        const std::vector<Entry> entries = readEntries(*original, client);
        QVERIFY(!entries.empty());

        Result<Document> document = original;
        for (const Entry& entry : entries) {
            document = wrapEntry(*document, entry.path, {"/opt/a b/toolsluice", "s", "A client", {}});
            VERIFY_OK(document);
        }
        Result<Document> withoutBackup = document;
        for (const Entry& entry : entries) {
            document = unwrapEntry(*document, entry.path, client, {*original});
            VERIFY_OK(document);
            withoutBackup = unwrapEntry(*withoutBackup, entry.path, client, {});
            VERIFY_OK(withoutBackup);
            QVERIFY(readEntry(*withoutBackup, entry.path).source == entry.source);
        }
        QCOMPARE(document->text(), text);
    }

private slots:
    void protectThenRestoreIsTheIdentity() {
        for (quint32 seed = 1; seed <= 400; ++seed) {
            const Syntax syntax = seed % 2 == 0 ? Syntax::Json : Syntax::Toml;
            const QString text = test::randomClientConfig(seed, syntax);
            checkRoundTrip(text, syntax);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString::number(seed) + '\n' + text));
        }
    }
};

REGISTER_TEST(WrapTest)
#include "wrap_test.moc"
