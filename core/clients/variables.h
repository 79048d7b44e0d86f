#pragma once

#include "core/clients/entry.h"
#include "core/clients/places.h"

namespace toolsluice::clients {

struct ResolvedSource {
    mcp::ServerSource source;
    /// Whether it can be started from here as the client would start it. If not, some variables remain.
    bool isComplete = true;

    bool operator==(const ResolvedSource&) const = default;
};

/// The entry's source, which it must have, with the variables filled in that are known outside the client.
ResolvedSource resolveSource(const Entry& entry, const ConfigFile& file,
                             const QProcessEnvironment& environment);

} // namespace toolsluice::clients
