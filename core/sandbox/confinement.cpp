#include "core/sandbox/confinement.h"

#include "core/sandbox/files/listed_folders.h"

#include <QFileInfo>

#include <set>

namespace toolsluice::sandbox {

namespace {

auto essentialsOf(const Confinement& confinement) {
    std::vector<policy::SandboxRules> rules;
    std::vector<std::pair<policy::GuardrailKind, QStringList>> denied;
    for (const policy::Layer& layer : confinement.layers.all()) {
        const policy::Policy& policy = layer.policy.policy();
        if (policy.sandbox) {
            rules.push_back(*policy.sandbox);
        }
        for (const policy::GuardrailKind kind :
             {policy::GuardrailKind::Files, policy::GuardrailKind::Writes}) {
            if (const QStringList& entries = policy.guardrails[kind].entries(policy::Answer::Deny);
                !entries.isEmpty()) {
                denied.emplace_back(kind, entries);
            }
        }
    }
    // Each server that is added brings a policy, which is in Toolsluice's own folder as a rule.
    const ListedFolders listed(confinement);
    std::set<QString> lockedFiles;
    for (const QString& path : confinement.ownFiles) {
        const auto holdsIt = [&](const QString& folder) { return effects::isWithin(path, folder); };
        const bool isListed = listed.accessTo(path) == Access::Write ||
                              listed.accessTo(QFileInfo(path).canonicalFilePath()) == Access::Write;
        if (isListed && std::ranges::none_of(confinement.ownFolders, holdsIt)) {
            lockedFiles.insert(path);
        }
    }
    return std::tuple(rules, denied, lockedFiles, confinement.entryVariables);
}

} // namespace

bool hasSandbox(const policy::Layers& layers) {
    return std::ranges::any_of(
        layers.all(), [](const policy::Layer& layer) { return layer.policy.policy().sandbox.has_value(); });
}

bool confineAlike(const Confinement& one, const Confinement& other) {
    return essentialsOf(one) == essentialsOf(other);
}

} // namespace toolsluice::sandbox
