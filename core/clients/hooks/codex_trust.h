#pragma once

#include "core/clients/hooks/hook_entry.h"

namespace toolsluice::clients {

enum class CodexTrust { Untrusted, Trusted, Disabled };

/// What Codex's config.toml says of our current hook, which stands at `entry`. Only the user changes that.
CodexTrust codexTrustOf(const Document& config, const Setting& setting, const HookSite& site,
                        const HookEntry& entry);

} // namespace toolsluice::clients
