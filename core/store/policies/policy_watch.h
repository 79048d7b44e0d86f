#pragma once

#include "core/policy/model/policy.h"
#include "core/store/config/config.h"
#include "core/store/db/database.h"

#include <QMap>

namespace toolsluice::store {

/// The policy files that a server or an unrevoked grant uses, each with the name of one such server.
QMap<QString, QString> policiesInUse(const Config& config);

/// This process is about to write `normalised` to `path`, which is therefore no outside change.
void noteOwnPolicyWrite(const QString& path, const QByteArray& normalised);

struct OutsideChange {
    /// Empty for a layer that is no server's own policy.
    QString server;
    /// Names the file and, if its earlier rules are known, what changed. It may quote untrusted text.
    QString message;
    /// 0 if it could not be logged.
    qint64 logRowId = 0;
    bool mayBeLooser = false;
};

constexpr QLatin1String policyChangeMethod("toolsluice/policy-change");

/// Finds and logs the changes to policies in use, and their layers, that this process did not make. It
/// remembers across runs what it last saw. It is not thread-safe.
class PolicyAudit {
public:
    std::vector<OutsideChange> check(Database& database, const Config& config, const Clock& clock);

private:
    QMap<QString, policy::Policy> m_lastSeen;
};

} // namespace toolsluice::store
