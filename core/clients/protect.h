#pragma once

#include "core/clients/source_edit.h"
#include "core/clients/survey.h"

namespace toolsluice::clients {

/// Update passes a SourceEdit on to protected entries, which hold their own copy of how the server starts.
enum class Action { Protect, Restore, Update };

/// Whether the action would change the entry.
bool applies(Action action, const FoundServer& server);

/// Adds the server to Toolsluice, unless it is there, to get the recommended policy on first contact.
Result<> addFoundServer(const store::Home& home, const FoundServer& found);

struct EntryChange {
    FoundServer server;
    /// The entry's text, with secrets masked.
    QString before;
    QString after;
    /// Why it is left as it is.
    std::optional<Error> problem;
};

/// What the action does to the servers listed in `file`, which may be fewer than it holds. Writes nothing.
Result<std::vector<EntryChange>> preview(Action action, const Setting& setting, const FoundFile& file,
                                         const SourceEdit& edit = {});

/// Performs the action, after a backup. Protecting also adds each server and the client's grant; a new server
/// gets the recommended policy on first contact. Starts no server.
Result<std::vector<EntryChange>> perform(Action action, const Setting& setting, const FoundFile& file,
                                         const SourceEdit& edit = {});

} // namespace toolsluice::clients
