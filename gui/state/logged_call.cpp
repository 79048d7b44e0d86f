#include "gui/state/logged_call.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestArgumentSummary = 200;

bool isAtOrBelow(const QString& pointer, const QString& ancestor) {
    return !ancestor.isEmpty() && (pointer == ancestor || pointer.startsWith(ancestor + '/'));
}

void collectLines(const store::LogRow& row, const Json& value, const QString& pointer, const QString& name,
                  std::vector<ArgumentLine>& lines) {
    if (!value.is_structured() || value.empty()) {
        const auto covers = [&](const QString& redacted) { return isAtOrBelow(pointer, redacted); };
        lines.push_back({visibleText(name), visibleText(QString::fromUtf8(compactJson(value))),
                         isAtOrBelow(pointer, row.failedArgument),
                         std::ranges::any_of(row.redacted, covers)});
        return;
    }
    for (const auto& member : value.items()) {
        const QString key = toQString(member.key());
        const QString step = value.is_array() ? '[' + key + ']' : (pointer.isEmpty() ? key : '.' + key);
        collectLines(row, member.value(), pointer + '/' + pointerSegment(key), name + step, lines);
    }
}

int summaryRank(const ArgumentLine& line) {
    if (line.isFailed) {
        return 0;
    }
    return line.name == "id" || line.name.endsWith("_id") || line.name.endsWith("Id") ? 2 : 1;
}

} // namespace

std::vector<ArgumentLine> argumentLines(const store::LogRow& row) {
    std::vector<ArgumentLine> lines;
    const Json arguments = parseJson(row.arguments).value_or(Json(QString::fromUtf8(row.arguments)));
    if (!arguments.empty()) {
        collectLines(row, arguments, {}, {}, lines);
    }
    if (!row.failedArgument.isEmpty() && row.redacted.isEmpty() &&
        std::ranges::none_of(lines, &ArgumentLine::isFailed)) {
        const QString name = keyOfSegment(row.failedArgument.mid(1).replace('/', '.'));
        lines.push_back({.name = visibleText(name), .isFailed = true});
    }
    return lines;
}

QString argumentSummary(const store::LogRow& row) {
    std::vector<ArgumentLine> lines = argumentLines(row);
    std::erase_if(lines, [](const ArgumentLine& line) { return line.value.isEmpty(); });
    std::ranges::stable_sort(lines, {}, summaryRank);
    QStringList parts;
    for (const ArgumentLine& line : lines) {
        const bool isQuoted = line.value.size() > 2 && line.value.startsWith('"');
        parts.append(line.name + ": " + (isQuoted ? line.value.mid(1).chopped(1) : line.value));
    }
    return shortened(parts.join(" · "), longestArgumentSummary);
}

} // namespace toolsluice::gui
