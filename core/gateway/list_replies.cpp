#include "core/gateway/list_replies.h"

#include "core/json/json_scanner.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

/// A list now depends on the grant, and on a policy that can change at any time.
QByteArray markedUncacheable(const QByteArray& response) {
    return mcp::withValueAt(mcp::withValueAt(response, {"result", "ttlMs"}, "0"), {"result", "cacheScope"},
                            R"("private")");
}

} // namespace

QByteArray emptyListReply(const mcp::ClientMessage& request, std::string_view key) {
    QByteArray reply = mcp::withValueAt(mcp::resultReply(request.id, "{}"), {"result", key}, "[]");
    if (request.era == mcp::Era::Legacy) {
        return reply;
    }
    return markedUncacheable(mcp::withValueAt(reply, {"result", "resultType"}, R"("complete")"));
}

VisibleToolPage visibleToolPage(const mcp::ClientMessage& request, const QByteArray& response,
                                const policy::CompiledPolicy& policy, const QSet<QString>& withheld) {
    VisibleToolPage page{.response = response};
    if (policy.hidesAnyTool() || !withheld.isEmpty()) {
        const auto filtered = mcp::filterToolList(response, [&](const QString& name) {
            return !policy.isHidden(name) && !withheld.contains(name);
        });
        if (!filtered) {
            return {.response = mcp::errorReply(request.id, mcp::ErrorCode::InternalError,
                                                "The server's list of tools is not valid JSON.")};
        }
        page.response = filtered->bytes;
        if (filtered->kept == 0 && filtered->removed > 0) {
            page.requestForNextPage = mcp::nextPageRequest(request.bytes, response);
        }
    }
    if (request.era == mcp::Era::Modern && mcp::valueAt(response, {"result"})) {
        page.response = markedUncacheable(page.response);
    }
    return page;
}

std::optional<std::vector<Tool>> toolsInResponse(const QByteArray& response) {
    JsonScanner scanner(mcp::valueAt(response, {"result", "tools"}).value_or(QByteArrayView()));
    if (!scanner.enterArray()) {
        return std::nullopt;
    }
    std::vector<Tool> tools;
    while (scanner.nextItem()) {
        if (auto tool = mcp::toolInEntry(scanner.skipValue())) {
            tools.push_back(std::move(*tool));
        }
    }
    return tools;
}

} // namespace toolsluice::gateway
