#include "core/store/policies/policy_files.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/file_system.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/policy/presets/recommend.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_watch.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace toolsluice::store {

namespace {

Result<policy::Policy> parsePolicyFile(const QString& path, const Result<QByteArray>& bytes) {
    if (!bytes) {
        return failure(bytes.error());
    }
    policy::ReadResult read = policy::readPolicy(*bytes);
    if (!read) {
        return failure(QString("%1 is not a valid policy:\n%2").arg(path, read.error().message));
    }
    return std::move(read->policy);
}

Result<> writePolicyFile(const QString& path, const QByteArray& bytes, NewFileAccess access) {
    return platform::makePrivateFolder(QFileInfo(path).absolutePath()).and_then([&] {
        return writeFileAtomically(path, bytes, access);
    });
}

QString policyFolderOf(const Home& home, const QString& server) {
    return home.policiesFolder() + '/' + server;
}

NamedPolicy namedPolicyAt(const Home& home, const QString& server, const QString& path) {
    const QFileInfo file(path);
    const bool isJson = file.suffix() == "json";
    return {.name = isJson ? file.completeBaseName() : file.fileName(),
            .path = path,
            .isManaged = isJson && checkServerName(server).has_value() &&
                         file.absolutePath() == policyFolderOf(home, server)};
}

Result<> checkManaged(const Home& home, const QString& server, const QString& path) {
    if (!namedPolicyAt(home, server, path).isManaged) {
        return failure(QString("%1 is your own file, so Toolsluice does not rename or delete it.").arg(path));
    }
    return {};
}

Result<QString> freePolicyPath(const Home& home, const QString& server, const QString& name) {
    if (const Result<> valid = checkServerName(server).and_then([&] { return checkPolicyName(name); });
        !valid) {
        return failure(valid.error());
    }
    const QDir folder(policyFolderOf(home, server));
    // In any letter case, since some file systems ignore it.
    if (folder.entryList(QDir::AllEntries | QDir::System).contains(name + ".json", Qt::CaseInsensitive)) {
        return failure(QString("'%1' already has a policy named '%2'.").arg(server, name));
    }
    return folder.filePath(name + ".json");
}

/// Call it only under the config's lock, so that two processes cannot take one name.
Result<QString> writeNewPolicy(const Home& home, const QString& server, const QString& name,
                               const QByteArray& bytes) {
    return freePolicyPath(home, server, name).and_then([&](const QString& path) {
        return writePolicyFile(path, bytes, NewFileAccess::OwnerOnly).map([&] { return path; });
    });
}

Result<QString> editForPath(const Home& home, const std::function<Result<QString>(Config&)>& change) {
    QString path;
    const auto edit = [&](Config& config) {
        return change(config).map([&](const QString& made) { path = made; });
    };
    return editConfig(home, edit).map([&] { return path; });
}

void repointPolicy(Config& config, const QString& fromPath, const QString& toPath) {
    const auto repoint = [&](auto& holders) {
        for (auto& holder : holders) {
            if (holder.policyPath == fromPath) {
                holder.policyPath = toPath;
            }
        }
    };
    repoint(config.servers);
    repoint(config.unregistered);
    repoint(config.grants);
}

Result<> checkUnused(const Config& config, const QString& path) {
    QStringList users;
    for (const Server& server : config.servers) {
        if (server.policyPath == path) {
            users << QString("the server '%1'").arg(server.name);
        }
    }
    for (const Grant& grant : config.grants) {
        if (grant.policyPath == path && !grant.isRevoked) {
            users << QString("the grant '%1'").arg(grant.label);
        }
    }
    if (!users.isEmpty()) {
        return failure(QString("This policy is in use by %1. Assign another first.").arg(users.join(", ")));
    }
    return {};
}

} // namespace

Result<policy::Policy> loadPolicy(const QString& path) {
    return parsePolicyFile(path, readFile(path, policy::maxPolicyBytes));
}

Result<> savePolicy(const QString& path, const policy::Policy& policy) {
    const QByteArray normalised = policy::writePolicy(policy);
    noteOwnPolicyWrite(path, normalised);
    return writePolicyFile(path, normalised, NewFileAccess::Usual);
}

LivePolicy::LivePolicy(const QString& path) : m_watch(path, policy::maxPolicyBytes) {}

Result<policy::CompiledPolicy> LivePolicy::current() {
    if (m_watch.refresh()) {
        if (Result<policy::Policy> read = parsePolicyFile(path(), m_watch.content())) {
            m_lastGood.emplace(std::move(*read));
            m_lastGoodBytes = *m_watch.content();
            m_version.reset();
            m_problem.reset();
        } else {
            m_problem = read.error();
        }
    }
    if (!m_lastGood) {
        return failure(*m_problem);
    }
    return *m_lastGood;
}

Result<int> LivePolicy::version(Database& database, Instant now) {
    if (!m_lastGood) {
        return failure(QString("No version of %1 is in force.").arg(path()));
    }
    if (m_version) {
        return *m_version;
    }
    return recordPolicyVersion(database, path(), m_lastGoodBytes, now).map([&](int number) {
        return m_version.emplace(number);
    });
}

Result<> checkPolicyName(const QString& name) {
    static const QRegularExpression forbidden(R"(^\.|[/\\:*?"<>|])");
    if (name.isEmpty() || name.size() > 64 || name != name.trimmed() || name.contains(forbidden) ||
        visibleText(name) != name) {
        return failure(
            QString(R"('%1' cannot be a policy's name. Use 1 to 64 visible characters, with no dot )"
                    R"(first and none of / \ : * ? " < > |.)")
                .arg(visibleText(shortened(name, 80))));
    }
    return {};
}

std::vector<NamedPolicy> listPolicies(const Home& home, const Config& config, const QString& server) {
    std::vector<NamedPolicy> policies;
    const auto add = [&](const std::optional<QString>& path) {
        if (path && std::ranges::find(policies, *path, &NamedPolicy::path) == policies.end()) {
            policies.push_back(namedPolicyAt(home, server, *path));
        }
    };
    if (checkServerName(server)) {
        const QDir folder(policyFolderOf(home, server));
        for (const QString& file : folder.entryList({"*.json"}, QDir::Files)) {
            add(folder.filePath(file));
        }
        std::ranges::sort(policies, [](const NamedPolicy& left, const NamedPolicy& right) {
            return left.name.compare(right.name, Qt::CaseInsensitive) < 0;
        });
    }
    for (const Server* entry : {config.findServer(server), config.findUnregistered(server)}) {
        add(entry != nullptr ? entry->policyPath : std::nullopt);
    }
    for (const Grant& grant : config.grantsOf(server)) {
        add(grant.isRevoked ? std::nullopt : grant.policyPath);
    }
    return policies;
}

Result<QString> createPolicy(const Home& home, const QString& server, const QString& name,
                             const policy::Policy& policy) {
    return editForPath(
        home, [&](Config&) { return writeNewPolicy(home, server, name, policy::writePolicy(policy)); });
}

Result<QString> duplicatePolicy(const Home& home, const QString& server, const QString& path,
                                const QString& newName) {
    return editForPath(home, [&](Config&) {
        return readFile(path, policy::maxPolicyBytes).and_then([&](const QByteArray& bytes) {
            return writeNewPolicy(home, server, newName, bytes);
        });
    });
}

// Copy, repoint, then remove: at no moment does the config name a file that is not there.
Result<QString> renamePolicy(Database& database, const QString& server, const QString& path,
                             const QString& newName) {
    const Home& home = database.home();
    Result<QString> newPath = checkManaged(home, server, path).and_then([&] {
        return duplicatePolicy(home, server, path, newName);
    });
    if (!newPath) {
        return newPath;
    }
    const Result<> moved = copyPolicyHistory(database, path, *newPath).and_then([&] {
        return editConfig(home, [&](Config& config) -> Result<> {
            repointPolicy(config, path, *newPath);
            return {};
        });
    });
    QFile::remove(moved ? path : *newPath);
    return moved.and_then([&] { return newPath; });
}

Result<> deletePolicy(const Home& home, const QString& server, const QString& path) {
    return editConfig(home, [&](const Config& config) -> Result<> {
        Result<> allowed =
            checkManaged(home, server, path).and_then([&] { return checkUnused(config, path); });
        if (QFile file(path); allowed && !file.remove()) {
            return failure(QString("Cannot delete %1: %2.").arg(path, file.errorString()));
        }
        return allowed;
    });
}

Result<> assignPolicy(const Home& home, const QString& server, const QString& path) {
    return updateServer(home, server, [&](Server& entry) {
        entry.policyPath = path;
        entry.recommendsOnFirstContact = false;
    });
}

Result<QString> ensureServerPolicy(const Home& home, const QString& server, const policy::Policy& policy) {
    return editForPath(home, [&](Config& config) -> Result<QString> {
        Server* entry = config.findServer(server);
        if (entry == nullptr) {
            return failure(serverNamed(config, server).error());
        }
        if (entry->policyPath) {
            return *entry->policyPath;
        }
        QString name = "default";
        for (int number = 2; !freePolicyPath(home, server, name); ++number) {
            name = "default-" + QString::number(number);
        }
        return writeNewPolicy(home, server, name, policy::writePolicy(policy)).map([&](const QString& path) {
            entry->recommendsOnFirstContact = false;
            return entry->policyPath.emplace(path);
        });
    });
}

Result<QString> ensureRecommendedPolicy(const Home& home, const QString& server,
                                        const std::vector<Tool>& tools) {
    return readConfig(home)
        .and_then([&](const Config& config) { return serverNamed(config, server); })
        .and_then([&](const Server& entry) {
            return ensureServerPolicy(
                home, server, policy::recommendedPolicy(policy::badgeTools(tools, entry.badgeOverrides)));
        });
}

} // namespace toolsluice::store
