#include "core/policy/learn/replay.h"

#include "core/policy/model/edit.h"

#include <algorithm>

namespace toolsluice::policy {

namespace {

bool judgeAlike(const Policy& one, const Policy& other, const QString& tool) {
    const ToolSetting first = settingOf(one, tool);
    const ToolSetting second = settingOf(other, tool);
    const RuleSet none;
    return first.state == second.state && one.allTools == other.allTools &&
           (first.checks ? *first.checks : none) == (second.checks ? *second.checks : none) &&
           one.guardrails == other.guardrails && one.rolesOf(tool) == other.rolesOf(tool);
}

bool judgeAlike(const Layers& one, const Layers& other, const QString& tool) {
    return std::ranges::equal(one.all(), other.all(), [&](const Layer& left, const Layer& right) {
        return judgeAlike(left.policy.policy(), right.policy.policy(), tool);
    });
}

} // namespace

bool isLooser(Verdict before, Verdict after) {
    return before != Verdict::Allow && after != Verdict::Deny && after != before;
}

std::vector<ChangedDecision> replay(const Layers& applied, const Layers& draft,
                                    const std::vector<PastCall>& calls) {
    DryRun withApplied(applied, {});
    DryRun withDraft(draft, {});
    std::vector<ChangedDecision> changes;
    for (std::size_t i = 0; i < calls.size(); ++i) {
        const Verdict judged = withApplied.judge(calls[i].call).verdict;
        const Verdict before = judged == Verdict::Unknown ? calls[i].verdict : judged;
        Decision after = withDraft.judge(calls[i].call);
        const bool isUntouched =
            after.verdict == Verdict::Unknown && judgeAlike(applied, draft, calls[i].call.tool);
        if (after.verdict != before && !isUntouched) {
            changes.push_back({i, before, std::move(after)});
        }
    }
    return changes;
}

} // namespace toolsluice::policy
