#pragma once

#include "core/audit/server_audit.h"
#include "core/clients/hooks/hooks.h"

// Whether clients' own tools are judged at all.
namespace toolsluice::audit {

/// Nothing if the hook is in order, also if it has yet to run.
std::optional<Finding> findInHook(const store::Config& config, const clients::FoundHook& hook);

/// Takes back what the audit of a built-in server says, as far as `hook` does not put the policy in force.
/// `audited` is empty for a client that has no such server yet.
ServerAudit allowForHook(ServerAudit audited, const ServerView& view, const clients::FoundHook& hook);

} // namespace toolsluice::audit
