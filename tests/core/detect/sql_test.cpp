#include "core/detect/sql/statements.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class SqlReaderTest : public QObject {
    Q_OBJECT

    static QString summaryOf(const QString& text) {
        detect::SqlReading reading = detect::readSql(text);
        std::set<detect::SqlKind> kinds;
        for (detect::SqlStatement& statement : reading.statements) {
            kinds.merge(statement.kinds);
        }
        QStringList words;
        for (const detect::SqlKind kind : kinds) {
            words << detect::nameOf(kind);
        }
        if (!reading.unclear.isEmpty()) {
            words << "unclear";
        }
        return words.join(' ');
    }

private slots:
    /// A line that starts with `==` gives the answer for those below it. Control characters are written as
    /// pictures.
    void findsKinds_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QString expected;
        const QString cases = QString::fromUtf8(contentOf(sourcePath("tests/fixtures/sql-cases.txt")));
        for (QString line : cases.split('\n', Qt::SkipEmptyParts)) {
            if (line.startsWith("==")) {
                expected = line.mid(3);
                continue;
            }
            QTestData& row = QTest::newRow(qUtf8Printable(line));
            row << line.replace(u'␊', u'\n').replace(u'␍', u'\r').replace(u'␀', u'\0') << expected;
        }
    }

    void findsKinds() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(summaryOf(text), expected);
    }

    void reportsEachStatementOnce() {
        const detect::SqlReading reading = detect::readSql(u" SELECT ';' ; -- then\nDELETE FROM t;");
        QCOMPARE(reading.statements.size(), 2);
        QCOMPARE(reading.statements[0].text, "SELECT ';'");
        QCOMPARE(reading.statements[1].text, "DELETE FROM t");
        QVERIFY(reading.statements[1].kinds == std::set{detect::SqlKind::Delete});
    }

    void keepsToItsLimits() {
        const auto nested = [](qsizetype depth) -> QString {
            return "SELECT " + QString(depth, '(') + '1' + QString(depth, ')');
        };
        QCOMPARE(summaryOf(nested(detect::maxSqlDepth)), "select");
        QCOMPARE(detect::readSql(nested(detect::maxSqlDepth + 1)).unclear,
                 "its brackets are nested too deeply");
        const QString longest = QString("SELECT a").leftJustified(detect::maxSqlLength, 'a');
        QCOMPARE(summaryOf(longest), "select");
        QCOMPARE(detect::readSql(QString(longest + 'a')).unclear, "it is longer than 250000 characters");
    }
};

REGISTER_TEST(SqlReaderTest)

} // namespace toolsluice::test

#include "sql_test.moc"
