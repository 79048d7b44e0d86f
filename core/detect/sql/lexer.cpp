#include "core/detect/sql/lexer.h"

#include <utility>

namespace toolsluice::detect::sql {

namespace {

constexpr const char* unclosedQuote = "a quote is not closed";
constexpr const char* strayCharacter = "a character is out of place";

bool isDecimal(QChar character) {
    return character >= u'0' && character <= u'9';
}

/// Databases fold only ASCII letters, so the Kelvin sign is no `k`.
QString folded(QStringView text) {
    QString result = text.toString();
    for (QChar& character : result) {
        if (character >= u'A' && character <= u'Z') {
            character = character.toLower();
        }
    }
    return result;
}

} // namespace

QChar Lexer::peek(qsizetype ahead) const {
    return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : QChar();
}

bool Lexer::skip(QStringView expected) {
    const bool found = peek() == expected.front() && m_text.sliced(m_at).startsWith(expected);
    m_at += found ? expected.size() : 0;
    return found;
}

bool Lexer::skipOneOf(QStringView characters) {
    const bool found = characters.contains(peek());
    m_at += found ? 1 : 0;
    return found;
}

template <typename Test>
void Lexer::skipWhile(Test test) {
    while (!atEnd() && test(peek())) {
        ++m_at;
    }
}

bool Lexer::isSpace(QChar character) const {
    if (character.unicode() < 0x80) {
        return character <= u' ';
    }
    if (in(Database::SqlServer)) {
        return !isWordPart(character) && character.category() != QChar::Symbol_Currency;
    }
    return (in(Database::Sqlite) && character == QChar::ByteOrderMark) ||
           (in(Database::MySql) && character == QChar::Nbsp);
}

bool Lexer::isWordPart(QChar character) const {
    if (character.isLetterOrNumber() || character == u'_' || character == u'$') {
        return true;
    }
    if (in(Database::SqlServer)) {
        return character == u'@' || character == u'#';
    }
    return character.unicode() >= 0x80 && !(in(Database::MySql) && character == QChar::Nbsp);
}

Piece Lexer::next() {
    m_piece = {.startsBatch = std::exchange(m_startsBatch, false)};
    m_inEscapeString = false;
    while (!atEnd() && !skip(u";") && !skipBatchEnd()) {
        if (isSpace(peek())) {
            ++m_at;
        } else if (!skipComment()) {
            if (m_piece.tokens.empty()) {
                m_piece.start = m_at;
            }
            m_piece.tokens.push_back(readToken());
            m_piece.end = m_at;
        }
    }
    return std::move(m_piece);
}

/// SQL Server's clients cut the text at a line that holds only `GO`.
bool Lexer::skipBatchEnd() {
    if (!in(Database::SqlServer) || (m_at > 0 && m_text[m_at - 1] != u'\n')) {
        return false;
    }
    const qsizetype start = m_at;
    const auto isBlank = [](QChar character) { return character <= u' ' && character != u'\n'; };
    skipWhile(isBlank);
    if (skipOneOf(u"gG") && skipOneOf(u"oO")) {
        skipWhile(isBlank);
        m_startsBatch = atEnd() || peek() == u'\n';
    }
    m_at = m_startsBatch ? m_at : start;
    return m_startsBatch;
}

bool Lexer::skipComment() {
    const bool isMySql = in(Database::MySql);
    const bool dashesCount = !isMySql || peek(2) <= u' ' || peek(2) == u'\x7f';
    if ((dashesCount && skip(u"--")) || (isMySql && skip(u"#"))) {
        skipWhile(
            [this](QChar next) { return next != u'\n' && !(next == u'\r' && m_dialect.returnEndsComment); });
        return true;
    }
    if (isMySql && (skip(u"/*!") || skip(u"/*M!"))) {
        // Whether each such comment runs depends on the server's version, so there are too many readings.
        m_piece.faults.doubt = "MySQL may run the text of a comment";
        m_inExecutableComment = true;
        skipWhile(isDecimal);
        return true;
    }
    if (m_inExecutableComment && skip(u"*/")) {
        m_inExecutableComment = false;
        return true;
    }
    if (skip(u"/*")) {
        skipBlockComment();
        return true;
    }
    return false;
}

void Lexer::skipBlockComment() {
    const bool nests = in(Database::Postgres) || in(Database::SqlServer);
    for (qsizetype depth = 1; depth > 0;) {
        if (atEnd()) {
            (nests ? m_piece.faults.refusal : m_piece.faults.flaw) = "a comment is not closed";
            return;
        }
        if (skip(u"*/")) {
            --depth;
        } else if (nests && skip(u"/*")) {
            ++depth;
        } else {
            ++m_at;
        }
    }
}

Token Lexer::readToken() {
    const QChar first = peek();
    const bool continuesEscapes = std::exchange(m_inEscapeString, false) && first == u'\'';
    if (continuesEscapes || (in(Database::Postgres) && peek(1) == u'\'' && skipOneOf(u"eE"))) {
        m_inEscapeString = true;
        return readQuoted(u'\'', true);
    }
    if (first == u'\'' || first == u'"' || (first == u'`' && (in(Database::MySql) || in(Database::Sqlite)))) {
        return readQuoted(first, m_dialect.escapingQuotes.contains(first));
    }
    if (first == u'[' && (in(Database::Sqlite) || in(Database::SqlServer))) {
        return readQuoted(u']', false);
    }
    if (isDecimal(first) || (first == u'.' && isDecimal(peek(1)))) {
        skipNumber();
        return {.type = Token::Type::Literal};
    }
    if (first == u'$' && in(Database::Postgres)) {
        return readDollar();
    }
    if (skipVariable()) {
        return {.type = Token::Type::Literal};
    }
    return isWordPart(first) ? readWord() : readSymbol();
}

Token Lexer::readWord() {
    const qsizetype start = m_at;
    skipWhile([this](QChar next) { return isWordPart(next); });
    const bool isMember = !m_piece.tokens.empty() && m_piece.tokens.back().is(u".");
    Token word{isMember ? Token::Type::Member : Token::Type::Word,
               folded(m_text.sliced(start, m_at - start))};
    if (in(Database::Postgres) && word.text == u"u" && peek() == u'&' && peek(1) == u'"') {
        m_piece.faults.doubt = "a name is written with escapes";
    }
    return word;
}

Token Lexer::readQuoted(QChar closer, bool escapes) {
    const bool doubles = closer != u']' || in(Database::SqlServer);
    const qsizetype start = ++m_at;
    while (!atEnd()) {
        const QChar character = m_text[m_at++];
        if ((escapes && character == u'\\') || (doubles && character == closer && peek() == closer)) {
            m_at += atEnd() ? 0 : 1;
        } else if (character == closer) {
            return closer == u'\''
                       ? Token{.type = Token::Type::String}
                       : Token{Token::Type::Quoted, folded(m_text.sliced(start, m_at - 1 - start))};
        }
    }
    m_piece.faults.refusal = unclosedQuote;
    return {.type = Token::Type::String};
}

Token Lexer::readDollar() {
    const qsizetype start = m_at++;
    if (isDecimal(peek())) {
        skipWhile(isDecimal);
        // A parameter takes subscripts and fields, as a name does.
        return {.type = Token::Type::Quoted};
    }
    skipWhile([this](QChar next) { return next != u'$' && isWordPart(next); });
    if (!skip(u"$")) {
        // Drivers replace `$name` with a parameter.
        return {.type = Token::Type::Quoted};
    }
    // A tag holds no dollar sign, so failed comparisons do not overlap.
    const QStringView tag = m_text.sliced(start, m_at - start);
    while (!skip(tag)) {
        if (atEnd()) {
            m_piece.faults.refusal = unclosedQuote;
            break;
        }
        ++m_at;
    }
    return {.type = Token::Type::String};
}

Token Lexer::readSymbol() {
    const QChar symbol = m_text[m_at++];
    if (symbol == u'`' || symbol == u'\\' || (symbol == u'[' && in(Database::MySql))) {
        m_piece.faults.refusal = strayCharacter;
    }
    return {Token::Type::Symbol, symbol};
}

/// A keyword may follow a number without a space, as in `1DELETE`.
void Lexer::skipNumber() {
    if (in(Database::SqlServer) && (skip(u"0x") || skip(u"0X"))) {
        skipWhile([](QChar next) { return QStringView(u"0123456789abcdefABCDEF").contains(next); });
        return;
    }
    skipWhile(isDecimal);
    const bool hasPoint = skip(u".");
    skipWhile(isDecimal);
    const qsizetype exponent = m_at;
    if (!skipOneOf(u"eE")) {
        return;
    }
    skipOneOf(u"+-");
    if (isDecimal(peek()) || in(Database::SqlServer)) {
        skipWhile(isDecimal);
        return;
    }
    m_at = exponent;
    if (hasPoint && in(Database::MySql)) {
        // MySQL drops `1.e` and joins what stands around it.
        m_piece.faults.doubt = "a number has an empty exponent";
    }
}

/// Also skips the other values that start with a sign: MySQL's `\N` and SQL Server's money.
bool Lexer::skipVariable() {
    const QChar first = peek();
    if (in(Database::Sqlite) && QStringView(u"$@:#").contains(first)) {
        skipSqliteVariable();
        return true;
    }
    if (in(Database::MySql) && skip(u"@")) {
        skipWhile([this](QChar next) { return isWordPart(next) || next == u'.'; });
        return true;
    }
    if (in(Database::SqlServer) && (first == u'\\' || first.category() == QChar::Symbol_Currency)) {
        const qsizetype afterSign = ++m_at;
        skipWhile([](QChar next) { return next.isLetter() || next == u'_'; });
        if (first == u'$' && peek() == u'$') {
            m_piece.faults.refusal = strayCharacter;
        } else {
            m_at = afterSign;
        }
        if (first == u'\\') {
            m_piece.faults.flaw = strayCharacter;
        }
        skipWhile([](QChar next) { return next == u' '; });
        if (peek(1) != u'-' || peek() != u'-') {
            skipOneOf(u"+-");
        }
        skipWhile([](QChar next) { return isDecimal(next) || next == u'.'; });
        return true;
    }
    return in(Database::MySql) && skip(u"\\N");
}

/// A variable may end in brackets, as in Tcl, and a quote between them opens no string.
void Lexer::skipSqliteVariable() {
    ++m_at;
    bool hasName = false;
    do {
        hasName = hasName || isWordPart(peek());
        skipWhile([this](QChar next) { return isWordPart(next); });
    } while (skip(u"::"));
    if (!hasName) {
        m_piece.faults.refusal = strayCharacter;
    } else if (skip(u"(")) {
        skipWhile([](QChar next) { return !QStringView(u") \t\n\v\f\r").contains(next); });
        if (!skip(u")")) {
            m_piece.faults.refusal = strayCharacter;
        }
    }
}

} // namespace toolsluice::detect::sql
