#pragma once

#include "core/audit/openings.h"
#include "core/audit/report.h"

namespace toolsluice::audit {

/// One of a server's policy files, with the layers around it.
struct PolicyInForce {
    QString path;
    policy::Layers layers;
    /// Such as " for Cursor", if the server has several policies. It follows the server's name.
    QString scope;
};

/// What the policy leaves open, each with the edit that closes it. The server's tools must be known.
std::vector<Finding> findInPolicy(const ServerView& view, const PolicyInForce& policy,
                                  const Openings& openings);

/// `rest` follows the server's name.
Finding serverFinding(const ServerView& view, risk::Severity severity, const QString& rest, Fix fix);

} // namespace toolsluice::audit
