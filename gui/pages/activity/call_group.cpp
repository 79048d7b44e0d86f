#include "gui/pages/activity/call_group.h"

#include "core/base/text.h"
#include "gui/pages/activity/call_wording.h"
#include "gui/state/logged_call.h"

#include <tuple>

namespace toolsluice::gui {

bool CallGroup::isRepeatOf(const store::LogRow& row) const {
    const auto identity = [](const store::LogRow& call) {
        return std::tie(call.verdict, call.tool, call.arguments, call.server, call.grant, call.method,
                        call.rule, call.approval, call.unenforcedVerdict);
    };
    // Each waiting call gets an answer of its own.
    return !row.isWaiting() && (!CallWording::isNote(row) || row.message == latest.message) &&
           identity(latest) == identity(row);
}

void CallGroup::absorbOlder(const CallGroup& older) {
    firstId = older.firstId;
    firstTime = older.firstTime;
    count += older.count;
}

std::vector<CallGroup> foldRepeats(std::vector<store::LogRow> rows) {
    std::vector<CallGroup> groups;
    for (store::LogRow& row : rows) {
        CallGroup group{.firstId = row.id, .firstTime = row.time};
        if (!groups.empty() && groups.back().isRepeatOf(row)) {
            groups.back().absorbOlder(group);
            continue;
        }
        group.summary = CallWording::isNote(row) ? visibleText(row.message) : argumentSummary(row);
        group.latest = std::move(row);
        groups.push_back(std::move(group));
    }
    return groups;
}

} // namespace toolsluice::gui
