#pragma once

#include "core/engine/judgement.h"
#include "core/engine/own_files.h"
#include "core/gateway/context.h"
#include "core/gateway/purpose.h"
#include "core/mcp/wire/message.h"
#include "core/store/log/call_log.h"

namespace toolsluice::gateway {

/// Whose calls an Enforcer judges.
struct Access {
    link::LiveSession session;
    /// Overrides the grant's policy and the server's.
    std::optional<QString> policyPath;
    /// Whether `session` limits count for this session alone, and not for its grant.
    bool hasOwnLimits = true;
    /// Whether the server sees this machine's files, so that symlinks can be followed.
    bool isServerLocal = false;
};

/// Judges, charges and logs for one grant on one server. What cannot be judged or logged is denied.
class Enforcer {
public:
    enum class Content { Resources, Prompts };
    /// A denial that replaces whatever else would become of a call to this tool. It must not use the store.
    using Veto = std::function<std::optional<policy::Decision>(const QString& tool)>;
    /// A tool's badge, before the user's choice; empty if its definition is unknown.
    using Classifier = std::function<std::optional<risk::Category>(const QString& tool)>;

    /// See startingFoldersOf().
    Enforcer(Context& context, Access access, Classifier classifier = {}, QStringList startingFolders = {});

    void setVeto(Veto veto) { m_veto = std::move(veto); }

    /// The policy in force. If there is none, or the grant is revoked, one that hides and denies everything.
    /// In observe mode, one that hides nothing.
    policy::CompiledPolicy currentPolicy();
    /// Whether a request must wait for the policy to be written from the server's tools.
    bool awaitsFirstContact(Purpose purpose);
    /// A failure to list the tools, or to write the policy, raises an alert and leaves the server without
    /// one. From no tools nothing is written: a stand-in that denies all tools serves until there are some.
    void adoptRecommendedPolicy(const Result<std::vector<Tool>>& tools);

    /// One that comes back with a hold must later go to endHold().
    Judgement judgeCall(const mcp::ToolCall& call, CallCredit credit);
    /// Judges and charges the call anew if it was approved, and else logs why it was not. Never holds.
    Judgement endHold(const mcp::ToolCall& call, const Hold& hold, link::HoldEnd end);
    /// A resource read, a subscription to one, or a prompt fetch.
    Judgement judgeFetch(const mcp::ClientMessage& request, Content content);

    void logRefusal(const mcp::Refusal& refusal);
    void logRestart(const QString& cause);
    /// For an allowed judgement. Outcome::NotSent also gives its charges back.
    void logOutcome(const Judgement& judgement, store::Outcome outcome);

private:
    struct InForce {
        policy::CompiledPolicy policy;
        /// Null for the stand-in.
        store::LivePolicy* file = nullptr;
        std::shared_ptr<const store::Config> config;
        bool isObserving = false;
    };
    struct Consent {
        CallCredit credit;
        /// Of a call that a person has approved; else 0.
        qint64 heldRowId = 0;
    };

    /// The error is the denial that every call gets.
    tl::expected<InForce, policy::Decision> findPolicy();
    tl::expected<InForce, policy::Decision> policyInFile(const QString& path);
    store::Call callFor(const QString& method) const;
    store::Call callFor(const mcp::ToolCall& call) const;
    /// Fills in the policy that judges `call`. The error is the denial, logged, that it gets before any rule.
    tl::expected<InForce, Judgement> admit(store::Call& call);
    std::optional<policy::Decision> builtinDenial(const InForce& inForce, const store::Call& call);
    Judgement judgeCallWith(const mcp::ToolCall& call, Consent consent);
    Hold holdFor(const mcp::ToolCall& call, const store::Call& logged, const InForce& inForce,
                 const Judgement& judgement);
    risk::Category categoryOf(const store::Config& config, const QString& tool);
    Judgement record(const store::Call& call, const store::Judge& judge);
    Judgement recordDecision(const store::Call& call, const policy::Decision& decision);
    Judgement denyUnlogged(const store::Call& call, const Error& cause);
    void announceBlocked(const store::Call& call, const Judgement& judgement);
    void raiseAlert(const QString& subject, const QString& message);

    Context& m_context;
    Access m_access;
    Classifier m_classifier;
    Veto m_veto;
    QStringList m_startingFolders;
    /// Made anew for each version of the config.
    std::optional<engine::OwnFiles> m_ownFiles;
    std::shared_ptr<const store::Config> m_configOfOwnFiles;
    bool m_hasHadPolicy = false;
    bool m_hasStandIn = false;
};

} // namespace toolsluice::gateway
