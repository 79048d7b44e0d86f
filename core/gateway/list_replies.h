#pragma once

#include "core/mcp/wire/message.h"
#include "core/policy/eval/evaluate.h"
#include "core/tool/tool.h"

#include <string_view>

namespace toolsluice::gateway {

/// Answers a list request with an empty list under `key`.
QByteArray emptyListReply(const mcp::ClientMessage& request, std::string_view key);

struct VisibleToolPage {
    QByteArray response;
    /// If hiding left the page empty and another follows: the request for that one. Some clients read only
    /// the first page.
    std::optional<QByteArray> requestForNextPage;
};

/// `response` without the tools that `policy` hides or that are `withheld`, and marked as not to be cached.
/// An error if they cannot be taken out.
VisibleToolPage visibleToolPage(const mcp::ClientMessage& request, const QByteArray& response,
                                const policy::CompiledPolicy& policy, const QSet<QString>& withheld);

/// The named entries of a `tools/list` response; nothing if it has no list. An entry that cannot be parsed
/// has its whole text for a description, so that it can neither spoil the page nor change unnoticed.
std::optional<std::vector<Tool>> toolsInResponse(const QByteArray& response);

} // namespace toolsluice::gateway
