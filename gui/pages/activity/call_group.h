#pragma once

#include "core/store/log/log_row.h"

#include <vector>

namespace toolsluice::gui {

/// One row of the list: a call, or the same call made several times running with the same result.
struct CallGroup {
    store::LogRow latest;
    qint64 firstId = 0;
    Instant firstTime;
    int count = 1;
    /// Of the arguments; safe to show.
    QString summary;

    bool isRepeatOf(const store::LogRow& row) const;
    void absorbOlder(const CallGroup& older);
};

/// Both are newest first.
std::vector<CallGroup> foldRepeats(std::vector<store::LogRow> rows);

} // namespace toolsluice::gui
