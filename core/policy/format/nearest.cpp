#include "core/policy/format/nearest.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace toolsluice::policy {

namespace {

/// Insertions, deletions, substitutions and swaps of neighbours.
qsizetype editDistance(const QString& from, const QString& to) {
    std::vector<qsizetype> beforeLast(to.size() + 1);
    std::vector<qsizetype> last(to.size() + 1);
    std::vector<qsizetype> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (qsizetype i = 1; i <= from.size(); ++i) {
        beforeLast.swap(last);
        last.swap(row);
        row[0] = i;
        for (qsizetype j = 1; j <= to.size(); ++j) {
            row[j] =
                std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], beforeLast[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

std::optional<QString> nearestSpelling(const QString& word, const QStringList& candidates) {
    constexpr qsizetype longestCompared = 128;
    const QString typed = word.left(longestCompared).toLower();
    std::optional<QString> nearest;
    qsizetype least = longestCompared;
    for (const QString& candidate : candidates) {
        const QString valid = candidate.left(longestCompared).toLower();
        const qsizetype distance = editDistance(typed, valid);
        const bool isClose = 2 * distance <= std::max(typed.size(), valid.size()) ||
                             (typed.size() > 2 && (typed.startsWith(valid) || valid.startsWith(typed)));
        if (isClose && distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace toolsluice::policy
