#pragma once

#include "core/base/clock.h"
#include "core/mcp/upstream/source.h"
#include "core/store/config/home.h"

namespace toolsluice::store {

/// `source`, able to use the secrets and sign-ins of `home`. Those from readConfig() already are.
mcp::ServerSource withCredentials(mcp::ServerSource source, const Home& home, Clock clock = systemTime);

} // namespace toolsluice::store
