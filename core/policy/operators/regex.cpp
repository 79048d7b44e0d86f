#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <QCache>
#include <QMutex>
#include <QRegularExpression>

#include <re2/re2.h>

namespace toolsluice::policy {

namespace {

using SharedPattern = std::shared_ptr<const RE2>;

/// In RE2's instructions, which take about 16 bytes each. One Unicode class such as \p{L} takes over a
/// thousand, and a repeat multiplies them.
constexpr int largePatternSize = 10'000;
constexpr int largePatternsBudget = 8'000'000;

SharedPattern newPattern(const std::string& source) {
    auto pattern = std::make_shared<const RE2>(source, RE2::Quiet);
    if (pattern->error_code() != RE2::ErrorPatternTooLarge) {
        return pattern;
    }
    // Only these get more, since the same figure bounds what a pattern may cache while it matches.
    RE2::Options roomy(RE2::Quiet);
    roomy.set_max_mem(std::int64_t{32} << 20);
    return std::make_shared<const RE2>(source, roomy);
}

/// Large patterns take up to a second to compile, so the process shares those that it used last.
SharedPattern patternFor(const std::string& source) {
    static QMutex mutex;
    static QCache<std::string, SharedPattern> large(largePatternsBudget);
    QMutexLocker lock(&mutex);
    if (const SharedPattern* known = large.object(source)) {
        return *known;
    }
    lock.unlock();
    SharedPattern pattern = newPattern(source);
    if (pattern->ProgramSize() > largePatternSize) {
        lock.relock();
        large.insert(source, new SharedPattern(pattern), pattern->ProgramSize());
    }
    return pattern;
}

Result<ValueTest> compileRegex(const Condition& condition) {
    const auto& source = condition.value->get_ref<const std::string&>();
    SharedPattern pattern = patternFor(source);
    if (!pattern->ok()) {
        return failure("This is not a valid regular expression (RE2): " +
                       shortened(toQString(pattern->error()), 120));
    }
    if (pattern->ProgramSize() > largePatternSize) {
        // Only the cache holds it, so that any number of large patterns stay within its budget.
        pattern.reset();
    }
    return [pattern, source](const Json& value, const effects::Environment&) {
        return clearly(
            RE2::PartialMatch(value.get_ref<const std::string&>(), pattern ? *pattern : *patternFor(source)));
    };
}

std::optional<Condition> withAlternative(const Condition& condition, const Json& value) {
    if (!value.is_string()) {
        return std::nullopt;
    }
    const std::string pattern =
        "(?:" + condition.value->get<std::string>() + ")|^" + RE2::QuoteMeta(value.get<std::string>()) + '$';
    return Condition{condition.path, condition.op, SharedJson(Json(pattern))};
}

constexpr int maxPatternGroupDepth = 16;

/// Where the escape, class or plain character at `start` ends.
qsizetype endOfPatternToken(QStringView pattern, qsizetype start) {
    if (pattern[start] == '\\') {
        return std::min(start + 2, pattern.size());
    }
    if (pattern[start] != '[') {
        return start + 1;
    }
    // A ] that comes first is a member of the class.
    qsizetype at = start + (pattern.mid(start).startsWith(u"[^") ? 2 : 1);
    for (const qsizetype first = at; at < pattern.size() && (at == first || pattern[at] != ']');) {
        const qsizetype namedEnd =
            pattern.mid(at).startsWith(u"[:") ? pattern.mid(at, 12).indexOf(u":]") : -1;
        at += namedEnd > 0 ? namedEnd + 2 : pattern[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, pattern.size());
}

/// The pieces of each alternative. A group is one piece, and flags such as (?i) are none.
QList<QList<QStringView>> alternativesOf(QStringView pattern) {
    QList<QList<QStringView>> alternatives(1);
    qsizetype start = 0;
    int depth = 0;
    for (qsizetype at = 0; at < pattern.size();) {
        depth += static_cast<int>(pattern[at] == '(') - static_cast<int>(pattern[at] == ')');
        at = endOfPatternToken(pattern, at);
        if (depth > 0) {
            continue;
        }
        const QStringView piece = pattern.mid(start, at - start);
        start = at;
        if (piece == u"|") {
            alternatives.emplaceBack();
        } else if (!piece.startsWith(u"(?") || piece.contains(':') || piece.contains('<')) {
            alternatives.last() << piece;
        }
    }
    return alternatives;
}

QStringView insideOfGroup(QStringView group) {
    if (!group.startsWith(u"(?")) {
        return group.mid(1).chopped(1);
    }
    const bool isNamed = group.startsWith(u"(?P<") || group.startsWith(u"(?<");
    return group.chopped(1).mid(group.indexOf(isNamed ? '>' : ':') + 1);
}

struct PatternEdge {
    bool isStart;
    /// With (?m), ^ and $ also match at each line break.
    bool isMultiLine;
};

/// Whether every alternative of the pattern is tied to that edge of the whole text.
bool isAnchoredAt(PatternEdge edge, QStringView pattern, int depth = 0) {
    return std::ranges::all_of(alternativesOf(pattern), [&](const QList<QStringView>& pieces) {
        if (pieces.isEmpty() || (edge.isStart && (pieces.value(1) == u"?" || pieces.value(1) == u"*"))) {
            return false;
        }
        const QStringView piece = edge.isStart ? pieces.first() : pieces.last();
        if (piece.startsWith('(')) {
            return depth < maxPatternGroupDepth && isAnchoredAt(edge, insideOfGroup(piece), depth + 1);
        }
        return piece == (edge.isStart ? u"\\A" : u"\\z") ||
               (!edge.isMultiLine && piece == (edge.isStart ? u"^" : u"$"));
    });
}

std::optional<QString> whyUnanchored(const Json& operand) {
    static const QRegularExpression multiLineFlag(R"((?<!\\)\(\?[isU]*m)");
    const auto pattern = operand.get<QString>();
    const bool isMultiLine = pattern.contains(multiLineFlag);
    const bool atStart = isAnchoredAt({true, isMultiLine}, pattern);
    const bool atEnd = isAnchoredAt({false, isMultiLine}, pattern);
    if (atStart && atEnd) {
        return std::nullopt;
    }
    const char* side = atStart ? "after" : atEnd ? "before" : "before or after";
    return QString("The regular expression also passes text with anything %1 the match. Write it as ^(…)$, "
                   "without (?m).")
        .arg(side);
}

} // namespace

OperatorSpec regexSpec() {
    return {.name = "regex",
            .isExtension = false,
            .argument = ArgumentKind::Text,
            .operand = {OperandKind::Text, "^whole text$"},
            .phrase = {"matches the regular expression", "must match the regular expression"},
            .menuPosition = 31,
            .listing = Listing::Matches,
            .compile = compileRegex,
            .whyTooLoose = whyUnanchored,
            .whyNeverMatches = whyPatternNeverMatches,
            .shapes = shapesOfPattern,
            .widen = withAlternative};
}

} // namespace toolsluice::policy
