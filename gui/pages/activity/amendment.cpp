#include "gui/pages/activity/amendment.h"

#include "core/base/files.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/policy_watch.h"

namespace toolsluice::gui {

Result<Amendment> Amendment::plan(const store::LogRow& row, const policy::AmendRequest& request) {
    const Result<QByteArray> bytes =
        store::checkAmendable(row).and_then([&] { return readFile(row.policyPath, policy::maxPolicyBytes); });
    if (!bytes) {
        return failure(bytes.error());
    }
    const policy::ReadResult read = policy::readPolicy(*bytes);
    if (!read) {
        return failure(tr("Correct %1 first. %2").arg(row.policyPath, read.error().message));
    }
    return policy::amend(read->policy, store::callLineOf(row), request)
        .map([&](const policy::Policy& amended) {
            Amendment amendment{row.server, row.policyPath, *bytes, policy::writePolicy(amended), {}};
            for (const policy::PolicyChange& change : policy::changesBetween(read->policy, amended)) {
                amendment.sentences << change.sentence;
            }
            return amendment;
        });
}

Result<> Amendment::apply() const {
    return readFile(path, policy::maxPolicyBytes).and_then([this](const QByteArray& now) -> Result<> {
        if (now != before) {
            return failure(tr("%1 has been changed since, so it was left as it is.").arg(path));
        }
        if (const policy::ReadResult read = policy::readPolicy(after)) {
            store::noteOwnPolicyWrite(path, policy::writePolicy(read->policy));
        }
        return writeFileAtomically(path, after, NewFileAccess::OwnerOnly);
    });
}

} // namespace toolsluice::gui
