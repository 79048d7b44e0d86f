#pragma once

#include "core/clients/hooks/hooks.h"

// The part of the `clients` commands that is about hooks.
namespace toolsluice::cli {

/// What CLIENT and --file select.
struct HookChoice {
    /// Null for all that are on this machine.
    const clients::Client* client = nullptr;
    /// Empty for any file.
    QStringList files;
};

std::vector<clients::FoundHook> chosenHooks(const clients::Setting& setting, const HookChoice& choice);

Json hookListingOf(const std::vector<clients::FoundHook>& hooks);
void printHookListing(const std::vector<clients::FoundHook>& hooks);

struct HookTally {
    int changed = 0;
    int failed = 0;
};

/// Installs or removes the chosen hooks, and says what became of each.
HookTally changeHooks(clients::Action action, const clients::Setting& setting, const HookChoice& choice,
                      bool isDryRun);

} // namespace toolsluice::cli
