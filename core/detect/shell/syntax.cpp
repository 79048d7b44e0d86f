#include "core/detect/shell/syntax.h"

#include "core/detect/shell/cursor.h"

#include <algorithm>
#include <array>
#include <utility>

namespace toolsluice::detect::shell {

namespace {

constexpr std::array<QStringView, 8> closingWords{u"then", u"elif", u"else", u"fi",
                                                  u"do",   u"done", u"esac", u"}"};
constexpr std::array<QStringView, 11> openingWords{u"if", u"while", u"until",    u"for",    u"case",  u"{",
                                                   u"!",  u"[[",    u"function", u"select", u"coproc"};

Node readList(Cursor& cursor);
Node readCommand(Cursor& cursor);

bool seesKeyword(const Cursor& cursor, QStringView word) {
    return cursor.sees(word) && endsWord(cursor.peek(word.size()));
}

bool takeKeyword(Cursor& cursor, QStringView word) {
    return seesKeyword(cursor, word) && cursor.take(word);
}

void expectKeyword(Cursor& cursor, QStringView word) {
    if (!takeKeyword(cursor, word)) {
        cursor.fail(QString("\"%1\" is missing").arg(word));
    }
}

void expectClosingBracket(Cursor& cursor) {
    if (!cursor.take(u")")) {
        cursor.fail("a bracket is not closed");
    }
}

void skipLines(Cursor& cursor) {
    for (skipBlanks(cursor); cursor.take(u"\n"); skipBlanks(cursor)) {
        readDocuments(cursor);
    }
}

Node nodeAround(Node::Kind kind, Node child) {
    Node node{.kind = kind};
    node.children.push_back(std::move(child));
    return node;
}

void readWords(Cursor& cursor, Node& node) {
    for (skipBlanks(cursor); seesWord(cursor); skipBlanks(cursor)) {
        node.words.push_back(readWord(cursor));
    }
}

Node readIf(Cursor& cursor) {
    Node node{.kind = Node::Kind::If};
    do {
        node.children.push_back(readList(cursor));
        expectKeyword(cursor, u"then");
        node.children.push_back(readList(cursor));
    } while (takeKeyword(cursor, u"elif"));
    if (takeKeyword(cursor, u"else")) {
        node.children.push_back(readList(cursor));
    }
    expectKeyword(cursor, u"fi");
    return node;
}

Node withLoopBody(Cursor& cursor, Node loop) {
    expectKeyword(cursor, u"do");
    loop.children.push_back(readList(cursor));
    expectKeyword(cursor, u"done");
    return loop;
}

Node readFor(Cursor& cursor) {
    Node node{.kind = Node::Kind::Loop};
    skipBlanks(cursor);
    if (cursor.take(u"((")) {
        readArithmetic(cursor, node.words.emplace_back());
    } else {
        const qsizetype start = cursor.at;
        readWord(cursor);
        node.text = cursor.since(start);
        if (!isName(node.text)) {
            cursor.fail("a for loop has no plain variable");
        }
        skipLines(cursor);
        if (takeKeyword(cursor, u"in")) {
            readWords(cursor, node);
        }
    }
    skipBlanks(cursor);
    cursor.take(u";");
    skipLines(cursor);
    return withLoopBody(cursor, std::move(node));
}

Node readCase(Cursor& cursor) {
    cursor.doubt("\"case\" is not read");
    Node node{.kind = Node::Kind::Loop};
    skipBlanks(cursor);
    node.words.push_back(readWord(cursor));
    skipLines(cursor);
    expectKeyword(cursor, u"in");
    for (skipLines(cursor); !cursor.atEnd() && !takeKeyword(cursor, u"esac"); skipLines(cursor)) {
        cursor.take(u"(");
        do {
            readWords(cursor, node);
        } while (cursor.take(u"|"));
        expectClosingBracket(cursor);
        node.children.push_back(readList(cursor));
        cursor.take(u";;");
    }
    return node;
}

/// What follows a function's name.
Node readFunction(Cursor& cursor) {
    const Nesting nesting(cursor);
    skipBlanks(cursor);
    if (cursor.take(u"(")) {
        skipBlanks(cursor);
        if (!cursor.take(u")")) {
            cursor.fail("a bracket follows a word");
        }
    }
    cursor.doubt("a function is not read");
    skipLines(cursor);
    return nodeAround(Node::Kind::Loop, readCommand(cursor));
}

void addWord(Cursor& cursor, Node& node) {
    const qsizetype start = cursor.at;
    Word word = readWord(cursor);
    if (word.parts.empty()) {
        return;
    }
    const Part& first = word.parts.front();
    if (node.words.empty() && word.parts.size() == 1 && !first.isQuoted && isReservedWord(first.text)) {
        cursor.doubt(QString("\"%1\" is not read here").arg(first.text));
    }
    // Bash takes `{name}>` for a redirect, and joins a descriptor that is spread over lines.
    if ((cursor.peek() == '<' || cursor.peek() == '>') && !first.isQuoted &&
        (first.text.startsWith('{') || cursor.text.mid(start, cursor.at - start).contains(u'\n'))) {
        cursor.doubt("this form of redirect is not read");
    }
    const bool assigns = node.words.empty() && word.assignedNameLength() > 0;
    (assigns ? node.assignments : node.words).push_back(std::move(word));
}

Node readSimple(Cursor& cursor) {
    Node node{.kind = Node::Kind::Simple};
    const qsizetype start = cursor.at;
    qsizetype end = start;
    for (bool tookBothStreams = false;; end = cursor.at, skipBlanks(cursor)) {
        tookBothStreams = tookBothStreams || cursor.sees(u"&>");
        if (readRedirect(cursor, node)) {
            continue;
        }
        if (!seesWord(cursor)) {
            break;
        }
        if (tookBothStreams) {
            cursor.doubt("a POSIX shell would run the words after &> as a command");
        }
        addWord(cursor, node);
    }
    if (end == start) {
        cursor.fail("a command is missing");
    } else if (cursor.sees(u"(") && node.words.size() == 1 && node.words[0].substitutions.empty() &&
               node.assignments.empty() && node.redirects.empty()) {
        return readFunction(cursor);
    }
    node.text = cursor.text.mid(start, end - start).toString();
    return node;
}

Node readCommand(Cursor& cursor) {
    Node node;
    if (cursor.take(u"((")) {
        node.kind = Node::Kind::Loop;
        readArithmetic(cursor, node.words.emplace_back());
    } else if (cursor.take(u"(")) {
        node = nodeAround(Node::Kind::Subshell, readList(cursor));
        expectClosingBracket(cursor);
    } else if (takeKeyword(cursor, u"{")) {
        node = nodeAround(Node::Kind::List, readList(cursor));
        expectKeyword(cursor, u"}");
    } else if (takeKeyword(cursor, u"if")) {
        node = readIf(cursor);
    } else if (takeKeyword(cursor, u"while") || takeKeyword(cursor, u"until")) {
        node = withLoopBody(cursor, nodeAround(Node::Kind::Loop, readList(cursor)));
    } else if (takeKeyword(cursor, u"for")) {
        node = readFor(cursor);
    } else if (takeKeyword(cursor, u"case")) {
        node = readCase(cursor);
    } else if (takeKeyword(cursor, u"function")) {
        skipBlanks(cursor);
        readWord(cursor);
        return readFunction(cursor);
    } else {
        return readSimple(cursor);
    }
    do {
        skipBlanks(cursor);
    } while (readRedirect(cursor, node));
    return node;
}

Node readPipeline(Cursor& cursor) {
    const bool isNegated = takeKeyword(cursor, u"!");
    skipBlanks(cursor);
    Node node = readCommand(cursor);
    for (bool isFirst = true; !cursor.sees(u"||") && (cursor.take(u"|&") || cursor.take(u"|"));
         isFirst = false) {
        if (isFirst) {
            node = nodeAround(Node::Kind::Pipeline, std::move(node));
        }
        skipLines(cursor);
        node.children.push_back(readCommand(cursor));
    }
    return isNegated ? nodeAround(Node::Kind::Not, std::move(node)) : std::move(node);
}

Node readChain(Cursor& cursor) {
    Node node = readPipeline(cursor);
    for (bool isFirst = true; cursor.sees(u"&&") || cursor.sees(u"||"); isFirst = false) {
        if (isFirst) {
            node = nodeAround(Node::Kind::Chain, std::move(node));
        }
        const bool isOr = cursor.peek() == '|';
        cursor.at += 2;
        skipLines(cursor);
        node.children.push_back(readPipeline(cursor));
        node.children.back().followsOr = isOr;
    }
    return node;
}

bool seesEndOfList(const Cursor& cursor) {
    return cursor.atEnd() || cursor.sees(u")") || cursor.sees(u";;") ||
           std::ranges::any_of(closingWords, [&](QStringView word) { return seesKeyword(cursor, word); });
}

Node readList(Cursor& cursor) {
    const Nesting nesting(cursor);
    Node list;
    for (skipLines(cursor); !seesEndOfList(cursor); skipLines(cursor)) {
        Node chain = readChain(cursor);
        if (cursor.take(u"&")) {
            chain = nodeAround(Node::Kind::Subshell, std::move(chain));
        } else if (!seesEndOfList(cursor) && !cursor.sees(u"\n") && !cursor.take(u";")) {
            cursor.fail(QString("\"%1\" is out of place").arg(QChar(cursor.peek())));
        }
        list.children.push_back(std::move(chain));
    }
    return list;
}

} // namespace

bool isReservedWord(QStringView word) {
    return std::ranges::count(openingWords, word) + std::ranges::count(closingWords, word) > 0;
}

Node readScript(Cursor& cursor) {
    Node list = readList(cursor);
    if (!cursor.atEnd()) {
        cursor.fail("something is closed that was not opened");
    }
    readDocuments(cursor);
    return list;
}

Node readSubstitution(Cursor& cursor) {
    const qsizetype start = cursor.at;
    std::vector<PendingDocument> outer = std::exchange(cursor.documents, {});
    const bool wasInSubstitution = std::exchange(cursor.isInSubstitution, true);
    Node list = readList(cursor);
    expectClosingBracket(cursor);
    if (!cursor.documents.empty() ||
        (!outer.empty() && cursor.text.mid(start, cursor.at - start).contains(u'\n'))) {
        cursor.fail("shells differ on where a here-document starts");
    }
    cursor.documents = std::move(outer);
    cursor.isInSubstitution = wasInSubstitution;
    return list;
}

Script parse(QStringView text) {
    if (text.size() > maxLength) {
        return {.unclear = QString("it is longer than %1 characters").arg(maxLength)};
    }
    Cursor cursor{.text = text};
    if (const qsizetype zero = text.indexOf(QChar(0)); zero >= 0) {
        cursor.doubt("it holds a NUL character");
        cursor.text = text.first(zero);
    }
    Node root = readScript(cursor);
    return {std::move(root), cursor.unclear};
}

} // namespace toolsluice::detect::shell
