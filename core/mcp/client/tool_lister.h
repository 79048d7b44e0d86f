#pragma once

#include "core/mcp/wire/message.h"
#include "core/tool/tool.h"

#include <QSet>

#include <optional>
#include <vector>

namespace toolsluice::mcp {

constexpr int maxToolPages = 1000;

/// Follows a server's tool list from page to page, and gathers the tools. The caller sends the requests.
class ToolLister {
public:
    enum class Status {
        MorePages,
        Complete,
        /// The server gave the same cursor twice.
        Circular,
        TooManyPages,
    };

    ToolLister() = default;
    explicit ToolLister(int maxPages) : m_maxPages(maxPages) {}

    /// `cursor` is the JSON text of the page's `nextCursor`, or empty.
    Status addPage(QByteArrayView cursor, const std::vector<Tool>& tools = {});
    /// The same, for the whole response.
    Status addResponse(const QByteArray& response, const std::vector<Tool>& tools = {});

    /// The JSON text of the next page's cursor. Empty before the first page and after the last.
    const QByteArray& cursor() const { return m_cursor; }
    /// `request`, asking for the next page.
    QByteArray nextRequest(const QByteArray& request) const;
    /// In the server's order, also where several have one name.
    const std::vector<Tool>& tools() const { return m_tools; }
    qsizetype nameCount() const { return m_names.size(); }

private:
    int m_maxPages = maxToolPages;
    QByteArray m_cursor;
    QSet<QByteArray> m_cursors;
    std::vector<Tool> m_tools;
    QSet<QString> m_names;
};

/// Asks for the first page, with the id of `trigger` and in the revision that it speaks.
QByteArray firstPageRequest(const ClientMessage& trigger);

/// Reads one entry of a list as it is stored and compared. One that is too deep, or not JSON, becomes a tool
/// whose description is the entry's text, so that its changes are still seen.
Result<Tool> toolInEntry(QByteArrayView entry);

/// The named entries of a `tools/list` response; nothing if it has no list.
std::optional<std::vector<Tool>> toolsInResponse(const QByteArray& response);

} // namespace toolsluice::mcp
