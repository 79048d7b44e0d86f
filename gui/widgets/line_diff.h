#pragma once

#include <QString>

#include <vector>

class QTextCursor;

namespace toolsluice::gui {

struct DiffLine {
    enum class Kind { Same, Removed, Added };

    Kind kind = Kind::Same;
    QString text;

    bool operator==(const DiffLine&) const = default;
};

/// Every line of both texts. A long stretch that differs throughout is listed as removed and added whole.
std::vector<DiffLine> diffLines(const QString& before, const QString& after);

/// Writes the lines as plain text, each with "−" or "+" and its colour.
void insertDiff(QTextCursor& cursor, const std::vector<DiffLine>& lines);

} // namespace toolsluice::gui
