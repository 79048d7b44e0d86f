#pragma once

#include <QStringList>

namespace toolsluice::policy {

/// What a refused host names as its rule, after its layer's prefix.
constexpr QLatin1String sandboxHostsRule("/sandbox/hosts");

struct Endpoint {
    /// A canonical host. In an entry it may also be a pattern, a range or a named set.
    QString host;
    /// 0 for any.
    quint16 port = 0;

    /// "example.com", "localhost:5432" or "[::1]:5432"
    QString toString() const {
        return port == 0 ? host
                         : (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
    }

    bool operator==(const Endpoint&) const = default;
};

/// What a server that runs as a command may reach. Each entry only grants.
struct SandboxRules {
    /// Folders or files.
    QStringList read;
    QStringList write;
    /// Empty if it reaches all.
    QStringList hosts;
    bool reachesAllHosts = false;

    bool operator==(const SandboxRules&) const = default;
};

} // namespace toolsluice::policy
