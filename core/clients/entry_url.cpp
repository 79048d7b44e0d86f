#include "core/clients/entry_url.h"

#include "core/mcp/remote/url_source.h"

namespace toolsluice::clients {

QUrl urlOrStandIn(QString written) {
    if (const Result<QUrl> url = mcp::readServerUrl(written)) {
        return *url;
    }
    // Braces would be shown percent-encoded.
    return {"unresolved:" + written.replace('{', '(').replace('}', ')')};
}

} // namespace toolsluice::clients
