#pragma once

#include "core/policy/eval/layers.h"
#include "core/policy/guardrails/sandbox_entries.h"
#include "core/sandbox/network/refusal.h"

#include <QHostAddress>

namespace toolsluice::sandbox {

/// Which hosts a sandbox may reach.
class HostFilter {
public:
    /// What all layers allow.
    explicit HostFilter(const policy::Layers& layers);
    /// For fetching a package: every public host, and `registries` wherever they are.
    static HostFilter forFetching(const QStringList& registries);

    /// Whether no layer lists its hosts.
    bool reachesAll() const { return m_lists.empty() && !m_registries; }
    bool isForFetching() const { return m_registries.has_value(); }
    /// The entries of all lists.
    const std::vector<Endpoint>& entries() const { return m_entries; }

    /// That of the layer nearest to the server.
    QString lastRule() const { return m_lists.empty() ? QString() : m_lists.back().rule; }

    std::optional<Refusal> refusalOf(const Endpoint& endpoint) const;
    /// For one that passed, and an address that its name resolves to.
    std::optional<Refusal> refusalOf(const Endpoint& endpoint, const QHostAddress& address) const;

private:
    struct List {
        QString rule;
        policy::SandboxHosts hosts;
    };

    std::vector<List> m_lists;
    std::vector<Endpoint> m_entries;
    std::optional<QStringList> m_registries;
};

} // namespace toolsluice::sandbox
