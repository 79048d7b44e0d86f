#pragma once

#include "core/clients/hooks/hook_entry.h"

// How clients note that the user trusts one hook, or has switched it off.
namespace toolsluice::clients {

enum class CodexTrust { Untrusted, Trusted, Disabled };

/// How Codex tells that a hook for every tool is still the one that was trusted: the hash of its compact
/// JSON, with defaults filled in and keys sorted.
QString codexHashOf(Json handler);

/// What Codex's config.toml says of our current hook, which stands at `entry`. Only the user changes that.
CodexTrust codexTrustOf(const Document& config, const Setting& setting, const HookSite& site,
                        const HookEntry& entry);

/// The name by which Copilot CLI lists a hook that is switched off.
QString copilotHashOf(const Json& handler);

} // namespace toolsluice::clients
