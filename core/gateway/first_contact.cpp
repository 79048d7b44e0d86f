#include "core/gateway/first_contact.h"

#include "core/gateway/list_replies.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/wire/json_text.h"

#include <QSet>

namespace toolsluice::gateway {

namespace {

struct ToolListing {
    ServerConnection& line;
    ToolListHandler handler;
    std::vector<Tool> tools;
    /// So that cursors that go round in a circle end the list.
    QSet<QByteArray> requests;
};

Result<std::vector<Tool>> toolsOnPage(const mcp::ServerMessage& response) {
    if (response.errorCode == static_cast<int>(mcp::ErrorCode::MethodNotFound)) {
        return std::vector<Tool>(); // A server of resources or prompts alone.
    }
    if (auto tools = toolsInResponse(response.bytes)) {
        return std::move(*tools);
    }
    return failure(mcp::stringAt(response.bytes, {"error", "message"}).value_or("The server gave no list."));
}

void requestToolPage(const std::shared_ptr<ToolListing>& listing, const QByteArray& request) {
    listing->line.ask(request, [listing, request](const mcp::ServerMessage& response) {
        const auto page = toolsOnPage(response);
        if (!page) {
            listing->handler(page);
            return;
        }
        listing->tools.insert(listing->tools.end(), page->begin(), page->end());
        listing->requests << request;
        const auto next = mcp::nextPageRequest(request, response.bytes);
        if (next && !listing->requests.contains(*next) && listing->requests.size() < mcp::maxToolPages) {
            requestToolPage(listing, *next);
        } else {
            listing->handler(listing->tools);
        }
    });
}

} // namespace

void listToolsFor(const mcp::ClientMessage& occasion, ServerConnection& line, ToolListHandler handler) {
    requestToolPage(std::make_shared<ToolListing>(ToolListing{.line = line, .handler = std::move(handler)}),
                    mcp::firstPageRequest(occasion));
}

} // namespace toolsluice::gateway
