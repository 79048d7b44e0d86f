#pragma once

#include "core/link/app_link.h"

namespace toolsluice::hook {

struct HoldResult {
    link::HoldEnd end = link::HoldEnd::Expired;
    /// What the user tells the agent of a denial.
    QString reason;
};

/// Puts the call before the user, and blocks until they answer, the app quits or the time is up.
HoldResult awaitAnswer(link::AppLink& app, const link::HeldCall& call, Duration timeout);

} // namespace toolsluice::hook
