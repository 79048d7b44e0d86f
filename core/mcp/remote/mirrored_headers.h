#pragma once

#include "core/mcp/wire/message.h"

#include <QHash>
#include <QStringList>

#include <string>

namespace toolsluice::mcp {

/// An argument that a tool's schema marks with `x-mcp-header`.
struct MirroredArgument {
    /// With its prefix, as in "Mcp-Param-Region".
    QByteArray header;
    std::vector<std::string> path;
};

/// The error says which rule an annotation breaks.
Result<std::vector<MirroredArgument>> mirroredArgumentsOf(const Json& inputSchema);

/// The headers in which revision 2026-07-28 repeats parts of a message's body.
class MirroredHeaders {
public:
    struct Page {
        /// Without the tools whose annotations are invalid.
        QByteArray response;
        /// A sentence for each of those.
        QStringList warnings;
    };

    /// `response` answers `tools/list`.
    Page learn(const QByteArray& response);

    /// With the client's own Mcp-Param-* headers, except those that the tool's schema names.
    HttpHeaders headersFor(const ClientMessage& message, const QString& version) const;

private:
    QHash<QString, std::vector<MirroredArgument>> m_argumentsByTool;
};

} // namespace toolsluice::mcp
