#pragma once

#include "core/policy/model/policy.h"

namespace toolsluice::policy {

struct PortableChange {
    /// Into the original policy.
    QString pointer;
    QString message;
    /// The base language has no such check, so the export lets more through.
    bool isLoosened = false;
};

struct PortablePolicy {
    Policy policy;
    std::vector<PortableChange> changes;
};

/// The policy in the base language. If `default: allow` has to become `deny`, the `knownTools` get entries
/// of their own and so keep working.
PortablePolicy makePortable(const Policy& policy, const QStringList& knownTools = {});

} // namespace toolsluice::policy
