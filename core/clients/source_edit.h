#pragma once

#include "core/clients/entry.h"
#include "core/clients/variables.h"

namespace toolsluice::clients {

/// How the user has changed the way in which a server starts.
struct SourceEdit {
    mcp::ServerSource before;
    mcp::ServerSource after;

    bool operator==(const SourceEdit&) const = default;
};

/// Makes the same change in the protected entry at `path`, whose source the client reads as `resolved`. What
/// the edit did not touch stays as the entry has it, and so do the client's variables in the words that
/// remain. An entry that names no working folder is given none, since its client chooses that.
Result<Document> editEntrySource(const Document& document, const KeyPath& path, const Client& client,
                                 const mcp::ServerSource& resolved, const SourceEdit& edit);

/// What gives an entry the command or URL of its `server`. Nothing if it has that.
std::optional<SourceEdit> editToMatch(const mcp::ServerSource& entry, const mcp::ServerSource& server);

} // namespace toolsluice::clients
