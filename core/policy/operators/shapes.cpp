#include "core/policy/operators/shapes.h"

#include "core/json/json.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

constexpr qsizetype maxShapedPatternLength = 2000;
constexpr int maxShapedGroupDepth = 16;
constexpr QChar startMark{0xFDD2};
constexpr QChar endMark{0xFDD3};

/// "/secret/i", as JavaScript and sed write it. "/secret/" alone may well be part of a path.
QRegularExpressionMatch matchOfSlashedPattern(const QString& pattern) {
    static const QRegularExpression slashed(R"(\A/(?|(.+)/(?:[gim]|gi|ig|gm|gim)|(\^.*|.*[^\\]\$)/)\z)");
    return slashed.match(pattern);
}

/// Writes out the alternatives of a valid pattern. What it does not know becomes a gap.
class PatternExpander {
public:
    explicit PatternExpander(QString pattern) : m_pattern(std::move(pattern)) {}

    Shapes expand() {
        Shapes shapes;
        for (const QString& text : alternatives(0)) {
            // What lies outside the anchors can only be empty.
            const QString inner = text.section(startMark, -1).section(endMark, 0, 0);
            shapes.texts << (text.contains(startMark) ? QString() : QString(Shapes::openEnd)) + inner +
                                (text.contains(endMark) ? QString() : QString(Shapes::openEnd));
        }
        shapes.texts.removeDuplicates();
        shapes.isExact = m_isExact && m_at == m_pattern.size();
        shapes.ignoresCase = m_pattern.contains(u"(?i");
        return shapes;
    }

private:
    /// Moves past `token` if it comes next, and returns its text.
    QString take(const QRegularExpression& token) {
        QString text = token
                           .match(m_pattern, m_at, QRegularExpression::NormalMatch,
                                  QRegularExpression::AnchorAtOffsetMatchOption)
                           .captured();
        m_at += text.size();
        return text;
    }

    QStringList unknown() {
        m_isExact = false;
        return {Shapes::gap};
    }

    QStringList alternatives(int depth) {
        QStringList all;
        QStringList current{QString()};
        while (m_at < m_pattern.size() && m_pattern[m_at] != ')') {
            if (m_pattern[m_at] == '|') {
                ++m_at;
                all += std::exchange(current, {QString()});
                continue;
            }
            QStringList ends = repeated(depth);
            if (current.size() * ends.size() > Shapes::maxCount) {
                ends = unknown();
            }
            QStringList longer;
            for (const QString& start : std::as_const(current)) {
                for (const QString& end : std::as_const(ends)) {
                    longer << start + end;
                }
            }
            current = longer;
        }
        all += current;
        return all.size() > Shapes::maxCount ? unknown() : all;
    }

    QStringList repeated(int depth) {
        static const QRegularExpression anyText(R"((?:\.|\[\\s\\S\]|\[\\S\\s\])[*+]\??)");
        static const QRegularExpression space(R"((?:\\s| |\[ \\t\])[*+]\??|\\s)");
        static const QRegularExpression repeat(R"((?:[*+?]|\{\d+(?:,\d*)?\})\??)");
        if (!take(anyText).isEmpty()) {
            return {Shapes::gap};
        }
        if (!take(space).isEmpty()) {
            return {" "};
        }
        QStringList once = piece(depth);
        const QString count = take(repeat);
        if (count.isEmpty()) {
            return once;
        }
        return count.startsWith('?') ? once + QStringList{QString()} : unknown();
    }

    QStringList piece(int depth) {
        static const QRegularExpression silent(R"(\(\?[a-zU-]+\)|\\b)");
        static const QRegularExpression opening(R"(\((?:\?(?:[a-zU-]*:|P?<\w+>))?)");
        static const QRegularExpression plainClass(R"(\[[\w./]+\])");
        static const QRegularExpression other(
            R"(\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\[pPx]\{[^}]*\}|\\(?![Az])[[:alnum:]])");
        if (!take(silent).isEmpty()) {
            return {QString()};
        }
        if (depth < maxShapedGroupDepth && !take(opening).isEmpty()) {
            QStringList inside = alternatives(depth + 1);
            m_at = std::min(m_at + 1, m_pattern.size());
            return inside;
        }
        if (const QString members = take(plainClass); !members.isEmpty()) {
            return members.sliced(1).chopped(1).split(QString(), Qt::SkipEmptyParts);
        }
        return take(other).isEmpty() ? QStringList{character()} : unknown();
    }

    /// A bare dot is nearly always meant as a dot.
    QChar character() {
        const QChar first = m_pattern[m_at++];
        if (first == '\\' && m_at < m_pattern.size()) {
            const QChar escaped = m_pattern[m_at++];
            return escaped == 'A' ? startMark : escaped == 'z' ? endMark : escaped;
        }
        return first == '^' ? startMark : first == '$' ? endMark : first;
    }

    QString m_pattern;
    qsizetype m_at = 0;
    bool m_isExact = true;
};

} // namespace

std::optional<Shapes> shapesOfTexts(const Json& operand, const QString& before, const QString& after) {
    Shapes shapes{.isLiteral = true};
    for (const Json& item : operand.is_array() ? operand : Json::array({operand})) {
        const bool fits = item.is_string() && shapes.texts.size() < Shapes::maxCount;
        if (fits) {
            shapes.texts << before + item.get<QString>() + after;
        }
        shapes.isExact = shapes.isExact && fits;
    }
    return shapes.texts.isEmpty() ? std::nullopt : std::optional(shapes);
}

std::optional<Shapes> shapesOfPattern(const Json& operand) {
    auto pattern = operand.get<QString>();
    if (pattern.size() > maxShapedPatternLength) {
        return Shapes{.texts = {Shapes::gap}, .isExact = false};
    }
    if (const QRegularExpressionMatch slashed = matchOfSlashedPattern(pattern); slashed.hasMatch()) {
        pattern = slashed.captured(1);
    }
    return PatternExpander(pattern.replace('\b', "\\b")).expand();
}

std::optional<QString> whyPatternNeverMatches(const Json& operand) {
    static const QRegularExpression backspace(R"(\x08[\w(]|[\w)]\x08)");
    const QString pattern = operand.get<QString>().left(maxShapedPatternLength);
    if (pattern.contains(backspace)) {
        return R"(The regular expression holds a backspace, which is how JSON reads "\b". In JSON, write "\\b".)";
    }
    if (matchOfSlashedPattern(pattern).hasMatch()) {
        return "The slashes around the regular expression, and any letters after them, are matched as text. "
               "Leave them "
               "out; to ignore letter case, start with (?i).";
    }
    return std::nullopt;
}

} // namespace toolsluice::policy
