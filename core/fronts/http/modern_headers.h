#pragma once

#include "core/fronts/http/access.h"
#include "core/mcp/remote/mirrored_headers.h"
#include "core/tool/tool.h"

#include <QHash>

#include <vector>

// Revision 2026-07-28 mirrors parts of a request's body in its headers, and the two must agree.
namespace toolsluice::gateway::streamable {

/// Returns every `Mcp-Param-*` header, whether or not a tool is known to ask for it.
mcp::HttpHeaders paramHeadersOf(const Request& request);

/// Whether MCP-Protocol-Version names a revision that has no handshake.
bool claimsModernVersion(const Request& request);

/// Checks a request's required `_meta`, MCP-Protocol-Version, Mcp-Method and Mcp-Name.
std::optional<mcp::Refusal> checkModernMessage(const Request& request, const mcp::ClientMessage& message);

/// The Mcp-Param-* headers that a server's tools ask for with `x-mcp-header`.
class ParamHeaders {
public:
    void learn(const std::vector<Tool>& tools);
    /// Takes the server's response to `tools/list`.
    void learn(const QByteArray& response);

    std::optional<mcp::Refusal> check(const Request& request, const mcp::ClientMessage& message) const;

private:
    QHash<QString, std::vector<mcp::MirroredArgument>> m_paramsByTool;
};

} // namespace toolsluice::gateway::streamable
