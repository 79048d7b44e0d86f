#pragma once

#include "core/detect/shell/syntax.h"

// What the two halves of the reader share: commands hold words, and words hold commands.
namespace toolsluice::detect::shell {

struct PendingDocument {
    QString delimiter;
    bool isQuoted = false;
    bool stripsTabs = false;
    std::shared_ptr<Word> body;
};

struct Cursor {
    QStringView text;
    qsizetype at = 0;
    int depth = 0;
    bool isInSubstitution = false;
    QString unclear;
    /// The here-documents that start after this line.
    std::vector<PendingDocument> documents;

    bool atEnd() const { return at >= text.size(); }
    /// Zero past the end.
    char16_t peek(qsizetype ahead = 0) const {
        return at + ahead < text.size() ? text[at + ahead].unicode() : u'\0';
    }
    bool sees(QStringView token) const { return peek() == token[0] && text.mid(at).startsWith(token); }
    bool take(QStringView token) {
        const bool found = sees(token);
        at += found ? token.size() : 0;
        return found;
    }
    QString since(qsizetype start) const { return text.mid(start, at - start).toString(); }

    /// The script is unclear, but reading goes on, since what follows may be denied.
    void doubt(const QString& reason) {
        if (unclear.isEmpty()) {
            unclear = reason;
        }
    }
    /// Skips to the end, so that every loop of the reader stops.
    void fail(const QString& reason) {
        doubt(reason);
        at = text.size();
    }
    /// A cursor on text that is cut out of this one. Pass its `unclear` back to `doubt`.
    Cursor inner(QStringView part) const { return {.text = part, .depth = depth}; }
};

/// Counts one level of nesting while it lives.
class Nesting {
public:
    explicit Nesting(Cursor& cursor) : m_cursor(cursor) {
        if (++cursor.depth > maxNesting) {
            cursor.fail(QString("it is nested more than %1 deep").arg(maxNesting));
        }
    }
    ~Nesting() { --m_cursor.depth; }
    Q_DISABLE_COPY_MOVE(Nesting)

private:
    Cursor& m_cursor;
};

inline bool endsWord(char16_t c) {
    return c == 0 || c == ' ' || c == '\t' || c == '\n' || c == ';' || c == '&' || c == '|' || c == '(' ||
           c == ')' || c == '<' || c == '>';
}

inline bool isDigit(char16_t c) {
    return c >= '0' && c <= '9';
}

inline bool isNameCharacter(char16_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || isDigit(c);
}

/// All the commands up to the end.
Node readScript(Cursor& cursor);
/// The commands after `$(`, and the closing bracket.
Node readSubstitution(Cursor& cursor);

bool seesWord(const Cursor& cursor);
Word readWord(Cursor& cursor);
/// What follows `((`, and the closing brackets.
void readArithmetic(Cursor& cursor, Word& word);
/// The text of a here-document whose delimiter is not quoted.
void readDocumentText(Cursor& cursor, Word& word);

/// Reads a redirect into `node`, if one is next.
bool readRedirect(Cursor& cursor, Node& node);
/// The bodies of the pending here-documents, which start here.
void readDocuments(Cursor& cursor);
/// Spaces, continued lines and a comment.
void skipBlanks(Cursor& cursor);

} // namespace toolsluice::detect::shell
