#include "core/mcp/client/tool_lister.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/json/json_scanner.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/protocol.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::mcp {

ToolLister::Status ToolLister::addPage(QByteArrayView cursor, const std::vector<Tool>& tools) {
    const qsizetype namesBefore = m_names.size();
    for (const Tool& tool : tools) {
        m_tools.push_back(tool);
        m_names.insert(tool.name);
    }
    m_cursor.clear();
    if (!cursor.startsWith('"')) {
        return Status::Complete;
    }
    const QByteArray next = cursor.toByteArray();
    if (m_cursors.contains(next)) {
        // An empty cursor is a cursor; but some servers end their list with one, and then start it again.
        const bool hasStartedOver = m_cursors.contains(R"("")") && m_names.size() == namesBefore;
        return hasStartedOver ? Status::Complete : Status::Circular;
    }
    if (m_cursors.size() + 1 >= m_maxPages) {
        return Status::TooManyPages;
    }
    m_cursors.insert(next);
    m_cursor = next;
    return Status::MorePages;
}

ToolLister::Status ToolLister::addResponse(const QByteArray& response, const std::vector<Tool>& tools) {
    return addPage(valueAt(response, {"result", "nextCursor"}).value_or(QByteArrayView()), tools);
}

QByteArray ToolLister::nextRequest(const QByteArray& request) const {
    return m_cursor.isEmpty() ? request : withValueAt(request, {"params", "cursor"}, m_cursor);
}

QByteArray firstPageRequest(const ClientMessage& trigger) {
    QByteArray request = requestMessage(trigger.id, "tools/list", "{}");
    for (const std::string_view key : {meta::protocolVersion, meta::clientCapabilities, meta::clientInfo}) {
        if (const auto value = valueAt(trigger.bytes, {"params", "_meta", key})) {
            request = withValueAt(request, {"params", "_meta", key}, *value);
        }
    }
    return request;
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
    return readTool(Json{{"name", *name}, {"description", toQString(text)}});
}

std::optional<std::vector<Tool>> toolsInResponse(const QByteArray& response) {
    JsonScanner scanner(valueAt(response, {"result", "tools"}).value_or(QByteArrayView()));
    if (!scanner.enterArray()) {
        return std::nullopt;
    }
    std::vector<Tool> tools;
    while (scanner.nextItem()) {
        if (auto tool = toolInEntry(scanner.skipValue())) {
            tools.push_back(std::move(*tool));
        }
    }
    return tools;
}

} // namespace toolsluice::mcp
