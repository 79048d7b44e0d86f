#include "core/mcp/client/tool_lister.h"

#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/protocol.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::mcp {

QByteArray firstPageRequest(const ClientMessage& occasion) {
    QByteArray request = requestMessage(occasion.id, "tools/list", "{}");
    for (const std::string_view key : {meta::protocolVersion, meta::clientCapabilities, meta::clientInfo}) {
        if (const auto value = valueAt(occasion.bytes, {"params", "_meta", key})) {
            request = withValueAt(request, {"params", "_meta", key}, *value);
        }
    }
    return request;
}

std::optional<QByteArray> nextPageRequest(const QByteArray& request, const QByteArray& response) {
    const auto cursor = valueAt(response, {"result", "nextCursor"});
    if (!cursor || !cursor->startsWith('"')) {
        return std::nullopt;
    }
    return withValueAt(request, {"params", "cursor"}, *cursor);
}

Result<Tool> toolInEntry(QByteArrayView entry) {
    // Shallower than the usual limit, since it is read again inside a stored list.
    constexpr int maxToolDepth = 120;
    const auto parsed =
        parseJson(entry, {.maxDepth = maxToolDepth, .duplicateKeys = DuplicateKeys::KeepLast});
    if (parsed) {
        return readTool(*parsed);
    }
    const auto name = stringAt(entry, {"name"});
    if (!name) {
        return failure(parsed.error());
    }
    // Compact if it can be, since discovery has only the parsed entry.
    const auto deep =
        parseJson(entry, {.maxDepth = maxResultDepth, .duplicateKeys = DuplicateKeys::KeepLast});
    const QByteArray text = deep ? compactJson(*deep) : entry.toByteArray();
    return readTool(Json{{"name", *name}, {"description", QString::fromUtf8(text)}});
}

} // namespace toolsluice::mcp
