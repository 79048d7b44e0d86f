#pragma once

#include "core/base/result.h"
#include "core/json/json_fwd.h"

#include <QString>

#include <optional>
#include <vector>

namespace toolsluice {

/// A tool's annotations: the server's own unverified claims.
struct ToolHints {
    std::optional<bool> readOnly;
    std::optional<bool> destructive;

    bool operator==(const ToolHints&) const = default;
};

/// One entry of a server's `tools/list`.
struct Tool {
    QString name;
    QString title;
    QString description;
    /// Null if the server gave none.
    SharedJson inputSchema;
    ToolHints hints;
    /// The whole entry, with the fields that we do not read.
    SharedJson definition;
    /// The id of the client whose own tool it is. No server's definition can set it.
    QString builtInOf;

    bool operator==(const Tool&) const = default;
};

Result<Tool> readTool(const Json& definition);

/// Reads a `tools/list` result, the whole JSON-RPC response around one, or its bare array.
Result<std::vector<Tool>> readToolList(const Json& list);

} // namespace toolsluice
