#pragma once

#include "core/clients/entry.h"

namespace toolsluice::clients {

/// Makes the entry at `path` start the gateway. Its own strings move as they were written, so that the client
/// still fills in its variables. An entry that is wrapped already only gets the new program path.
Result<Document> wrapEntry(Document document, const KeyPath& path, const Wrapping& wrapping);

/// Undoes wrapEntry(). If the entry was not edited since it stood in one of `originals`, the newest first,
/// it gets exactly its old text back. Otherwise only what wrapEntry() changed is changed back.
Result<Document> unwrapEntry(Document document, const KeyPath& path, const Client& client,
                             const std::vector<Document>& originals);

} // namespace toolsluice::clients
