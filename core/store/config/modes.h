#pragma once

#include "core/store/config/config.h"

// The two switches that overrule policies: "Block all calls", and observe mode.
namespace toolsluice::store {

Result<> setBlocksAll(const Home& home, bool blocksAll);

bool isObserving(const Grant& grant, Instant now);

/// What becomes of a call that the policy denies, while its grant is observed.
enum class Denials { Keep, Lift };

/// Makes the grant if `run` has not done so yet. Refuses one that was revoked.
Result<> startObserving(const Home& home, const QString& server, const QString& label, Instant until,
                        Denials denials = Denials::Keep);

/// Ends observe mode now. The grant keeps the end time, as it does when the time runs out.
Result<> stopObserving(const Home& home, const QString& server, const QString& label, Instant now);

/// Ends observe mode and removes the end time from the grant. The log rows stay.
Result<> forgetObservation(const Home& home, const QString& server, const QString& label);

} // namespace toolsluice::store
