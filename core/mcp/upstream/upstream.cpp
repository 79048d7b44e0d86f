#include "core/mcp/upstream/upstream.h"

#include "core/mcp/remote/remote_upstream.h"
#include "core/mcp/upstream/stdio_upstream.h"
#include "core/mcp/upstream/stored_secrets.h"

namespace toolsluice::mcp {

std::unique_ptr<Upstream> makeUpstream(const ServerSource& source) {
    if (!secretReferencesIn(source).isEmpty()) {
        return makeRevealingUpstream(source);
    }
    if (const auto* command = std::get_if<CommandSource>(&source)) {
        return std::make_unique<StdioUpstream>(*command);
    }
    return std::make_unique<RemoteUpstream>(std::get<UrlSource>(source));
}

} // namespace toolsluice::mcp
