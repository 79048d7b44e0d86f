#include "gui/widgets/line_diff.h"

#include "core/base/text.h"
#include "gui/widgets/theme.h"

#include <QTextCursor>

namespace toolsluice::gui {

namespace {

using DiffKind = DiffLine::Kind;

/// By the longest common subsequence.
void addAligned(const QStringList& before, const QStringList& after, std::vector<DiffLine>& lines) {
    constexpr qsizetype maxCells = 4'000'000;
    const qsizetype width = after.size() + 1;
    const bool aligns = (before.size() + 1) * width <= maxCells;
    std::vector<int> common(aligns ? (before.size() + 1) * width : 0);
    const auto at = [&](qsizetype row, qsizetype column) -> int& { return common[row * width + column]; };
    for (qsizetype row = aligns ? before.size() - 1 : -1; row >= 0; --row) {
        for (qsizetype column = after.size() - 1; column >= 0; --column) {
            at(row, column) = before[row] == after[column]
                                  ? at(row + 1, column + 1) + 1
                                  : std::max(at(row + 1, column), at(row, column + 1));
        }
    }
    for (qsizetype row = 0, column = 0; row < before.size() || column < after.size();) {
        const bool hasBoth = aligns && row < before.size() && column < after.size();
        if (hasBoth && before[row] == after[column]) {
            lines.push_back({DiffKind::Same, before[row++]});
            ++column;
        } else if (hasBoth ? at(row + 1, column) >= at(row, column + 1) : row < before.size()) {
            lines.push_back({DiffKind::Removed, before[row++]});
        } else {
            lines.push_back({DiffKind::Added, after[column++]});
        }
    }
}

} // namespace

std::vector<DiffLine> diffLines(const QString& before, const QString& after) {
    const auto linesOf = [](const QString& text) {
        return text.isEmpty() ? QStringList() : text.split('\n');
    };
    const QStringList was = linesOf(before);
    const QStringList now = linesOf(after);
    const qsizetype head = std::ranges::mismatch(was, now).in1 - was.begin();
    const qsizetype tail =
        std::mismatch(was.rbegin(), was.rend() - head, now.rbegin(), now.rend() - head).first - was.rbegin();
    std::vector<DiffLine> lines;
    const auto addSame = [&lines](const QStringList& same) {
        for (const QString& line : same) {
            lines.push_back({DiffKind::Same, line});
        }
    };
    addSame(was.first(head));
    addAligned(was.sliced(head, was.size() - head - tail), now.sliced(head, now.size() - head - tail), lines);
    addSame(was.last(tail));
    return lines;
}

void insertDiff(QTextCursor& cursor, const std::vector<DiffLine>& lines) {
    for (const DiffLine& line : lines) {
        QTextCharFormat format;
        format.setFont(monoFont());
        if (line.kind != DiffKind::Same) {
            const ToneColors colors = line.kind == DiffKind::Added ? theme().green : theme().red;
            format.setForeground(colors.text);
            format.setBackground(colors.fill);
        }
        if (&line != lines.data()) {
            cursor.insertBlock();
        }
        const QStringList signs{"  ", "− ", "+ "};
        cursor.insertText(
            signs.at(static_cast<qsizetype>(line.kind)) + visibleText(line.text, LineBreaks::Keep), format);
    }
}

} // namespace toolsluice::gui
