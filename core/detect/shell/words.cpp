#include "core/detect/shell/cursor.h"

#include <algorithm>

namespace toolsluice::detect::shell {

namespace {

enum class Quoting { None, Double, Document };

void appendText(Word& word, QStringView text, bool isQuoted) {
    if (word.parts.empty() || word.parts.back().kind != Part::Kind::Text ||
        word.parts.back().isQuoted != isQuoted) {
        word.parts.push_back({.isQuoted = isQuoted});
    }
    word.parts.back().text += text;
}

/// Appends the next character, and those after it up to one that may mean something.
void appendRun(Cursor& cursor, Word& word, bool isQuoted) {
    const auto isSpecial = [&](char16_t c) {
        return c == 0 || c == '\\' || c == '$' || c == '`' || c == '"' ||
               (!isQuoted && (c == '\'' || endsWord(c)));
    };
    const qsizetype start = cursor.at++;
    while (!isSpecial(cursor.peek())) {
        ++cursor.at;
    }
    appendText(word, cursor.text.mid(start, cursor.at - start), isQuoted);
}

void readEscape(Cursor& cursor, Word& word, Quoting quoting) {
    const char16_t next = cursor.peek(1);
    if (next == 0 && quoting == Quoting::None) {
        cursor.fail("it ends in a backslash");
    } else if (next == '\n') {
        cursor.at += 2;
    } else if (quoting == Quoting::None || next == '$' || next == '`' || next == '\\' ||
               (next == '"' && quoting == Quoting::Double)) {
        appendText(word, cursor.text.mid(cursor.at + 1, 1), true);
        cursor.at += 2;
    } else {
        appendText(word, u"\\", true);
        ++cursor.at;
    }
}

void readSingleQuoted(Cursor& cursor, Word& word) {
    const qsizetype end = cursor.text.indexOf(u'\'', cursor.at);
    if (end < 0) {
        cursor.fail("a quote is not closed");
        return;
    }
    appendText(word, cursor.text.mid(cursor.at, end - cursor.at), true);
    cursor.at = end + 1;
}

/// The number of at most `digits` digits that is next, or 0.
int readCode(Cursor& cursor, int base, int digits) {
    int code = 0;
    for (; digits > 0; --digits, ++cursor.at) {
        const qsizetype digit =
            QStringView(u"0123456789abcdef").first(base).indexOf(QChar(cursor.peek()).toLower());
        if (digit < 0) {
            break;
        }
        code = code * base + static_cast<int>(digit);
    }
    return code;
}

/// What follows `$'`. An escaped quote is refused, since a POSIX shell would end the text there.
void readEscapedText(Cursor& cursor, Word& word) {
    QString text;
    while (!cursor.atEnd() && cursor.peek() != '\'') {
        if (!cursor.take(u"\\")) {
            text += cursor.text[cursor.at++];
        } else if (const qsizetype index = QStringView(u"abefnrtvE\\\"").indexOf(cursor.peek()); index >= 0) {
            text += QStringView(u"\a\b\033\f\n\r\t\v\033\\\"")[index];
            ++cursor.at;
        } else if (const int code = cursor.take(u"x") ? readCode(cursor, 16, 2) : readCode(cursor, 8, 3);
                   code > 0 && code < 128) {
            text += QChar(code);
        } else {
            cursor.fail("an escape in $'...' is not read");
        }
    }
    if (!cursor.take(u"'")) {
        cursor.fail("a quote is not closed");
    }
    appendText(word, text, true);
}

void readBackticks(Cursor& cursor, Word& word, Quoting quoting) {
    const qsizetype start = cursor.at++;
    QString script;
    while (!cursor.atEnd() && cursor.peek() != '`') {
        const char16_t next = cursor.peek(1);
        if (cursor.take(u"\\\n")) {
            continue;
        }
        if (cursor.sees(u"\\\"") && quoting == Quoting::Document) {
            cursor.doubt("shells differ on an escaped quote in these backticks");
        }
        if (cursor.peek() == '\\' &&
            (next == '$' || next == '`' || next == '\\' || (next == '"' && quoting == Quoting::Double))) {
            ++cursor.at;
        }
        script += cursor.text[cursor.at++];
    }
    if (!cursor.take(u"`")) {
        cursor.fail("a backtick is not closed");
    }
    Cursor inner = cursor.inner(script);
    word.substitutions.push_back(readScript(inner));
    cursor.doubt(inner.unclear);
    word.parts.push_back({Part::Kind::Computed, cursor.since(start), quoting != Quoting::None});
}

QString readParameterName(Cursor& cursor, bool isBraced) {
    const qsizetype start = cursor.at;
    if (QStringView(u"@*#?-$!").contains(cursor.peek()) || (!isBraced && isDigit(cursor.peek()))) {
        ++cursor.at;
    } else {
        while (isNameCharacter(cursor.peek())) {
            ++cursor.at;
        }
    }
    return cursor.since(start);
}

void readDollar(Cursor& cursor, Word& word, Quoting quoting);
void readQuotedText(Cursor& cursor, Word& word, Quoting quoting);

/// The text after an operator such as `:-`. Shells differ on single quotes and braces there.
void readParameterOperand(Cursor& cursor, Word& word) {
    Word operand;
    while (!cursor.atEnd() && cursor.peek() != '}') {
        const char16_t c = cursor.peek();
        if (c == '\'' || c == '{' || c == '`' || cursor.sees(u"<(") || cursor.sees(u">(")) {
            cursor.fail("this form of ${...} is not read");
        } else if (c == '\\') {
            readEscape(cursor, operand, Quoting::None);
        } else if (c == '$') {
            readDollar(cursor, operand, Quoting::Double);
        } else if (cursor.take(u"\"")) {
            readQuotedText(cursor, operand, Quoting::Double);
        } else {
            ++cursor.at;
        }
    }
    std::ranges::move(operand.substitutions, std::back_inserter(word.substitutions));
}

/// What follows `${`. Subscripts, offsets, `!` and `@` can run what a variable holds, so they are refused.
Part readBracedParameter(Cursor& cursor, Word& word) {
    const Nesting nesting(cursor);
    const bool isLength = cursor.peek() == '#' && isNameCharacter(cursor.peek(1)) && cursor.take(u"#");
    Part part{.kind = Part::Kind::Computed, .name = readParameterName(cursor, true)};
    if (!isLength && cursor.peek() == '}') {
        part.kind = Part::Kind::Variable;
    }
    const bool hasColon = cursor.take(u":");
    if (hasColon && isDigit(cursor.peek())) {
        while (isDigit(cursor.peek()) || cursor.peek() == ':') {
            ++cursor.at;
        }
    } else if (part.name != u"!" && QStringView(hasColon ? u"-+?" : u"-+?#%/^,").contains(cursor.peek())) {
        readParameterOperand(cursor, word);
    }
    if (part.name.isEmpty() || !cursor.take(u"}")) {
        cursor.fail("this form of ${...} is not read");
    }
    return part;
}

void readDollar(Cursor& cursor, Word& word, Quoting quoting) {
    const qsizetype start = cursor.at++;
    Part part{.kind = Part::Kind::Computed};
    if (cursor.take(u"((")) {
        readArithmetic(cursor, word);
    } else if (cursor.take(u"(")) {
        word.substitutions.push_back(readSubstitution(cursor));
    } else if (cursor.take(u"{")) {
        part = readBracedParameter(cursor, word);
    } else if (quoting == Quoting::None && cursor.take(u"'")) {
        readEscapedText(cursor, word);
        return;
    } else if (cursor.sees(u"[") || cursor.sees(u"\\\n") ||
               (quoting == Quoting::None && cursor.sees(u"\""))) {
        cursor.doubt("this use of $ is not read");
    } else {
        part = {.kind = Part::Kind::Variable, .name = readParameterName(cursor, false)};
        if (part.name.isEmpty()) {
            appendText(word, u"$", quoting != Quoting::None);
            return;
        }
        // The name goes on after a line continuation.
        if (cursor.sees(u"\\\n") || (part.name == u"$" && (cursor.sees(u"(") || cursor.sees(u"{")))) {
            cursor.doubt("this use of $ is not read");
        }
    }
    part.text = cursor.since(start);
    part.isQuoted = quoting != Quoting::None;
    word.parts.push_back(std::move(part));
}

/// Reads an escape or an expansion, if one is next.
bool readSpecial(Cursor& cursor, Word& word, Quoting quoting) {
    switch (cursor.peek()) {
    case '\\':
        readEscape(cursor, word, quoting);
        return true;
    case '$':
        readDollar(cursor, word, quoting);
        return true;
    case '`':
        readBackticks(cursor, word, quoting);
        return true;
    default:
        return false;
    }
}

void readQuotedText(Cursor& cursor, Word& word, Quoting quoting) {
    if (cursor.sees(u"\"")) {
        appendText(word, {}, true);
    }
    while (!cursor.atEnd()) {
        if (quoting == Quoting::Double && cursor.take(u"\"")) {
            return;
        }
        if (!readSpecial(cursor, word, quoting)) {
            appendRun(cursor, word, true);
        }
    }
    if (quoting == Quoting::Double) {
        cursor.fail("a quote is not closed");
    }
}

} // namespace

bool isName(QStringView word) {
    return !word.isEmpty() && !isDigit(word[0].unicode()) &&
           std::ranges::all_of(word, [](QChar c) { return isNameCharacter(c.unicode()); });
}

qsizetype Word::assignedNameLength() const {
    if (parts.empty() || parts[0].kind != Part::Kind::Text || parts[0].isQuoted) {
        return 0;
    }
    const QStringView text = parts[0].text;
    qsizetype length = text.indexOf(u'=');
    length -= length > 0 && text[length - 1] == '+' ? 1 : 0;
    return length > 0 && isName(text.first(length)) ? length : 0;
}

bool seesWord(const Cursor& cursor) {
    return !endsWord(cursor.peek()) || cursor.sees(u"<(") || cursor.sees(u">(");
}

Word readWord(Cursor& cursor) {
    Word word;
    while (seesWord(cursor)) {
        const qsizetype start = cursor.at;
        if (cursor.take(u"'")) {
            readSingleQuoted(cursor, word);
        } else if (cursor.take(u"\"")) {
            readQuotedText(cursor, word, Quoting::Double);
        } else if (cursor.take(u"<(") || cursor.take(u">(")) {
            cursor.doubt("process substitution is not read");
            word.substitutions.push_back(readSubstitution(cursor));
            word.parts.push_back({Part::Kind::Computed, cursor.since(start), true});
        } else if (!readSpecial(cursor, word, Quoting::None)) {
            appendRun(cursor, word, false);
        }
    }
    return word;
}

void readArithmetic(Cursor& cursor, Word& word) {
    const Nesting nesting(cursor);
    // Bash evaluates what a variable holds as arithmetic too, and that can run a command.
    cursor.doubt("arithmetic is not read");
    Word inside;
    for (qsizetype open = 2; open > 0 && !cursor.atEnd();) {
        if (!readSpecial(cursor, inside, Quoting::Double)) {
            open += cursor.peek() == '(' ? 1 : 0;
            open -= cursor.peek() == ')' ? 1 : 0;
            ++cursor.at;
        }
    }
    std::ranges::move(inside.substitutions, std::back_inserter(word.substitutions));
}

void readDocumentText(Cursor& cursor, Word& word) {
    readQuotedText(cursor, word, Quoting::Document);
}

} // namespace toolsluice::detect::shell
