#include "core/detect/shell/cursor.h"

#include <algorithm>
#include <array>
#include <utility>

namespace toolsluice::detect::shell {

namespace {

void expectDocument(Cursor& cursor, Redirect& redirect, bool stripsTabs) {
    PendingDocument document{.stripsTabs = stripsTabs, .body = redirect.target};
    const qsizetype start = cursor.at;
    for (const Part& part : readWord(cursor).parts) {
        document.delimiter += part.text;
        document.isQuoted = document.isQuoted || part.isQuoted;
    }
    const QString written = cursor.since(start);
    if (written.contains('$') || written.contains('`') || written.contains('\n') || written.startsWith('-') ||
        document.delimiter.isEmpty()) {
        cursor.fail("a here-document's delimiter is not plain");
    }
    cursor.documents.push_back(std::move(document));
}

bool continuesOnNextLine(QStringView line) {
    const auto last = std::find_if(line.rbegin(), line.rend(), [](QChar c) { return c != '\\'; });
    return (last - line.rbegin()) % 2 == 1;
}

QStringView takeLine(Cursor& cursor, bool stripsTabs) {
    while (stripsTabs && cursor.peek() == '\t') {
        ++cursor.at;
    }
    const qsizetype end = cursor.text.indexOf(u'\n', cursor.at);
    const QStringView line = cursor.text.mid(cursor.at, end < 0 ? -1 : end - cursor.at);
    cursor.at = end < 0 ? cursor.text.size() : end + 1;
    return line;
}

QString takeDocumentBody(Cursor& cursor, const PendingDocument& document) {
    QString body;
    QString joined;
    bool isContinued = false;
    while (!cursor.atEnd()) {
        const QStringView line = takeLine(cursor, document.stripsTabs);
        if (!isContinued && line == document.delimiter) {
            return body;
        }
        const bool continues = !document.isQuoted && continuesOnNextLine(line);
        joined += continues ? line.chopped(1) : line;
        // Bash also ends the text at a delimiter that is spread over lines, or that `)` follows.
        if (!continues &&
            (line == document.delimiter || joined == document.delimiter ||
             (cursor.isInSubstitution && joined.startsWith(document.delimiter) && joined.contains(')')))) {
            cursor.fail("shells differ on where a here-document ends");
        }
        if (!continues) {
            joined.resize(0);
        }
        isContinued = continues;
        body.append(line).append('\n');
    }
    cursor.doubt("a here-document is not closed");
    return body;
}

} // namespace

void skipBlanks(Cursor& cursor) {
    while (cursor.take(u" ") || cursor.take(u"\t") || cursor.take(u"\\\n")) {
    }
    if (cursor.peek() == '#') {
        const qsizetype end = cursor.text.indexOf(u'\n', cursor.at);
        cursor.at = end < 0 ? cursor.text.size() : end;
    }
}

void readDocuments(Cursor& cursor) {
    for (const PendingDocument& document : std::exchange(cursor.documents, {})) {
        const QString body = takeDocumentBody(cursor, document);
        if (document.isQuoted) {
            document.body->parts.push_back({.text = body, .isQuoted = true});
        } else {
            Cursor inner = cursor.inner(body);
            readDocumentText(inner, *document.body);
            cursor.doubt(inner.unclear);
        }
    }
}

bool readRedirect(Cursor& cursor, Node& node) {
    using enum Redirect::Kind;
    static constexpr std::array<std::pair<QStringView, Redirect::Kind>, 12> operators{{{u"<<<", Text},
                                                                                       {u"<<-", Text},
                                                                                       {u"<<", Text},
                                                                                       {u"<&", Duplicate},
                                                                                       {u"<>", Output},
                                                                                       {u"<", Input},
                                                                                       {u">>", Output},
                                                                                       {u">&", Duplicate},
                                                                                       {u">|", Output},
                                                                                       {u">", Output},
                                                                                       {u"&>>", Output},
                                                                                       {u"&>", Output}}};
    qsizetype digits = 0;
    while (isDigit(cursor.peek(digits))) {
        ++digits;
    }
    const char16_t first = cursor.peek(digits);
    const bool takesBoth = cursor.sees(u"&>");
    if (!takesBoth && ((first != '<' && first != '>') || cursor.peek(digits + 1) == '(')) {
        return false;
    }
    if (digits > 1) {
        cursor.doubt("shells differ on a descriptor above 9");
    }
    cursor.at += digits;
    const auto [token, kind] =
        *std::ranges::find_if(operators, [&](const auto& each) { return cursor.sees(each.first); });
    cursor.at += token.size();
    skipBlanks(cursor);
    // Bash reads `>&-rm` as `>&-` and a command.
    if (!seesWord(cursor) || (kind == Duplicate && cursor.peek() == '-' && !endsWord(cursor.peek(1)))) {
        cursor.fail("a redirect has no plain target");
        return true;
    }
    Redirect redirect{kind, std::make_shared<Word>()};
    if (kind == Text && token != u"<<<") {
        expectDocument(cursor, redirect, token == u"<<-");
    } else {
        *redirect.target = readWord(cursor);
    }
    node.redirects.push_back(std::move(redirect));
    return true;
}

} // namespace toolsluice::detect::shell
