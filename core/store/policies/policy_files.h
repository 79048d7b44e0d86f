#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/store/config/config.h"
#include "core/store/policies/policy_history.h"
#include "core/tool/tool.h"

namespace toolsluice::store {

/// The error names the file, and the line of each problem.
Result<policy::Policy> loadPolicy(const QString& path);

/// Writes the normalised document atomically, making its folder if need be.
Result<> savePolicy(const QString& path, const policy::Policy& policy);

/// The current content of a policy file. While it is unchanged, each call costs one stat(). Not thread-safe.
class LivePolicy {
public:
    explicit LivePolicy(const QString& path);

    const QString& path() const { return m_watch.path(); }

    /// Re-reads the file if it has changed. Fails only while no version has ever been good.
    Result<policy::CompiledPolicy> current();
    /// Why the file, at the last current(), was not the version in force.
    const std::optional<Error>& problem() const { return m_problem; }
    /// The number of the version in force, which is added to the history if it is new.
    /// Call it after current(), and outside Database::write().
    Result<int> version(Database& database, Instant now);

private:
    FileWatch m_watch;
    std::optional<policy::CompiledPolicy> m_lastGood;
    QByteArray m_lastGoodBytes;
    std::optional<int> m_version;
    std::optional<Error> m_problem;
};

/// One of a server's policies.
struct NamedPolicy {
    /// The file's name without ".json".
    QString name;
    QString path;
    /// In the server's own folder. Any other file belongs to the user, and is never renamed or deleted.
    bool isManaged = false;

    bool operator==(const NamedPolicy&) const = default;
};

/// A name becomes a file name: up to 64 visible characters, none of / \ : * ? " < > |, and no dot first.
Result<> checkPolicyName(const QString& name);

/// Those in the server's folder by name, then the other files that the server or its grants use.
std::vector<NamedPolicy> listPolicies(const Home& home, const Config& config, const QString& server);

/// Each of these returns the new path, and refuses a name that is taken.
Result<QString> createPolicy(const Home& home, const QString& server, const QString& name,
                             const policy::Policy& policy);
Result<QString> duplicatePolicy(const Home& home, const QString& server, const QString& path,
                                const QString& newName);
/// The server, its grants and the history follow the file.
Result<QString> renamePolicy(Database& database, const QString& server, const QString& path,
                             const QString& newName);

/// Refuses while a server or an unrevoked grant uses it. Its history stays.
Result<> deletePolicy(const Home& home, const QString& server, const QString& path);

/// Makes `path` the server's policy. For a grant's, see setGrantPolicy().
Result<> assignPolicy(const Home& home, const QString& server, const QString& path);

/// Gives a registered server that has no policy a new file with `policy`, named "default" or, if that is
/// taken, "default-2" and so on. Returns the server's policy path, also if it had one already.
Result<QString> ensureServerPolicy(const Home& home, const QString& server, const policy::Policy& policy);

/// As ensureServerPolicy(), with the policy recommended for `tools`.
Result<QString> ensureRecommendedPolicy(const Home& home, const QString& server,
                                        const std::vector<Tool>& tools);

} // namespace toolsluice::store
