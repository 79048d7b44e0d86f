#pragma once

#include <QString>

#include <vector>

namespace toolsluice::detect::sql {

enum class Database { Postgres, MySql, Sqlite, SqlServer };

/// A database, with the settings that move the end of a string or a comment.
struct Dialect {
    Database database;
    /// The quotes between which a backslash escapes.
    QStringView escapingQuotes = {};
    bool returnEndsComment = false;
};

struct Token {
    /// A member is a word after a dot, which is never a keyword. A literal is a number or a variable.
    enum class Type { Word, Member, Quoted, String, Literal, Symbol, End };

    Type type = Type::End;
    /// In lower case and without quotes. Empty for strings and literals.
    QString text;

    bool is(QStringView keywordOrSymbol) const {
        return (type == Type::Word || type == Type::Symbol) && text == keywordOrSymbol;
    }
    bool isName() const { return type <= Type::String; }
};

/// What one database would make of a statement, beside its kinds. Each is a reason, or null.
struct Faults {
    /// The database runs nothing of the statement.
    const char* refusal = nullptr;
    /// The statement is malformed, but may run.
    const char* flaw = nullptr;
    /// The statement may do more than its text shows.
    const char* doubt = nullptr;
};

/// The text between two semicolons.
struct Piece {
    qsizetype start = 0;
    qsizetype end = 0;
    std::vector<Token> tokens;
    Faults faults;
    /// SQL Server takes a name at the start of a batch for a procedure to run.
    bool startsBatch = false;
};

/// Splits text into statements and tokens as one dialect does.
class Lexer {
public:
    Lexer(QStringView text, Dialect dialect) : m_text(text), m_dialect(dialect) {}

    bool atEnd() const { return m_at >= m_text.size(); }
    /// The next statement, which may have no tokens.
    Piece next();

private:
    bool in(Database database) const { return m_dialect.database == database; }
    QChar peek(qsizetype ahead = 0) const;
    bool skip(QStringView expected);
    bool skipOneOf(QStringView characters);
    template <typename Test>
    void skipWhile(Test test);
    bool isSpace(QChar character) const;
    bool isWordPart(QChar character) const;

    bool skipComment();
    void skipBlockComment();
    bool skipBatchEnd();
    Token readToken();
    Token readWord();
    Token readQuoted(QChar closer, bool escapes);
    Token readDollar();
    Token readSymbol();
    void skipNumber();
    bool skipVariable();
    void skipSqliteVariable();

    QStringView m_text;
    Dialect m_dialect;
    qsizetype m_at = 0;
    Piece m_piece;
    bool m_startsBatch = true;
    bool m_inExecutableComment = false;
    /// PostgreSQL's `E'...'` goes on in a string that follows it.
    bool m_inEscapeString = false;
};

} // namespace toolsluice::detect::sql
