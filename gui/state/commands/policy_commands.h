#pragma once

#include "core/audit/report.h"
#include "core/policy/compare/changes.h"
#include "core/store/policies/policy_files.h"
#include "core/store/policies/policy_history.h"
#include "core/store/state/ledger.h"
#include "gui/state/amendment.h"
#include "gui/state/commands/work_queues.h"
#include "gui/state/flow_trust.h"
#include "gui/state/mask_exemption.h"
#include "gui/state/refused_host.h"

#include <QCoreApplication>

namespace toolsluice::gui {

class Workspace;

/// A draft that is to be written.
struct PolicySave {
    QString server;
    /// Empty if the server has no policy yet.
    QString path;
    policy::Policy policy;
    /// The file as the draft last read it, if it held a policy. It is kept in the history.
    std::optional<QByteArray> previous;
    /// Whether to copy the file aside and replace it, whatever it holds.
    bool overwrites = false;
};

struct SavedPolicy {
    /// As the file now reads.
    policy::Policy normalised;
    /// The path of the copy, after an overwrite.
    QString backup;
};

struct StoredVersion {
    int number = 0;
    policy::Policy policy;
    /// The version before it, or an empty policy.
    policy::Policy previous;
};

/// Whether that grant is all that uses the policy at `path`, or would if another client were added.
bool isPolicyOfGrantAlone(const store::Config& config, const QString& server, const QString& grant,
                          const QString& path);

/// Policy files, their history, and the use of their limits.
class PolicyCommands {
    Q_DECLARE_TR_FUNCTIONS(PolicyCommands)

public:
    explicit PolicyCommands(Workspace& workspace) : m_workspace(workspace) {}

    /// These four take no lock, so they answer at once.
    std::vector<store::NamedPolicy> list(const QString& server) const;
    static Result<policy::Policy> load(const QString& path);
    static policy::Policy loadToCompare(const QString& path);
    policy::OtherGuardrails otherGuardrails(const QString& path) const;

    /// These three answer with the new path.
    void create(const QString& server, const QString& name, const policy::Policy& policy,
                const Reply<Result<QString>>& reply);
    void duplicate(const QString& server, const QString& path, const QString& name,
                   const Reply<Result<QString>>& reply);
    void rename(const QString& server, const QString& path, const QString& name,
                const Reply<Result<QString>>& reply);
    void remove(const QString& server, const QString& path, const Reply<>& reply);
    /// Makes `path` the server's policy.
    void assign(const QString& server, const QString& path, const Reply<>& reply);

    /// Unless it overwrites, it refuses a file that has changed while the save was waiting.
    void save(const PolicySave& save, const Reply<Result<SavedPolicy>>& reply);
    /// Saves each as save() does. It writes none if a file is no longer what its edit started from.
    void saveEdits(const std::vector<audit::PolicyEdit>& edits, const Reply<>& reply);
    /// Saves what was proposed for the observed `grant`, and ends its observation. With `isForGrantAlone`,
    /// the grant gets a file of its own unless it has one.
    void adoptProposal(const audit::PolicyEdit& edit, const QString& grant, bool isForGrantAlone,
                       const Reply<>& reply);
    /// It fills in the request's tools.
    void planAmendment(const CallToLearn& call, policy::AmendRequest request,
                       const Reply<Result<Amendment>>& reply);
    /// It fills in the servers that are not affected.
    void planExemption(MaskExemption exemption, const Reply<Result<Amendment>>& reply);
    void readTrustRequest(const store::LogRow& row, const Reply<Result<TrustRequest>>& reply);
    void planTrust(const TrustRequest& request, const Reply<Result<Amendment>>& reply);
    void planAllowing(const RefusedHost& host, const Reply<Result<Amendment>>& reply);
    /// Refuses if a file has changed since the plan was made. Both versions are kept in the history.
    void amend(const Amendment& amendment, const Reply<>& reply);
    /// Plans and amends in one step.
    void trust(const TrustRequest& request, const Reply<>& reply);

    void readHistory(const QString& path, const Reply<Result<std::vector<store::PolicyVersion>>>& reply);
    void readVersion(const QString& path, int number, const Reply<Result<StoredVersion>>& reply);

    void readLimitUse(const QString& server, const policy::Limit& limit,
                      const Reply<Result<std::vector<store::LimitUse>>>& reply);
    void resetLimit(const QString& server, const policy::Limit& limit, const Reply<>& reply);

private:
    Workspace& m_workspace;
};

} // namespace toolsluice::gui
