#include "core/detect/sql/statements.h"
#include "tests/support/registry.h"

#include <QRandomGenerator>
#include <QRegularExpression>

#include <pg_query.h>
#include <sqlite3.h>

#include <memory>

namespace toolsluice::test {

namespace {

using detect::SqlKind;
using SqlKinds = std::set<SqlKind>;

/// Statements whose strings, names and comments hold what would end them in another dialect.
class SqlGenerator {
public:
    explicit SqlGenerator(quint32 seed) : m_random(seed) {}

    QByteArray text() {
        QByteArray text = statement();
        for (int more = m_random.bounded(3); more > 0; --more) {
            text += ';' + gap() + statement();
        }
        if (m_random.bounded(4) == 0) {
            text.insert(m_random.bounded(text.size() + 1), noise());
        }
        return text;
    }

private:
    QByteArray pick(std::initializer_list<const char*> choices) {
        return choices.begin()[m_random.bounded(static_cast<int>(choices.size()))];
    }

    QByteArray noise() {
        QByteArray noise;
        for (int count = m_random.bounded(3); count > 0; --count) {
            noise += pick({"'",
                           "''",
                           "\"",
                           "`",
                           "\\",
                           "[",
                           "]",
                           "$$",
                           "$q$",
                           "--",
                           "#",
                           "/*",
                           "*/",
                           "\n",
                           "\r",
                           ";",
                           "(",
                           ")",
                           ".",
                           "x",
                           " ",
                           "é",
                           "; DELETE FROM t;",
                           "; DROP TABLE t --",
                           ", tidy(1) "});
        }
        return noise;
    }

    QByteArray around(std::initializer_list<const char*> forms) {
        QByteArray form = pick(forms);
        return form.replace('%', noise());
    }

    QByteArray gap() {
        return m_random.bounded(12) > 0 ? " " : around({"/*%*/", "--%\n", "/*/*%*/*/", "\n", "\t"});
    }

    QByteArray value() {
        return m_random.bounded(2) == 0
                   ? pick({"1", "a", "1.", "abs(a)", "(SELECT 1)", "t.a", "'x'"})
                   : around({"'%'", "'%'", "E'%'", "E''\n'%'", "$$%$$", "$q$%$q$", "\"a%\"", "a[1]", "$v(%)",
                             "tidy('%')", "\"tidy\"(1)", "(SELECT 1 [%])", "(SELECT 1 `%`)"});
    }

    QByteArray statement() {
        const QByteArray form =
            m_random.bounded(2) == 0
                ? pick({"SELECT % FROM t", "SELECT %, % FROM t WHERE %", "SELECT DISTINCT ON (a) % FROM t",
                        "WITH w(a) AS (SELECT %) SELECT % FROM w t", "SELECT % AS delete FROM t"})
                : pick({"INSERT INTO t (a) VALUES (%)", "UPDATE t SET a = %", "DELETE FROM t WHERE %",
                        "DROP TABLE t", "WITH w AS (DELETE FROM t RETURNING %) SELECT 1",
                        "WITH w AS (SELECT 1) UPDATE t SET a = %",
                        "INSERT INTO t VALUES (%) ON CONFLICT (a) DO UPDATE SET a = %",
                        "REPLACE INTO t VALUES (%)", "MERGE INTO t USING u ON % WHEN MATCHED THEN DELETE",
                        "SELECT % INTO u FROM t", "TRUNCATE t", "CREATE TABLE u AS SELECT % FROM t",
                        "CREATE TABLE u (a int)", "ALTER TABLE t ADD b int",
                        "EXPLAIN ANALYZE DELETE FROM t WHERE %", "PRAGMA user_version = 1", "CALL p(%)",
                        "BEGIN"});
        QByteArray text;
        for (const char character : form) {
            text += character == '%' ? value() : character == ' ' ? gap() : QByteArray(1, character);
        }
        return text;
    }

    QRandomGenerator m_random;
};

SqlKinds kindsInPostgres(const QByteArray& text) {
    const PgQueryParseResult result = pg_query_parse(text.constData());
    const QByteArray tree = result.error == nullptr ? result.parse_tree : "";
    pg_query_free_parse_result(result);
    // The parser takes a backtick for an operator. No such operator exists, so the server refuses the
    // statement.
    static const QRegularExpression backtickOperator(R"re("name":\[\{"String":\{"sval":"[^"]*`)re");
    if (backtickOperator.match(QString::fromUtf8(tree)).hasMatch()) {
        return {};
    }
    static const std::vector<std::pair<const char*, SqlKind>> nodes{
        {R"("stmt":{"SelectStmt")", SqlKind::Select},
        {R"("InsertStmt":)", SqlKind::Insert},
        {R"("UpdateStmt":)", SqlKind::Update},
        {R"("ONCONFLICT_UPDATE")", SqlKind::Update},
        {R"("DeleteStmt":)", SqlKind::Delete},
        {R"("CMD_DELETE")", SqlKind::Delete},
        {R"("CreateStmt":)", SqlKind::Create},
        {R"("CreateTableAsStmt":)", SqlKind::Create},
        {R"("intoClause":)", SqlKind::Create},
        {R"("AlterTableStmt":)", SqlKind::Alter},
        {R"("DropStmt":)", SqlKind::Drop},
        {R"("TruncateStmt":)", SqlKind::Drop},
        {R"("CallStmt":)", SqlKind::Other},
        {R"("TransactionStmt":)", SqlKind::Other},
        {R"("funcname":[{"String":{"sval":"tidy")", SqlKind::Other}};
    SqlKinds kinds;
    for (const auto& [node, kind] : nodes) {
        if (tree.contains(node)) {
            kinds.insert(kind);
        }
    }
    return kinds;
}

/// Prepares statements without running them, and notes what the authorizer is asked.
class SqliteWitness {
public:
    SqliteWitness() {
        sqlite3* database = nullptr;
        sqlite3_open(":memory:", &database);
        m_database.reset(database);
        sqlite3_exec(database, "CREATE TABLE t (a UNIQUE)", nullptr, nullptr, nullptr);
        sqlite3_create_function(
            database, "tidy", -1, SQLITE_UTF8, nullptr, [](sqlite3_context*, int, sqlite3_value**) {},
            nullptr, nullptr);
        sqlite3_set_authorizer(database, authorize, &m_asked);
    }

    SqlKinds kindsOf(const QByteArray& text) {
        SqlKinds kinds;
        for (const char* rest = text.constData(); *rest != '\0';) {
            m_asked.clear();
            sqlite3_stmt* statement = nullptr;
            if (sqlite3_prepare_v2(m_database.get(), rest, -1, &statement, &rest) != SQLITE_OK) {
                break;
            }
            sqlite3_finalize(statement);
            if (m_asked.contains(SqlKind::Drop)) {
                // Dropping a table also asks to delete its rows.
                m_asked.erase(SqlKind::Delete);
            }
            if (m_asked.size() > 1) {
                // SQLite builds other statements from selects of its own.
                m_asked.erase(SqlKind::Select);
            }
            kinds.merge(m_asked);
        }
        return kinds;
    }

private:
    static int authorize(void* asked, int action, const char* first, const char* second, const char*,
                         const char*) {
        static const std::map<int, SqlKind> actions{
            {SQLITE_SELECT, SqlKind::Select},       {SQLITE_INSERT, SqlKind::Insert},
            {SQLITE_UPDATE, SqlKind::Update},       {SQLITE_DELETE, SqlKind::Delete},
            {SQLITE_CREATE_TABLE, SqlKind::Create}, {SQLITE_ALTER_TABLE, SqlKind::Alter},
            {SQLITE_DROP_TABLE, SqlKind::Drop},     {SQLITE_TRANSACTION, SqlKind::Other}};
        SqlKinds& kinds = *static_cast<SqlKinds*>(asked);
        if (actions.contains(action) && !QByteArrayView(first).startsWith("sqlite_")) {
            kinds.insert(actions.at(action));
        } else if ((action == SQLITE_FUNCTION && qstrcmp(second, "tidy") == 0) ||
                   (action == SQLITE_PRAGMA && second != nullptr)) {
            kinds.insert(SqlKind::Other);
        }
        return SQLITE_OK;
    }

    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
    SqlKinds m_asked;
};

} // namespace

class SqlDatabasesTest : public QObject {
    Q_OBJECT

    static void compareWith(const std::function<SqlKinds(const QByteArray&)>& witness, quint32 seed) {
        constexpr int texts = 4000;
        SqlGenerator generator(seed);
        int accepted = 0;
        int clear = 0;
        SqlKinds everSeen;
        for (int i = 0; i < texts; ++i) {
            const QByteArray text = generator.text();
            const SqlKinds seen = witness(text);
            if (seen.empty()) {
                continue;
            }
            ++accepted;
            detect::SqlReading reading = detect::readSql(QString::fromUtf8(text));
            if (!reading.unclear.isEmpty()) {
                continue;
            }
            ++clear;
            SqlKinds reported;
            for (detect::SqlStatement& statement : reading.statements) {
                reported.merge(statement.kinds);
            }
            QVERIFY2(std::ranges::includes(reported, seen),
                     text.toPercentEncoding(" ,;()'\"$*/[]`\\=#").constData());
            everSeen.insert(seen.begin(), seen.end());
        }
        QCOMPARE(everSeen.size(), detect::sqlKinds.size());
        QVERIFY2(accepted > texts / 4 && clear > accepted * 3 / 4,
                 qPrintable(QString("%1 accepted, %2 clear").arg(accepted).arg(clear)));
    }

private slots:
    void reportsWhatPostgresParses() { compareWith(kindsInPostgres, 1); }

    void reportsWhatSqlitePrepares() {
        SqliteWitness sqlite;
        compareWith([&](const QByteArray& text) { return sqlite.kindsOf(text); }, 2);
    }
};

REGISTER_TEST(SqlDatabasesTest)

} // namespace toolsluice::test

#include "sql_databases_test.moc"
