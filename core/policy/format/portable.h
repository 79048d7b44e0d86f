#pragma once

#include "core/policy/eval/layers.h"
#include "core/policy/lint/known_server.h"

namespace toolsluice::policy {

struct PortableChange {
    /// Into the original policy, or after its prefix into one that it extends.
    QString pointer;
    QString message;
    /// The base language has no such check, so the export lets more through.
    bool isLoosened = false;
};

struct PortablePolicy {
    Policy policy;
    std::vector<PortableChange> changes;
};

/// The policy in the base language, with the rules of the `shared` layers, which are those that it extends.
/// If `default: allow` has to become `deny`, the `knownTools` get entries of their own and so keep working.
/// Only a known tool's schema can show that no guardrail judges it.
PortablePolicy makePortable(const Policy& policy, const std::vector<KnownTool>& knownTools = {},
                            const std::vector<Layer>& shared = {});

/// The entries of `extends` that name another file once the policy is saved in another folder.
QStringList relativeExtendsOf(const Policy& policy);

} // namespace toolsluice::policy
