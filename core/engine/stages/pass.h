#pragma once

#include "core/engine/stages/stage.h"

// What "Allow for 10 minutes" covers.
namespace toolsluice::engine {

struct PassOffer {
    store::Pass pass;
    /// What the button shows, a line for each thing. Unlike the pass's own words, they are not masked.
    QStringList lines;
};

/// The pass for the question that the case's decision asks. It covers the call's effects if they tell what it
/// does and fit on a button, and otherwise only this same call.
PassOffer passFor(const Case& current);

/// Whether a pass answers that question. A store that cannot be read has none.
bool isPassed(const Case& current);

/// Read for anything but a tool call.
risk::Category badgeOfCase(const Case& current);

} // namespace toolsluice::engine
