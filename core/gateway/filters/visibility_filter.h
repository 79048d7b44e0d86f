#pragma once

#include "core/gateway/filters/filter.h"

namespace toolsluice::gateway {

/// Keeps the tools, resources and prompts that are hidden or withheld out of every list.
class VisibilityFilter : public Filter {
public:
    using Filter::Filter;

    Result<Step> onRequest(OpenRequest& request) override;
    ResponseStep onResponse(OpenRequest& request, mcp::ServerMessage& response) override;
};

struct VisibleToolPage {
    QByteArray response;
    /// Hiding took out every tool of the page.
    bool wasEmptied = false;
};

/// `response` without the tools that `policy` hides or that are `withheld`, and marked as not to be cached.
/// An error if they cannot be taken out.
VisibleToolPage visibleToolPage(const mcp::ClientMessage& request, const QByteArray& response,
                                const policy::Layers& policy, const QSet<QString>& withheld);

} // namespace toolsluice::gateway
