#pragma once

#include "core/mcp/wire/message.h"
#include "core/tool/tool.h"

// Asking for a server's tools, page by page, in the middle of a client's conversation with it.
namespace toolsluice::mcp {

/// How many pages are followed.
constexpr int maxToolPages = 1000;

/// Asks for the first page, with the id of `occasion` and in the revision that it speaks.
QByteArray firstPageRequest(const ClientMessage& occasion);

/// `request` with the cursor that `response` gives, if it gives one.
std::optional<QByteArray> nextPageRequest(const QByteArray& request, const QByteArray& response);

/// Reads one entry of a list as it is stored and compared. One that is too deep, or not JSON, becomes a tool
/// whose description is the entry's text, so that its changes are still seen.
Result<Tool> toolInEntry(QByteArrayView entry);

} // namespace toolsluice::mcp
