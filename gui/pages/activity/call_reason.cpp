#include "gui/pages/activity/call_reason.h"

#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
#include "core/store/policies/policy_files.h"
#include "gui/pages/activity/call_wording.h"

namespace toolsluice::gui {

CallReason CallReason::read(store::Database& database, const store::LogRow& row) {
    if (CallWording::isNote(row)) {
        return {row.message};
    }
    const bool isByPolicy = !row.policyPath.isEmpty();
    const QString toolPointer = isByPolicy && !row.tool.isEmpty() ? policy::pointerToChecks(row.tool) : "";
    if (!row.isBlocked() && row.rule.isEmpty()) {
        return {tr("Nothing in the policy stopped this call."), toolPointer};
    }
    if (!isByPolicy || !row.rule.startsWith('/')) {
        return {row.rule.isEmpty() ? tr("The gateway itself decided this, not a rule of the policy.")
                                   : tr("A rule built into the gateway decided this: %1.")
                                         .arg(row.rule.section(':', 1).replace('-', ' '))};
    }
    const auto text = store::policyVersionText(database, row.policyPath, row.policyVersion);
    const auto used = policy::readPolicy(text.value_or(QByteArray()));
    const auto sentence = used ? policy::describePointer(used->policy, row.rule) : std::nullopt;
    if (!sentence) {
        return {tr("The rule at %1, in a version of the policy that cannot be read.").arg(row.rule),
                toolPointer};
    }
    const auto current = store::loadPolicy(row.policyPath);
    const bool hasChanged = current && policy::describePointer(*current, row.rule) != sentence;
    // "/hide" and "/default" are changed on the tool's own row.
    const bool isAboutTool = hasChanged || row.rule == "/hide" || row.rule == "/default";
    return {*sentence, isAboutTool ? toolPointer : row.rule, hasChanged};
}

} // namespace toolsluice::gui
