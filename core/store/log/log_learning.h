#pragma once

#include "core/policy/learn/propose.h"
#include "core/policy/learn/replay.h"
#include "core/store/config/config.h"
#include "core/store/log/log_query.h"

// Logged calls as input for core/policy/learn.
namespace toolsluice::store {

/// Without an environment. See withEnvironment().
policy::CallLine callLineOf(const LogRow& row);

/// The call as that server would read it today, for a client that started in the line's `cwd`.
policy::CallLine withEnvironment(policy::CallLine call, const Config& config, const QString& server);

/// Fails, with a sentence that says why, unless an edit of a policy can change what becomes of such a call.
Result<> checkAmendable(const LogRow& row);

/// What the policy made of the call, whatever a person or observe mode then did.
policy::Verdict policyVerdict(const LogRow& row);

/// One line for `toolsluice check`. It expects the decision that was made, if `check` can make that too.
QByteArray toCheckCase(const LogRow& row);

struct ReplayedRow {
    LogRow row;
    policy::Verdict before = policy::Verdict::Allow;
    policy::Decision after;

    bool isLooser() const { return policy::isLooser(before, after.verdict); }
};

struct LogReplay {
    qint64 callCount = 0;
    /// Newest first. Those that could not be judged are among them.
    std::vector<ReplayedRow> changes;
};

/// A change of the policy file at `path`.
struct PolicyTrial {
    /// Empty for machine.json, which need not exist yet.
    QString server;
    QString path;
    policy::Policy after;
    /// With nothing, the file as it is.
    std::optional<policy::Policy> before;
    /// Only this client's calls count, if set.
    std::optional<QString> grant;
};

/// Replays the latest calls that the file judged, against both versions, each with the other layers. For
/// machine.json these are the calls of every server.
Result<LogReplay> replayLog(Database& database, const PolicyTrial& trial);

struct LogProposal {
    policy::Proposal proposal;
    /// The observed calls that it denies, newest first.
    std::vector<ReplayedRow> denied;
};

/// The narrowest policy that allows the calls that `grant` made in observe mode. Fails if there are none.
Result<LogProposal> proposeFromLog(Database& database, const QString& server, const QString& grant,
                                   const policy::Policy& current);

} // namespace toolsluice::store
