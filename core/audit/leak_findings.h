#pragma once

#include "core/audit/report.h"
#include "core/store/config/home.h"

// What results and flows would stop. One edit of machine.json fixes each for all servers.
namespace toolsluice::audit {

/// How data can pass through one server under one of its policies.
struct DataPaths {
    QString server;
    /// The labels that have this policy.
    QStringList grants;
    bool isBuiltIn = false;
    /// Secrets in its results could be masked, and are not.
    bool leavesSecrets = false;
    bool readsPrivateData = false;
    bool takesUntrustedContent = false;
    /// No flows are in force, and a call can name any destination unasked.
    bool sendsAnywhere = false;
};

/// At most one finding for unmasked secrets, and one for missing flows.
std::vector<Finding> findLeaks(const store::Home& home, const std::vector<DataPaths>& paths);

} // namespace toolsluice::audit
