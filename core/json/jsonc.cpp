#include "core/json/jsonc.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>

#include <algorithm>

namespace toolsluice::policy {

namespace {

using SpansByPointer = QHash<QString, std::optional<TextSpan>>;

QString parentPointer(const QString& pointer) {
    return pointer.left(std::max<qsizetype>(pointer.lastIndexOf('/'), 0));
}

bool isLineBreak(QChar character) {
    return character == '\n' || character == '\r';
}

class Scanner {
public:
    /// Fills in the spans of the `wanted` pointers, which must include their ancestors.
    Scanner(const QString& text, SpansByPointer& wanted) : m_text(text), m_wanted(wanted) {
        m_result.json = text;
    }

    ScannedText run() {
        if (skipMargin() && scanValue(record(true, {m_at, 1})) && skipMargin() && !atEnd()) {
            fail("There is more text after the end of the document.");
        }
        return std::move(m_result);
    }

private:
    bool atEnd() const { return m_at >= m_text.size(); }
    QChar peek() const { return atEnd() ? QChar() : m_text[m_at]; }
    bool isAt(QStringView word) const { return QStringView(m_text).mid(m_at).startsWith(word); }

    void blankUpTo(qsizetype end) {
        std::fill(m_result.json.begin() + m_at, m_result.json.begin() + end, QChar(' '));
        m_at = end;
    }

    template <typename Test>
    qsizetype endOfRun(qsizetype from, Test belongs) const {
        return std::find_if_not(m_text.begin() + from, m_text.end(), belongs) - m_text.begin();
    }

    QString pointer() const { return m_path.isEmpty() ? QString() : '/' + m_path.join('/'); }

    bool fail(const QString& message, qsizetype length = 1) {
        m_result.syntaxError = {{m_at, atEnd() ? 0 : length}, pointer(), message};
        return false;
    }

    bool failExpecting(const QString& expected) {
        if (atEnd()) {
            return fail(QString("The text ends where %1 should follow.").arg(expected));
        }
        const bool isOtherQuote = QStringView(u"'‘’“”").contains(peek());
        return fail(QString("Expected %1 here.").arg(expected) +
                    (isOtherQuote ? R"( JSON needs straight double quotes (").)" : ""));
    }

    /// Text pasted from a web page also has no-break and zero-width spaces.
    bool skipBlanks() {
        while (!atEnd()) {
            if (peek() == ' ' || peek() == '\n') {
                ++m_at;
            } else if (peek().isSpace() || peek() == QChar::ByteOrderMark || peek() == u'\u200b') {
                blankUpTo(m_at + 1);
            } else if (isAt(u"//")) {
                blankUpTo(endOfRun(m_at, std::not_fn(isLineBreak)));
            } else if (isAt(u"/*")) {
                const qsizetype end = m_text.indexOf(u"*/", m_at + 2);
                if (end < 0) {
                    return fail("This comment is never closed.", 2);
                }
                blankUpTo(end + 2);
            } else {
                break;
            }
        }
        return true;
    }

    /// Blanks, and a Markdown code fence among them.
    bool skipMargin() {
        if (!skipBlanks()) {
            return false;
        }
        if (isAt(u"```") || isAt(u"~~~")) {
            const qsizetype label = endOfRun(m_at, [](QChar each) { return each == '`' || each == '~'; });
            const qsizetype word = endOfRun(label, [](QChar each) { return each == ' '; });
            blankUpTo(endOfRun(word, [](QChar each) { return each.isLetterOrNumber(); }));
        }
        return skipBlanks();
    }

    /// Whether the present place is wanted.
    bool record(bool isParentWanted, TextSpan span) {
        const auto entry = isParentWanted ? m_wanted.find(pointer()) : m_wanted.end();
        if (entry == m_wanted.end()) {
            return false;
        }
        *entry = span;
        return true;
    }

    bool scanValue(bool isWanted) {
        if (peek() != '{' && peek() != '[') {
            return peek() == '"' ? scanString() : scanWord();
        }
        if (m_path.size() >= maxPolicyDepth) {
            m_path.clear();
            return fail(QString("The document is nested more than %1 levels deep.").arg(maxPolicyDepth));
        }
        if (peek() == '[') {
            return scanList(']', [&](qsizetype index) { return scanItem(index, isWanted); });
        }
        QSet<QString> keys;
        return scanList('}', [&](qsizetype /*index*/) { return scanMember(keys, isWanted); });
    }

    template <typename ScanEntry>
    bool scanList(char closer, ScanEntry scanEntry) {
        ++m_at;
        if (!skipBlanks()) {
            return false;
        }
        for (qsizetype index = 0; peek() != closer; ++index) {
            if (!scanEntry(index) || !skipBlanks()) {
                return false;
            }
            if (peek() == closer) {
                break;
            }
            if (peek() != ',') {
                return failExpecting(QString(R"("," or "%1")").arg(closer));
            }
            const qsizetype comma = m_at++;
            if (!skipBlanks()) {
                return false;
            }
            if (peek() == closer) {
                m_result.json[comma] = ' ';
            }
        }
        ++m_at;
        return true;
    }

    bool scanItem(qsizetype index, bool isParentWanted) {
        m_path << QString::number(index);
        return finishEntry(record(isParentWanted, {m_at, 1}));
    }

    bool scanMember(QSet<QString>& keys, bool isParentWanted) {
        const qsizetype start = m_at;
        if (peek() != '"') {
            return failExpecting("a key in double quotes");
        }
        if (!scanString()) {
            return false;
        }
        const TextSpan span{start, m_at - start};
        const QString key = decodedString(span);
        m_path << pointerSegment(key);
        if (keys.contains(key) && !m_budget.isSpent()) {
            m_budget.spend(pointer());
            const QString message =
                QString(R"(Duplicate key "%1": it appears twice. Keep one of them.)").arg(shortened(key, 80));
            m_result.duplicateKeys.push_back({span, pointer(), message});
        }
        keys.insert(key);
        const bool isWanted = record(isParentWanted, span);
        if (!skipBlanks()) {
            return false;
        }
        if (peek() != ':') {
            return failExpecting(R"(":")");
        }
        ++m_at;
        return skipBlanks() && finishEntry(isWanted);
    }

    bool finishEntry(bool isWanted) {
        if (!scanValue(isWanted)) {
            return false;
        }
        m_path.removeLast();
        return true;
    }

    QString decodedString(TextSpan span) const {
        const QStringView quoted = QStringView(m_text).mid(span.offset, span.length);
        if (!quoted.contains('\\')) {
            return quoted.mid(1).chopped(1).toString();
        }
        return parseJson(quoted.toUtf8()).value_or(Json("")).get<QString>();
    }

    bool scanString() {
        static const QRegularExpression escape(R"(\A\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))");
        const qsizetype start = m_at++;
        while (peek() != '"') {
            if (atEnd() || isLineBreak(peek())) {
                m_at = start;
                return fail(R"(This string is not closed on its line. Write a line break as \n.)");
            }
            if (peek() < ' ') {
                return fail(R"(A string cannot hold a control character. Write a tab as \t.)");
            }
            // Latin-1, because six characters may end in half of a pair, which a pattern refuses.
            if (peek() == '\\' &&
                !escape.match(QString::fromLatin1(m_text.mid(m_at, 6).toLatin1())).hasMatch()) {
                return fail(R"(This is not a JSON escape. Write a backslash as \\.)", 2);
            }
            m_at += peek() == '\\' ? 2 : 1;
        }
        ++m_at;
        return true;
    }

    bool scanWord() {
        const qsizetype end = endOfRun(
            m_at, [](QChar each) { return each.isLetterOrNumber() || QStringView(u"+-._").contains(each); });
        const QByteArray word = QStringView(m_text).mid(m_at, end - m_at).toUtf8();
        if (word.isEmpty()) {
            return failExpecting("a value");
        }
        if (!Json::accept(word.begin(), word.end())) {
            return fail(QString("%1 is not a JSON number, true, false or null. Put text in double quotes.")
                            .arg(shortened(QString::fromUtf8(word), 40)),
                        end - m_at);
        }
        m_at = end;
        return true;
    }

    const QString& m_text;
    SpansByPointer& m_wanted;
    qsizetype m_at = 0;
    QStringList m_path;
    ErrorBudget m_budget;
    ScannedText m_result;
};

} // namespace

ScannedText scanText(const QString& text) {
    SpansByPointer none;
    return Scanner(text, none).run();
}

std::vector<TextSpan> findSpans(const QString& text, const QStringList& pointers) {
    SpansByPointer wanted;
    for (QString pointer : pointers) {
        for (; !wanted.contains(pointer); pointer = parentPointer(pointer)) {
            wanted.insert(pointer, std::nullopt);
        }
    }
    Scanner(text, wanted).run();

    std::vector<TextSpan> spans;
    spans.reserve(pointers.size());
    for (QString pointer : pointers) {
        while (!pointer.isEmpty() && !wanted.value(pointer)) {
            pointer = parentPointer(pointer);
        }
        spans.push_back(wanted.value(pointer).value_or(TextSpan()));
    }
    return spans;
}

LineIndex::LineIndex(const QString& text) {
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (isLineBreak(text[at]) && !QStringView(text).mid(at).startsWith(u"\r\n")) {
            m_lineStarts.push_back(at + 1);
        }
    }
}

TextPosition LineIndex::positionOf(TextSpan span) const {
    const auto next = std::ranges::upper_bound(m_lineStarts, span.offset);
    return {static_cast<int>(next - m_lineStarts.begin()), static_cast<int>(span.offset - *(next - 1) + 1),
            span.offset, span.length};
}

} // namespace toolsluice::policy
