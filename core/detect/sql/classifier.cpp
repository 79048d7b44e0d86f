#include "core/detect/sql/classifier.h"

#include "core/detect/sql/vocabulary.h"

#include <algorithm>
#include <utility>

namespace toolsluice::detect::sql {

namespace {

constexpr const char* unknownStart = "a statement starts with an unknown word";
constexpr const char* unpairedBrackets = "its brackets do not pair up";

class Classifier {
public:
    Classifier(const Piece& piece, Database database)
        : m_piece(piece), m_database(database), m_size(std::ssize(piece.tokens)), m_faults(piece.faults) {}

    Classification run() {
        if (isReadingPragma() || isShowCreate()) {
            return {{SqlKind::Select}, m_faults};
        }
        pairBrackets();
        readStart();
        for (qsizetype i = 0; i < m_size; ++i) {
            if (at(i).type == Token::Type::Symbol) {
                readSymbol(i);
            } else {
                i = readOperand(i);
            }
        }
        if (isAny(0, {u"explain", u"describe", u"desc"})) {
            readExplain();
        }
        if (m_kinds.empty()) {
            m_kinds.insert(at(0).is(u"with") || at(0).is(u"(") || isHashComment() ? SqlKind::Select
                                                                                  : SqlKind::Other);
        }
        return {m_kinds, m_faults};
    }

private:
    const Token& at(qsizetype i) const {
        static const Token end;
        return i >= 0 && i < m_size ? m_piece.tokens[i] : end;
    }

    bool isAny(qsizetype i, std::initializer_list<QStringView> words) const {
        return std::ranges::any_of(words, [&](QStringView word) { return at(i).is(word); });
    }

    bool has(qsizetype i, Sense sense) const {
        return at(i).type == Token::Type::Word && lookUp(at(i).text).has(sense);
    }

    bool isSqlServer() const { return m_database == Database::SqlServer; }
    bool isDefining() const { return m_verb == SqlKind::Create || m_verb == SqlKind::Alter; }
    bool onlySelects() const { return m_kinds.size() == m_kinds.count(SqlKind::Select); }

    /// MySQL's comment is the name of a temporary procedure to SQL Server, which then runs what follows it.
    bool isHashComment() const { return isSqlServer() && at(0).text.startsWith(u'#'); }

    bool isReadingPragma() const {
        if (!at(0).is(u"pragma")) {
            return false;
        }
        const qsizetype name = at(2).is(u".") ? 3 : 1;
        const Entry& entry = lookUp(at(name).text);
        if (m_size == name + 1) {
            return entry.has(Sense::Pragma) || entry.has(Sense::Setting);
        }
        return entry.has(Sense::Pragma) &&
               ((m_size == name + 3 && at(name + 1).is(u"=")) ||
                (m_size == name + 4 && at(name + 1).is(u"(") && at(name + 3).is(u")")));
    }

    bool isShowCreate() const {
        return at(0).is(u"show") && at(1).is(u"create") && has(2, Sense::Shown) &&
               (m_size == 4 || (m_size == 6 && at(4).is(u".")));
    }

    void pairBrackets() {
        m_partners.assign(m_size, -1);
        std::vector<qsizetype> open;
        for (qsizetype i = 0; i < m_size; ++i) {
            if (at(i).is(u"(")) {
                open.push_back(i);
            } else if (at(i).is(u")") && open.empty()) {
                m_faults.flaw = unpairedBrackets;
            } else if (at(i).is(u")")) {
                m_partners[i] = open.back();
                m_partners[open.back()] = i;
                open.pop_back();
            }
            if (std::ssize(open) > maxSqlDepth) {
                m_faults.doubt = "its brackets are nested too deeply";
            }
        }
        if (!open.empty()) {
            m_faults.flaw = unpairedBrackets;
        }
    }

    void readStart() {
        if (at(0).is(u"pragma") && m_database == Database::Sqlite && m_faults.refusal != nullptr) {
            // SQLite applies some pragmas while it parses them.
            m_faults.flaw = std::exchange(m_faults.refusal, nullptr);
        }
        if (has(0, Sense::First) || isAny(0, {u"(", u"{"})) {
            return;
        }
        if (!isSqlServer() || !(m_piece.startsBatch || at(1).is(u":"))) {
            m_faults.refusal = m_faults.refusal != nullptr ? m_faults.refusal : unknownStart;
            return;
        }
        m_faults.flaw = unknownStart;
        if (!isHashComment()) {
            m_kinds.insert(SqlKind::Other);
        }
    }

    /// A plain EXPLAIN runs nothing, but may call functions while it plans.
    void readExplain() {
        const bool hasOptions = at(1).is(u"(") && !isAny(2, {u"select", u"with", u"("});
        // SQL Server has no EXPLAIN. Unless the syntax stops it, it misses a procedure and runs the rest.
        bool runs = isSqlServer() && !hasOptions && !at(2).is(u"plan") && !at(2).is(u"=");
        for (qsizetype i = 1; i < m_size; ++i) {
            runs = runs || at(i).text == u"analyze" || at(i).text == u"analyse";
        }
        if (!runs) {
            std::erase_if(m_kinds,
                          [](SqlKind kind) { return kind != SqlKind::Select && kind != SqlKind::Other; });
        }
        if (at(1).is(u"pragma") || at(3).is(u"pragma")) {
            m_kinds.insert(SqlKind::Other);
        }
    }

    void readSymbol(qsizetype i) {
        const QChar symbol = at(i).text.front();
        if (symbol == u'(') {
            m_inWith.push_back(false);
        } else if (symbol == u')' && m_inWith.size() > 1) {
            m_inWith.pop_back();
        } else if (symbol == u'[') {
            const bool lacksArray = m_wantsOperand || at(i - 1).type == Token::Type::Literal ||
                                    isAny(i - 1, {u"(", u"as", u"on", u"then", u"else"});
            if (m_subscripts++ == 0 && lacksArray) {
                m_faults.refusal = "a character is out of place";
            }
        } else if (symbol == u']' && m_subscripts > 0) {
            --m_subscripts;
        } else if (symbol == u'{' && isAny(i + 1, {u"call", u"?"})) {
            m_kinds.insert(SqlKind::Other);
        }
        // A statement can end with a star, and start after a colon.
        m_wantsOperand = QStringView(u",.=<>+-/%|&^~!").contains(symbol);
    }

    /// Returns the last token that it has read.
    qsizetype readOperand(qsizetype i) {
        const Entry& entry = lookUp(at(i).text);
        const bool isWord = at(i).type == Token::Type::Word;
        if (entry.has(Sense::Dynamic) && (i == 0 || !entry.has(Sense::First))) {
            noteDynamic();
        }
        if (isWord && entry.has(Sense::Prefix)) {
            if (const qsizetype last = readClause(i); last >= i) {
                return last;
            }
        }
        if (isWord && isVerb(i, entry)) {
            readVerb(i, entry);
        } else if (at(i).is(u"into")) {
            readInto(i);
        } else if (isCall(i, entry) && !isHarmless(i, entry) && !isHashComment()) {
            m_kinds.insert(SqlKind::Other);
        }
        if (at(i).is(u"with") && !at(i + 1).is(u"ordinality")) {
            m_inWith.back() = at(i + 1).is(u"recursive") || isAny(i + 2, {u"as", u"("});
        } else if (isAny(i, {u"values", u"table", u"from"})) {
            m_inWith.back() = false;
        }
        m_wantsOperand = isWord && entry.has(Sense::Operand);
        return i;
    }

    void noteDynamic() {
        m_kinds.insert(SqlKind::Other);
        m_faults.doubt = "it runs SQL that is given as a value";
    }

    /// Reads the longest clause that starts here. Returns its last word, or -1 if there is none.
    qsizetype readClause(qsizetype start) {
        const Entry* clause = nullptr;
        qsizetype last = -1;
        QString words = at(start).text;
        for (qsizetype i = start + 1; at(i).type == Token::Type::Word || at(i).is(u"("); ++i) {
            words += '+' + at(i).text;
            const Entry& entry = lookUp(words);
            if (entry.has(Sense::Clause)) {
                clause = &entry;
                last = at(i).is(u"(") ? i - 1 : i;
            }
            if (!entry.has(Sense::Prefix)) {
                break;
            }
        }
        if (clause != nullptr) {
            addKinds(*clause);
            m_wantsOperand = clause->has(Sense::Operand);
            if (clause->has(Sense::Dynamic)) {
                noteDynamic();
            }
        }
        return last;
    }

    bool isVerb(qsizetype i, const Entry& entry) const {
        if (i == 0 || at(i).is(u"select")) {
            return entry.has(Sense::First);
        }
        if (!entry.has(Sense::Anywhere)) {
            return false;
        }
        if (m_isMerge && at(i - 1).is(u"then") && !entry.kinds.contains(SqlKind::Other)) {
            return true;
        }
        return canStartAt(i, entry) && canGoOnAfter(i, entry);
    }

    bool canStartAt(qsizetype i, const Entry& entry) const {
        if (m_wantsOperand) {
            return m_verb == SqlKind::Alter && at(i).is(u"drop") && at(i - 1).is(u",");
        }
        if (at(i - 1).is(u"as") && onlySelects()) {
            return false;
        }
        if (m_inWith.size() > 1) {
            return !entry.kinds.contains(SqlKind::Other);
        }
        if (at(i).is(u"set")) {
            return isSqlServer() && onlySelects();
        }
        // Only SQL Server starts a statement where a query ends.
        return isSqlServer() || !at(0).is(u"select");
    }

    bool canGoOnAfter(qsizetype i, const Entry& entry) const {
        const Token& next = at(i + 1);
        if (next.type == Token::Type::End) {
            return entry.has(Sense::Alone);
        }
        if (next.is(u".")) {
            // SQL Server lets a name start with a dot.
            return !entry.kinds.contains(SqlKind::Other) || isAny(i, {u"exec", u"execute"});
        }
        if (next.type == Token::Type::Symbol) {
            return next.is(u"{") || (next.is(u"(") && !entry.has(Sense::Harmless));
        }
        return !has(i + 1, Sense::Follows) || (at(i).is(u"delete") && next.is(u"from"));
    }

    void addKinds(const Entry& entry) {
        m_kinds.insert(entry.kinds.begin(), entry.kinds.end());
        if (!entry.kinds.empty()) {
            m_verb = *entry.kinds.begin();
            m_inWith.back() = false;
        }
    }

    void readVerb(qsizetype i, const Entry& entry) {
        addKinds(entry);
        if (at(i).is(u"merge")) {
            // Its kinds are those of its WHEN clauses.
            m_isMerge = true;
            m_verb = SqlKind::Other;
            m_inWith.back() = false;
        }
    }

    void readInto(qsizetype i) {
        if (m_verb == SqlKind::Update || m_verb == SqlKind::Delete) {
            // This is SQL Server's `OUTPUT ... INTO`.
            m_kinds.insert(SqlKind::Insert);
        } else if (m_verb == SqlKind::Select) {
            const bool isVariable = at(i + 1).type == Token::Type::Literal ||
                                    at(i + 1).text.startsWith(u'@') || at(i + 1).is(u"@");
            m_kinds.insert(isVariable ? SqlKind::Other : SqlKind::Create);
        }
    }

    bool isCall(qsizetype i, const Entry& entry) const {
        if (!at(i).isName()) {
            return false;
        }
        if (!at(i + 1).is(u"(")) {
            // PostgreSQL reads `(x).f` and `x.f` as `f(x)`.
            return entry.has(Sense::Bare) || (at(i - 1).is(u".") && isAny(i - 2, {u")", u"]"}));
        }
        qsizetype start = i;
        while (at(start - 1).is(u".")) {
            start -= at(start - 2).isName() ? 2 : 1;
        }
        if (has(start - 1, Sense::Declares) || (isDefining() && has(start - 1, Sense::Defines))) {
            return false;
        }
        return start != i || !namesColumns(i);
    }

    /// Whether the brackets after this name hold the columns of an alias or of a WITH query.
    bool namesColumns(qsizetype i) const {
        if (at(i - 1).is(u")")) {
            return !isAny(m_partners[i - 1] - 1, {u"on", u"top"});
        }
        if (isAny(i - 1, {u"as", u"ordinality"})) {
            return true;
        }
        const qsizetype after = m_partners[i + 1] + 1;
        qsizetype body = after + 1;
        body += at(body).is(u"not") ? 1 : 0;
        body += at(body).is(u"materialized") ? 1 : 0;
        return m_inWith.back() && at(after).is(u"as") && at(body).is(u"(") &&
               isAny(i - 1, {u"with", u"recursive", u","});
    }

    bool isHarmless(qsizetype i, const Entry& entry) const {
        if (at(i).type == Token::Type::Word) {
            return entry.has(Sense::Harmless) || (entry.has(Sense::Sequence) && !onlySelects());
        }
        if (at(i).type != Token::Type::Member || at(i - 3).is(u".")) {
            return false;
        }
        return at(i - 2).is(u"pg_catalog") || at(i - 2).is(u")")
                   ? entry.has(Sense::Harmless)
                   : lookUp(at(i - 2).text + '.' + at(i).text).has(Sense::Harmless);
    }

    const Piece& m_piece;
    Database m_database;
    qsizetype m_size;
    Faults m_faults;
    std::set<SqlKind> m_kinds;
    /// For each round bracket the index of its partner, or -1.
    std::vector<qsizetype> m_partners;
    /// For the statement and each open bracket, whether it is in the list of a WITH.
    std::vector<bool> m_inWith{false};
    qsizetype m_subscripts = 0;
    /// The kind of the latest verb.
    SqlKind m_verb = SqlKind::Select;
    /// No statement can end with the previous token.
    bool m_wantsOperand = false;
    bool m_isMerge = false;
};

} // namespace

Classification classify(const Piece& piece, Database database) {
    return Classifier(piece, database).run();
}

} // namespace toolsluice::detect::sql
