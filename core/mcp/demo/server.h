#pragma once

#include "core/mcp/demo/sandbox.h"
#include "core/mcp/wire/line_framer.h"
#include "core/mcp/wire/message.h"

#include <limits>

namespace toolsluice::mcp {

/// The protocol side of `toolsluice demo-server`. It answers each request in the era that it was asked in.
class DemoServer {
public:
    /// With no `pageSize`, the tools come on one page, since many clients read only the first.
    explicit DemoServer(std::optional<int> pageSize = {})
        : m_pageSize(pageSize.value_or(std::numeric_limits<int>::max())) {}

    /// Empty if the line needs no reply.
    QByteArray replyTo(const Line& line);

private:
    QByteArray answer(const ClientMessage& request);
    QByteArray answerCall(const ClientMessage& request, const ToolCall& call);

    int m_pageSize;
    DemoSandbox m_sandbox;
};

} // namespace toolsluice::mcp
