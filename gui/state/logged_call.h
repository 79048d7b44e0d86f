#pragma once

#include "core/store/log/log_row.h"

#include <vector>

namespace toolsluice::gui {

/// One value in a logged call's arguments. Its texts are safe to show.
struct ArgumentLine {
    /// Such as "files[0].path".
    QString name;
    /// As JSON. Empty for an argument that a rule wanted and the call left out.
    QString value;
    bool isFailed = false;
    bool isRedacted = false;
};

/// In the order sent.
std::vector<ArgumentLine> argumentLines(const store::LogRow& row);

/// One line for the list, the most telling argument first.
QString argumentSummary(const store::LogRow& row);

} // namespace toolsluice::gui
