#include "core/sandbox/network/host_filter.h"

#include "core/web/address_scope.h"

#include <QNetworkInterface>

namespace toolsluice::sandbox {

HostFilter::HostFilter(const policy::Layers& layers) {
    for (const policy::Layer& layer : layers.all()) {
        const auto& rules = layer.policy.policy().sandbox;
        if (!rules || rules->reachesAllHosts) {
            continue;
        }
        m_lists.push_back({layer.prefix + policy::sandboxHostsRule, policy::SandboxHosts(rules->hosts)});
        for (const QString& entry : rules->hosts) {
            m_entries.push_back(policy::parseSandboxHost(entry).value_or(Endpoint()));
        }
    }
}

HostFilter HostFilter::forFetching(const QStringList& registries) {
    HostFilter filter{policy::Layers()};
    filter.m_registries = registries;
    return filter;
}

std::optional<Refusal> HostFilter::refusalOf(const Endpoint& endpoint) const {
    for (const List& list : m_lists) {
        if (!list.hosts.lists(endpoint)) {
            return Refusal{.endpoint = endpoint, .rule = list.rule};
        }
    }
    return std::nullopt;
}

std::optional<Refusal> HostFilter::refusalOf(const Endpoint& endpoint, const QHostAddress& address) const {
    const web::AddressScope scope = web::scopeOf(address);
    // This machine may have a public address, at which its own services answer.
    if (scope == web::AddressScope::Public && !QNetworkInterface::allAddresses().contains(address)) {
        return std::nullopt;
    }
    Refusal refusal{.endpoint = endpoint, .address = address.toString()};
    if (m_registries && !m_registries->contains(endpoint.host)) {
        return refusal;
    }
    for (const List& list : m_lists) {
        const bool isListedAsLocalhost =
            scope == web::AddressScope::Loopback && list.hosts.lists({"localhost", endpoint.port});
        if (!isListedAsLocalhost && !list.hosts.lists({refusal.address, endpoint.port})) {
            refusal.rule = list.rule;
            return refusal;
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::sandbox
