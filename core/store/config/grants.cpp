#include "core/store/config/grants.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/servers.h"

#include <QCryptographicHash>

namespace toolsluice::store {

namespace {

QString newToken() {
    return "tsl_" + QString::fromLatin1(randomBytes(32).toHex());
}

/// A token has 256 random bits, so it needs no salt, and the time taken to compare hashes tells nothing.
QString hashOfToken(QByteArrayView token) {
    return QString::fromLatin1(QCryptographicHash::hash(token, QCryptographicHash::Sha256).toHex());
}

Result<QString> issueToken(const std::function<Result<>(const QString& hash)>& keep) {
    QString token = newToken();
    return keep(hashOfToken(token.toLatin1())).map([&] { return token; });
}

Result<> checkNotRevoked(const Grant& grant) {
    if (grant.isRevoked) {
        return failure(QString("The grant '%1' on '%2' was revoked, and stays so. Choose another label.")
                           .arg(grant.label, grant.server));
    }
    return {};
}

Result<> editGrant(const Home& home, const QString& server, const QString& label,
                   const std::function<Result<>(Grant&)>& change) {
    return editConfig(home, [&](Config& config) -> Result<> {
        Grant* grant = config.findGrant(server, label);
        if (grant == nullptr) {
            return failure(
                QString("There is no grant '%1' on '%2'. See 'toolsluice grant list'.").arg(label, server));
        }
        return change(*grant);
    });
}

Grant& findOrAddGrant(Config& config, const QString& server, const QString& label) {
    Grant* found = config.findGrant(server, label);
    return found != nullptr ? *found : config.grants.emplace_back(Grant{.server = server, .label = label});
}

Result<> checkCanAddGrant(const Config& config, const QString& server, const QString& label) {
    if (Result<> checked = checkNotBuiltIn(config, server); !checked) {
        return checked;
    }
    if (config.findKnownServer(server) == nullptr) {
        return failure(serverNamed(config, server).error());
    }
    const Grant* grant = config.findGrant(server, label);
    if (grant == nullptr) {
        return checkGrantLabel(label);
    }
    if (!grant->isRevoked && !grant->tokenHash.isEmpty()) {
        return failure(QString("There is already a grant '%1' on '%2'.").arg(label, server));
    }
    return checkNotRevoked(*grant);
}

} // namespace

Result<> checkGrantLabel(const QString& label) {
    if (label.isEmpty() || label.size() > 64 || label != label.trimmed() || visibleText(label) != label) {
        return failure(
            QString("'%1' cannot be a grant's label. Use 1 to 64 visible characters, with no space "
                    "at either end.")
                .arg(visibleText(shortened(label, 80))));
    }
    return {};
}

Result<QString> addGrant(const Home& home, const QString& server, const QString& label,
                         const std::optional<QString>& policyPath) {
    return issueToken([&](const QString& hash) {
        return editConfig(home, [&](Config& config) {
            return checkCanAddGrant(config, server, label).map([&] {
                Grant& grant = findOrAddGrant(config, server, label);
                grant.tokenHash = hash;
                grant.policyPath = policyPath ? policyPath : grant.policyPath;
            });
        });
    });
}

Result<QString> rotateToken(const Home& home, const QString& server, const QString& label) {
    return issueToken([&](const QString& hash) {
        const auto replace = [&](Grant& grant) {
            return checkNotRevoked(grant).map([&] { grant.tokenHash = hash; });
        };
        return readConfig(home)
            .and_then([&](const Config& config) { return checkNotBuiltIn(config, server); })
            .and_then([&] { return editGrant(home, server, label, replace); });
    });
}

Result<> dropToken(const Home& home, const QString& server, const QString& label) {
    return editGrant(home, server, label, [](Grant& grant) -> Result<> {
        grant.tokenHash.clear();
        return {};
    });
}

Result<> revokeGrant(const Home& home, const QString& server, const QString& label) {
    return editGrant(home, server, label, [](Grant& grant) -> Result<> {
        grant.isRevoked = true;
        grant.tokenHash.clear();
        return {};
    });
}

Result<> removeGrant(const Home& home, const QString& server, const QString& label) {
    return editConfig(home, [&](Config& config) -> Result<> {
        std::erase_if(config.grants,
                      [&](const Grant& grant) { return grant.server == server && grant.label == label; });
        return {};
    });
}

Result<> setGrantPolicy(const Home& home, const QString& server, const QString& label,
                        const std::optional<QString>& policyPath) {
    return editGrant(home, server, label, [&](Grant& grant) -> Result<> {
        grant.policyPath = policyPath;
        return {};
    });
}

Result<Grant> ensureGrant(const Home& home, const QString& server, const QString& label) {
    if (const Result<Config> config = readConfig(home);
        config && config->findGrant(server, label) != nullptr) {
        return *config->findGrant(server, label);
    }
    Grant grant;
    const auto add = [&](Config& config) -> Result<> {
        grant = findOrAddGrant(config, server, label);
        return {};
    };
    return checkGrantLabel(label).and_then([&] { return editConfig(home, add); }).map([&] { return grant; });
}

const Grant* authenticate(const Config& config, const QString& server, QByteArrayView token) {
    const QString hash = hashOfToken(token);
    for (const Grant& grant : config.grants) {
        if (!grant.isRevoked && grant.server == server && grant.tokenHash == hash) {
            return &grant;
        }
    }
    return nullptr;
}

std::optional<QString> policyPathFor(const Config& config, const QString& server, const QString& label,
                                     const std::optional<QString>& chosenPath) {
    if (chosenPath) {
        return chosenPath;
    }
    if (const Grant* grant = config.findGrant(server, label); grant != nullptr && grant->policyPath) {
        return grant->policyPath;
    }
    const Server* registered = config.findServer(server);
    return registered != nullptr ? registered->policyPath : std::nullopt;
}

} // namespace toolsluice::store
