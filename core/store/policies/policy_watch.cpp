#include "core/store/policies/policy_watch.h"

#include "core/base/files.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/writer.h"
#include "core/store/log/call_log.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"

#include <QCryptographicHash>

#include <mutex>

namespace toolsluice::store {

namespace {

constexpr qint64 maxSeenPoliciesBytes = 1 << 20;
constexpr std::size_t maxChangesNamed = 3;

QString digestOfPolicy(const QByteArray& normalised) {
    return QCryptographicHash::hash(normalised, QCryptographicHash::Sha256).toHex();
}

class OwnWrites {
public:
    void add(const QString& path, const QString& digest) {
        const std::scoped_lock lock(m_mutex);
        m_digests[path] << digest;
    }

    /// Forgets that write and those before it: another program may later write the same content.
    bool take(const QString& path, const QString& digest) {
        const std::scoped_lock lock(m_mutex);
        QStringList& digests = m_digests[path];
        const qsizetype count = digests.indexOf(digest) + 1;
        digests.remove(0, count);
        return count > 0;
    }

private:
    std::mutex m_mutex;
    QHash<QString, QStringList> m_digests;
};

OwnWrites& ownWrites() {
    static OwnWrites writes;
    return writes;
}

QString summaryOfChanges(const std::vector<policy::PolicyChange>& changes) {
    QStringList sentences;
    for (std::size_t i = 0; i < std::min(changes.size(), maxChangesNamed); ++i) {
        sentences << changes[i].sentence;
    }
    if (changes.size() > maxChangesNamed) {
        sentences << QString("and %1 more").arg(changes.size() - maxChangesNamed);
    }
    return sentences.join("; ");
}

OutsideChange logOutsideChange(Database& database, const Call& call, const QString& summary,
                               const Clock& clock) {
    OutsideChange change{.server = call.server,
                         .message = QString("%1 was changed outside the app.").arg(call.policyPath)};
    if (!summary.isEmpty()) {
        change.message += ' ' + summary + '.';
    }
    const auto row =
        logCall(database, call, {.verdict = policy::Verdict::Allow, .message = change.message}, clock());
    if (row && recordOutcomes(database, {{*row, Outcome::Succeeded}})) {
        change.logRowId = *row;
    }
    return change;
}

} // namespace

QMap<QString, QString> policiesInUse(const Config& config) {
    QMap<QString, QString> servers;
    for (const Grant& grant : config.grants) {
        if (grant.policyPath && !grant.isRevoked) {
            servers.insert(*grant.policyPath, grant.server);
        }
    }
    for (const auto* list : {&config.unregistered, &config.servers}) {
        for (const Server& server : *list) {
            if (server.policyPath) {
                servers.insert(*server.policyPath, server.name);
            }
        }
    }
    return servers;
}

void noteOwnPolicyWrite(const QString& path, const QByteArray& normalised) {
    ownWrites().add(path, digestOfPolicy(normalised));
}

std::vector<OutsideChange> PolicyAudit::check(Database& database, const Config& config, const Clock& clock) {
    const QString seenPath = database.home().dataFolder() + "/seen-policies.json";
    const Json before = readFile(seenPath, maxSeenPoliciesBytes)
                            .and_then([](const QByteArray& bytes) { return parseJson(bytes); })
                            .value_or(Json::object());
    Json seen = Json::object();
    std::vector<OutsideChange> changes;
    QMap<QString, QString> inUse = policiesInUse(config);
    for (const QString& layer : layerPathsAround(database.home(), inUse.keys())) {
        inUse.insert(layer, inUse.value(layer));
    }
    for (auto entry = inUse.begin(); entry != inUse.end(); ++entry) {
        const QString& path = entry.key();
        const std::optional<QString> earlier = stringMember(before, path.toStdString());
        // The last good version of a broken file stays in force, and the gateway raises that alert.
        const Result<policy::Policy> policy = loadPolicy(path);
        const std::optional<QString> digest = policy ? digestOfPolicy(policy::writePolicy(*policy)) : earlier;
        if (digest) {
            seen[path.toStdString()] = *digest;
        }
        if (!policy) {
            continue;
        }
        if (!ownWrites().take(path, *digest) && earlier && earlier != digest) {
            const QString summary = m_lastSeen.contains(path)
                                        ? summaryOfChanges(policy::changesBetween(m_lastSeen[path], *policy))
                                        : QString();
            const Call call{.server = *entry, .method = policyChangeMethod, .policyPath = path};
            changes.push_back(logOutsideChange(database, call, summary, clock));
        }
        m_lastSeen.insert(path, *policy);
    }
    if (seen != before) {
        // If this fails, a change is announced again rather than missed.
        std::ignore = writeFileAtomically(seenPath, prettyJson(seen) + '\n', NewFileAccess::OwnerOnly);
    }
    return changes;
}

} // namespace toolsluice::store
