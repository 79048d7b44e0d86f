#include "core/audit/leak_findings.h"

#include "core/audit/strangers.h"
#include "core/audit/wording.h"
#include "core/policy/presets/protections.h"
#include "core/store/policies/policy_files.h"

#include <QFileInfo>

namespace toolsluice::audit {

namespace {

/// Nothing if machine.json is there and cannot be read, which is a finding of its own.
std::optional<PolicyEdit> startMachineEdit(const store::Home& home) {
    PolicyEdit edit{.path = home.machinePolicyPath(), .after = {.unlisted = policy::Permission::Allow}};
    if (!QFileInfo::exists(edit.path)) {
        edit.startsFromBlank = true;
        return edit;
    }
    const Result<policy::Policy> present = store::loadPolicy(edit.path);
    if (!present) {
        return std::nullopt;
    }
    edit.before = edit.after = *present;
    return edit;
}

Finding findingOnServers(risk::Severity severity, QStringList servers, const QString& rest,
                         const QString& label, PolicyEdit edit) {
    servers.removeDuplicates();
    const QString name = listOf(servers);
    return {severity,
            servers.first(),
            name,
            name + ' ' + rest,
            {.kind = FixKind::EditPolicies, .label = label, .edits = {std::move(edit)}}};
}

std::optional<Finding> findUnmaskedSecrets(const std::vector<DataPaths>& paths, PolicyEdit edit) {
    QStringList servers;
    for (const DataPaths& each : paths) {
        if (each.leavesSecrets) {
            servers << each.server;
        }
    }
    if (servers.isEmpty()) {
        return std::nullopt;
    }
    policy::tighten(edit.after.results, policy::recommendedResults());
    return findingOnServers(risk::Severity::Low, servers,
                            "can return keys and passwords, which reach the agent unmasked.", "Mask secrets",
                            std::move(edit));
}

/// What a client's own tools do among themselves is left to its prompts. Those do not know what an MCP server
/// has read, or will send.
bool canPassData(const DataPaths& one, const DataPaths& other) {
    if (&one == &other) {
        return !one.isBuiltIn;
    }
    return std::ranges::any_of(one.grants,
                               [&](const QString& label) { return other.grants.contains(label); });
}

std::optional<Finding> findMissingFlows(const std::vector<DataPaths>& paths, PolicyEdit edit) {
    QStringList senders;
    QStringList sources;
    bool canLoseSecrets = false;
    for (const DataPaths& sender : paths) {
        const qsizetype formerSources = sources.size();
        bool readsSecrets = false;
        for (const DataPaths& reader : paths) {
            if (sender.sendsAnywhere && canPassData(sender, reader)) {
                sources << (reader.takesUntrustedContent ? QStringList{reader.server} : QStringList());
                readsSecrets = readsSecrets || (reader.readsPrivateData && reader.leavesSecrets);
            }
        }
        if (sources.size() > formerSources) {
            senders << sender.server;
            canLoseSecrets = canLoseSecrets || readsSecrets;
        }
    }
    if (senders.isEmpty()) {
        return std::nullopt;
    }
    senders.removeDuplicates();
    sources.removeDuplicates();
    policy::askAfterUntrusted(edit.after);
    edit.after.flows.trusted.removeIf(trustsStrangers);
    // The recommended policies of single servers mask secrets and have no flows, and are no cause for alarm.
    return findingOnServers(
        canLoseSecrets ? risk::Severity::Medium : risk::Severity::Low, senders,
        QString("can send data anywhere unasked, even after an agent has read untrusted content%1.")
            .arg(sources == senders ? QString() : " from " + listOf(sources)),
        "Ask for new destinations", std::move(edit));
}

} // namespace

std::vector<Finding> findLeaks(const store::Home& home, const std::vector<DataPaths>& paths) {
    std::vector<Finding> findings;
    if (const std::optional<PolicyEdit> edit = startMachineEdit(home)) {
        for (const auto find : {findMissingFlows, findUnmaskedSecrets}) {
            if (std::optional<Finding> finding = find(paths, *edit)) {
                findings.push_back(std::move(*finding));
            }
        }
    }
    return findings;
}

} // namespace toolsluice::audit
