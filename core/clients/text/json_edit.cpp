#include "core/clients/text/json_edit.h"

#include "core/json/json.h"

#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

qsizetype startOfChild(const Node& container, const Node& child) {
    return container.hasMembers() ? child.keySpan.begin : child.span.begin;
}

qsizetype startOfSpaceBefore(const QString& text, qsizetype offset) {
    while (offset > 0 && text[offset - 1].isSpace()) {
        --offset;
    }
    return offset;
}

bool startsLine(const QString& text, qsizetype offset) {
    const qsizetype space = startOfSpaceBefore(text, offset);
    return QStringView(text).sliced(space, offset - space).contains('\n');
}

QString indentOfLineAt(const QString& text, qsizetype offset) {
    static const QRegularExpression indent(R"(\G[ \t]*)");
    return indent.match(text, QStringView(text).first(offset).lastIndexOf('\n') + 1).captured();
}

/// The comma after the value that ends at `offset`, or -1.
qsizetype commaAfter(const QString& text, qsizetype offset) {
    static const QRegularExpression comma(R"(\G(?:[^,/\]}]|//[^\n]*|/\*(?s:.*?)\*/)*+,)");
    const QRegularExpressionMatch match = comma.match(text, offset);
    return match.hasMatch() ? match.capturedEnd() - 1 : -1;
}

/// `gap` stands between two values.
bool endsInLineComment(const QString& gap) {
    static const QRegularExpression shape(R"(\A(?:[^/]|//[^\n]*+(?!\s*\z)|/\*(?s:.*?)\*/)*+//)");
    return gap.trimmed().contains(shape);
}

/// One level of the document's indent. Empty if its members share a line.
QString indentStepOf(const Document& document) {
    const Node& root = document.root();
    if (root.children.empty()) {
        return "  ";
    }
    const auto first = std::ranges::find_if(root.children, [&](const Node& child) {
        return startsLine(document.text(), startOfChild(root, child));
    });
    if (first == root.children.end()) {
        return {};
    }
    const QString indent = indentOfLineAt(document.text(), startOfChild(root, *first));
    return indent.isEmpty() ? "  " : indent;
}

/// The value's text, for a place on a line that starts with `indent`.
QString laidOut(const Document& document, const Json& value, const QString& indent) {
    const QString step = indentStepOf(document);
    if (step.isEmpty()) {
        return toQString(compactJson(value));
    }
    QStringList lines = toQString(prettyJson(value)).split('\n');
    for (QString& line : lines) {
        const qsizetype spaces = indentOfLineAt(line, 0).size();
        line.replace(0, spaces, step.repeated(spaces / 2));
    }
    return lines.join(document.lineBreak() + indent);
}

} // namespace

void appendValue(Document& document, const Node& container, const QString& key, const Json& value) {
    const QString text = document.text();
    const QString step = indentStepOf(document);
    const QString label = container.hasMembers() ? stringLiteral(key) + (step.isEmpty() ? ":" : ": ") : "";
    const qsizetype closer = container.span.end - 1;
    // What follows the last value, such as a comment on it, stays with that.
    const qsizetype place = startOfSpaceBefore(text, closer);
    const bool closesOnOwnLine = startsLine(text, closer);
    const QString outer = indentOfLineAt(text, container.span.begin);
    const Node* last = container.children.empty() ? nullptr : &container.children.back();
    const bool followsLine = last != nullptr && startsLine(text, startOfChild(container, *last));
    const QString indent = followsLine ? indentOfLineAt(text, startOfChild(container, *last)) : outer + step;
    const bool opens = last == nullptr && !step.isEmpty();
    QString added = followsLine || closesOnOwnLine || opens
                        ? document.lineBreak() + indent + label + laidOut(document, value, indent)
                        : label + toQString(compactJson(value));
    if (last == nullptr) {
        document.replace({place, place},
                         added + (opens && !closesOnOwnLine ? document.lineBreak() + outer : ""));
    } else if (commaAfter(text, last->span.end) >= 0) {
        document.replace({place, place}, added + ',');
    } else {
        document.replace({last->span.end, place}, ',' + document.sourceOf({last->span.end, place}) + added);
    }
}

void replaceValue(Document& document, const Node& node, const Json& value) {
    const bool hasLines = document.sourceOf(node.span).contains('\n');
    document.replace(node.span,
                     hasLines ? laidOut(document, value, indentOfLineAt(document.text(), node.span.begin))
                              : toQString(compactJson(value)));
}

void removeValue(Document& document, const Node& container, const Node& child) {
    const QString text = document.text();
    const qsizetype index = &child - container.children.data();
    const qsizetype previousEnd =
        index > 0 ? container.children.at(index - 1).span.end : container.span.begin;
    const qsizetype start = startOfChild(container, child);
    const qsizetype comma = commaAfter(text, child.span.end);
    const QString between = comma < 0 ? QString() : document.sourceOf({child.span.end, comma});
    const qsizetype end = comma < 0 ? child.span.end : comma + 1;
    // The line break after a comment must stay, unless another comes in its place.
    const bool endsLine = between.isEmpty() && text.sliced(end).section('\n', 0, 0).trimmed().isEmpty();
    const bool keepsSpace = endsInLineComment(document.sourceOf({previousEnd, start})) && !endsLine;
    const qsizetype begin = keepsSpace ? start : startOfSpaceBefore(text, start);
    if (comma >= 0 || index == 0) {
        document.replace({begin, end}, between);
    } else {
        const qsizetype before = commaAfter(text, previousEnd);
        document.replace({before, end}, document.sourceOf({before + 1, begin}));
    }
}

bool holdsValue(const Document& document, const Node& node, const Json& value) {
    const Result<Json> held = parseJson(jsonc::scanText(document.sourceOf(node.span)).json.toUtf8());
    return held && digestOfJson(*held) == digestOfJson(value);
}

bool hasOwnComment(const Document& document, const Node& container) {
    QString gaps;
    qsizetype from = container.span.begin;
    for (const Node& child : container.children) {
        gaps += document.sourceOf({from, startOfChild(container, child)});
        from = child.span.end;
    }
    return (gaps + document.sourceOf({from, container.span.end})).contains('/');
}

} // namespace toolsluice::clients
