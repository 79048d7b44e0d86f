#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace toolsluice::test;

class TranslationTest : public QObject {
    Q_OBJECT

    /// The string literals that read as words for a person, and are not the argument of tr() or translate().
    static QStringList untranslatedIn(const QString& source) {
        static const QRegularExpression token("//"
                                              "[^\\n]*|'(?:[^'\\\\]|\\\\.)'|(\\btr\\(\\s*|translate\\(\\s*"
                                              "\"\\w+\",\\s*)?((?:\"(?:[^\"\\\\\\n]|\\\\.)*\"\\s*)+)");
        static const QRegularExpression words("^\"[^\\w\"]*[A-Z][a-z]+[ .…\"]|[a-z]{2} [a-z]{2}");
        QStringList found;
        for (auto matches = token.globalMatch(source); matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            if (match.captured(1).isEmpty() && match.captured(2).contains(words)) {
                found << match.captured(2).trimmed();
            }
        }
        return found;
    }

private slots:
    void tellsTranslatedTextFromTheRest() {
        QCOMPARE(untranslatedIn(
                     "f(tr(\"Add a \"\n \"server\"), \"addServer\", '\"', \"Cancel\"); // \"Not this\""),
                 QStringList{"\"Cancel\""});
    }

    void findsNoUntranslatedTextInTheWindow() {
        const QRegularExpression notForPeople(
            "^\"(Toolsluice|Fusion|Inter|DejaVu Sans "
            "Mono|Cascadia Mono|Consolas|Menlo|Get|Notify|Id|Text|Fill|Border)\"$|^\"Q\\w+(::\\w+)? \\{");
        QStringList found;
        int fileCount = 0;
        for (QDirIterator files(sourcePath("gui"), {"*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext(); ++fileCount) {
            for (const QString& text : untranslatedIn(QString::fromUtf8(contentOf(files.next())))) {
                if (!text.contains(notForPeople)) {
                    found << files.fileName() + ": " + text;
                }
            }
        }
        QVERIFY(fileCount > 0);
        QVERIFY2(found.isEmpty(), qPrintable(found.join('\n')));
    }
};

REGISTER_TEST(TranslationTest)
#include "translation_test.moc"
