#include "core/gateway/filters/visibility_filter.h"

#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

/// A list now depends on the grant, and on a policy that can change at any time.
QByteArray markedUncacheable(const QByteArray& response) {
    return mcp::withValueAt(mcp::withValueAt(response, {"result", "ttlMs"}, "0"), {"result", "cacheScope"},
                            R"("private")");
}

Step emptyListUnless(bool isAllowed, const mcp::ClientMessage& request, std::string_view key) {
    if (isAllowed) {
        return {};
    }
    QByteArray reply = mcp::withValueAt(mcp::resultReply(request.id, "{}"), {"result", key}, "[]");
    if (request.era == mcp::Era::Modern) {
        reply = markedUncacheable(mcp::withValueAt(reply, {"result", "resultType"}, R"("complete")"));
    }
    return {.kind = Step::Kind::Reply, .reply = reply};
}

/// Completions would list the resources, or the prompts' arguments, that the policy withholds.
Step filterCompletion(const policy::Layers& policy, const mcp::ClientMessage& request) {
    const auto type = mcp::stringAt(request.bytes, {"params", "ref", "type"});
    if ((policy.allowsPrompts() || type == "ref/resource") &&
        (policy.allowsResources() || type == "ref/prompt")) {
        return {};
    }
    return {.kind = Step::Kind::Reply,
            .reply = mcp::resultReply(request.id, R"({"resultType":"complete","completion":{"values":[]}})")};
}

} // namespace

Result<Step> VisibilityFilter::onRequest(OpenRequest& request) {
    mcp::ClientMessage& message = request.message;
    switch (request.purpose) {
    case Purpose::ResourceList:
        return emptyListUnless(state().listedPolicy().allowsResources(), message, "resources");
    case Purpose::TemplateList:
        return emptyListUnless(state().listedPolicy().allowsResources(), message, "resourceTemplates");
    case Purpose::PromptList:
        return emptyListUnless(state().listedPolicy().allowsPrompts(), message, "prompts");
    case Purpose::Completion:
        return filterCompletion(state().listedPolicy(), message);
    case Purpose::Listen: {
        // The rest of the subscription goes on, and its acknowledgement tells the client what was granted.
        const mcp::JsonPath path{"params", "notifications", "resourceSubscriptions"};
        if (mcp::valueAt(message.bytes, path) && !state().listedPolicy().allowsResources()) {
            message.bytes = mcp::withValueAt(message.bytes, path, "[]");
        }
        return Step();
    }
    default:
        return Step();
    }
}

ResponseStep VisibilityFilter::onResponse(OpenRequest& request, mcp::ServerMessage& response) {
    if (request.purpose != Purpose::ToolList) {
        return ResponseStep::Continue;
    }
    state().tools.takePage(request.message.bytes, response.bytes);
    const VisibleToolPage page =
        visibleToolPage(request.message, response.bytes, state().listedPolicy(), state().tools.withheld());
    // Some clients read only the first page, so an emptied one is replaced by the next.
    if (page.wasEmptied &&
        request.skippedPages.addResponse(response.bytes) == mcp::ToolLister::Status::MorePages) {
        request.message.bytes = request.skippedPages.nextRequest(request.message.bytes);
        return ResponseStep::Resend;
    }
    response.bytes = mcp::withId(page.response, request.message.id);
    return ResponseStep::Continue;
}

VisibleToolPage visibleToolPage(const mcp::ClientMessage& request, const QByteArray& response,
                                const policy::Layers& policy, const QSet<QString>& withheld) {
    VisibleToolPage page{.response = response};
    if (policy.hidesAnyTool() || !withheld.isEmpty()) {
        const auto filtered = mcp::filterToolList(response, [&](const QString& name) {
            return !policy.isHidden(name) && !withheld.contains(name);
        });
        if (!filtered) {
            return {.response = mcp::errorReply(request.id, mcp::ErrorCode::InternalError,
                                                "The server's list of tools is not valid JSON.")};
        }
        page = {.response = filtered->bytes, .wasEmptied = filtered->kept == 0 && filtered->removed > 0};
    }
    if (request.era == mcp::Era::Modern && mcp::valueAt(response, {"result"})) {
        page.response = markedUncacheable(page.response);
    }
    return page;
}

} // namespace toolsluice::gateway
