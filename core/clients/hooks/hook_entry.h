#pragma once

#include "core/clients/hooks/hook_command.h"

// Our hook among the user's own, in a client's JSON settings.
namespace toolsluice::clients {

struct HookEntry {
    /// As it is written. Empty if there is none.
    QString text;
    /// It is what putHookEntry() writes, and the only one.
    bool isCurrent = false;
    /// Its group's place in the event's list, and its own place in the group.
    qsizetype group = 0;
    qsizetype index = 0;
    bool isFollowed = false;
};

/// The object that holds the command.
Json hookHandler(const Setting& setting, const HookSite& site);

/// Fails if the settings have a shape in which no hook can go.
Result<HookEntry> readHookEntry(const Document& document, const Setting& setting, const HookSite& site);

/// Appends it, or corrects it where it stands.
Result<Document> putHookEntry(Document document, const Setting& setting, const HookSite& site);

/// What was made to hold it goes too, as far as `former`, the settings before it was put in, lacks that.
/// `former` may be null.
Result<Document> takeOutHookEntry(Document document, const HookSite& site, const Document* former);

} // namespace toolsluice::clients
