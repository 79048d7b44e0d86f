#pragma once

#include "core/policy/guardrails/entry_list.h"
#include "core/policy/model/sandbox.h"

// The entries of a policy's `sandbox`.
namespace toolsluice::policy {

/// The path that an entry of `read` or `write` names. It starts with "/", "~" or "${project}".
Result<QString> parseSandboxFolder(const QString& text);

/// An entry of `hosts`: one that the `hosts` guardrail could allow, with or without a port.
Result<Endpoint> parseSandboxHost(const QString& text);

/// The entries of `hosts`, made ready to match. One that cannot be read matches nothing.
class SandboxHosts {
public:
    explicit SandboxHosts(const QStringList& entries);

    bool lists(const Endpoint& endpoint) const;

private:
    std::vector<std::pair<EntryList, quint16>> m_entries;
};

} // namespace toolsluice::policy
