#include "gui/pages/policy/json/json_highlighter.h"

#include "gui/widgets/theme.h"

#include <QRegularExpression>

namespace toolsluice::gui {

namespace {

constexpr int insideBlockComment = 1;
constexpr qsizetype longestColouredLine = 10'000;

} // namespace

void JsonHighlighter::highlightBlock(const QString& text) {
    static const QRegularExpression token(
        R"(("(?:[^"\\]|\\.)*+"?)(\s*:)?|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b|//.*|/\*)");
    setCurrentBlockState(0);
    qsizetype at = previousBlockState() == insideBlockComment ? markBlockComment(text, 0, 0) : 0;
    if (text.size() > longestColouredLine) {
        return;
    }
    for (auto match = token.match(text, at); match.hasMatch(); match = token.match(text, at)) {
        const qsizetype start = match.capturedStart();
        at = match.capturedEnd();
        if (text[start] == '"') {
            const bool isKey = match.capturedLength(2) > 0;
            mark(start, match.capturedEnd(1), isKey ? theme().blue.text : theme().green.text);
        } else if (match.capturedView() == u"/*") {
            at = markBlockComment(text, start, at);
        } else {
            mark(start, at, text[start] == '/' ? theme().muted : theme().orange.text);
        }
    }
}

qsizetype JsonHighlighter::markBlockComment(const QString& text, qsizetype start, qsizetype searchFrom) {
    const qsizetype closing = text.indexOf("*/", searchFrom);
    const qsizetype end = closing < 0 ? text.size() : closing + 2;
    setCurrentBlockState(closing < 0 ? insideBlockComment : 0);
    mark(start, end, theme().muted);
    return end;
}

void JsonHighlighter::mark(qsizetype start, qsizetype end, const QColor& color) {
    setFormat(static_cast<int>(start), static_cast<int>(end - start), color);
}

} // namespace toolsluice::gui
