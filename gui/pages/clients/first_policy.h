#pragma once

#include "gui/pages/clients/protection_card.h"

namespace toolsluice::gui {

/// What the user chose in the protect dialog, beyond the entries themselves.
struct FirstPolicies {
    struct ForServer {
        PolicyChoice choice;
        FoundTools::Listing listing;
    };

    std::map<QString, ForServer> byServer;
    std::optional<Instant> observesUntil;
};

/// Stores those choices for the entries that were just protected. A failure becomes that entry's problem.
void giveFirstPolicies(const store::Home& home, const clients::ConfigFile& file,
                       const FirstPolicies& policies, std::vector<clients::EntryChange>& changes);

} // namespace toolsluice::gui
