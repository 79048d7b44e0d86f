#include "core/store/policies/policy_watch.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/json.h"
#include "core/policy/compare/changes.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/store/log/call_log.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"
#include "core/store/policies/policy_history.h"

#include <QCryptographicHash>

#include <mutex>

namespace toolsluice::store {

namespace {

constexpr qint64 maxSeenPoliciesBytes = 1 << 20;
constexpr std::size_t maxChangesNamed = 3;
constexpr qsizetype maxSentenceLength = 300;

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

/// The loosest come first, so that none hides behind harmless ones.
QString summaryOfChanges(const policy::PolicyChanges& all) {
    const policy::PolicyChanges changes = policy::looserFirst(all);
    const qsizetype looser = policy::countLooser(changes);
    QStringList lines{looser == 0   ? "This edit lets nothing more through."
                      : looser == 1 ? "1 change lets more through."
                                    : QString("%1 changes let more through.").arg(looser)};
    for (std::size_t i = 0; i < std::min(changes.size(), maxChangesNamed); ++i) {
        lines << shortened(changes[i].sentence, maxSentenceLength) + " (" + nameOf(changes[i].direction) +
                     ')';
    }
    if (changes.size() > maxChangesNamed) {
        lines << QString("and %1 more").arg(changes.size() - maxChangesNamed);
    }
    return lines.first() + ' ' + lines.sliced(1).join("; ") + '.';
}

/// The version with that digest, if the history has it among its latest.
std::optional<policy::Policy> recentVersion(Database& database, const QString& path, const QString& digest) {
    constexpr std::size_t maxVersionsRead = 10;
    std::vector<PolicyVersion> versions =
        policyHistory(database, path).value_or(std::vector<PolicyVersion>());
    versions.resize(std::min(versions.size(), maxVersionsRead));
    for (const PolicyVersion& version : versions) {
        const policy::ReadResult read =
            policy::readPolicy(policyVersionText(database, path, version.number).value_or(QByteArray()));
        if (read && digestOfPolicy(policy::writePolicy(read->policy)) == digest) {
            return read->policy;
        }
    }
    return std::nullopt;
}

OutsideChange logOutsideChange(Database& database, const Call& call, const QString& summary,
                               const Clock& clock) {
    OutsideChange change{.server = call.server,
                         .message =
                             QString("%1 was changed outside the app. %2").arg(call.policyPath, summary)};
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
            const std::optional<policy::Policy> former =
                m_lastSeen.contains(path) ? m_lastSeen[path] : recentVersion(database, path, *earlier);
            const policy::PolicyChanges edits = policy::changesBetween(
                former.value_or(*policy), *policy, otherGuardrailsAround(database.home(), path));
            const QString summary = former ? summaryOfChanges(edits)
                                           : "Its earlier rules are not known, so it may let more through.";
            const Call call{.server = *entry, .method = policyChangeMethod, .policyPath = path};
            changes.push_back(logOutsideChange(database, call, summary, clock));
            changes.back().mayBeLooser = !former || policy::countLooser(edits) > 0;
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
