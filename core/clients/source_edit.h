#pragma once

#include "core/clients/entry.h"
#include "core/clients/variables.h"

namespace toolsluice::clients {

/// How the user has changed the way in which a server starts.
struct SourceEdit {
    mcp::ServerSource before;
    mcp::ServerSource after;
};

/// Makes the same change in the protected entry at `path`, whose source the client reads as `resolved`. What
/// the edit did not touch stays as the entry has it, and so do the client's variables in the words that
/// remain.
Result<Document> editEntrySource(const Document& document, const KeyPath& path, const Client& client,
                                 const mcp::ServerSource& resolved, const SourceEdit& edit);

} // namespace toolsluice::clients
