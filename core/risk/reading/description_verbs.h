#pragma once

#include "core/risk/reading/action.h"

namespace toolsluice::risk {

struct DescribedActions {
    /// The first thing that the description says the tool does.
    std::optional<Action> opening;
    /// Whether that is a verb at the head of the first sentence, and no noun phrase or verb in passing.
    bool isOpeningPlain = false;
    /// Verbs joined to the opening one, and later statements such as "This also deletes its files."
    Actions further;
    /// Every plain verb that is not negated, for tools that only say that they "manage" something.
    Actions mentioned;
};

DescribedActions actionsOfDescription(const std::vector<Terms>& sentences, const Context& context);

/// The verbs of a list such as "One of: create, update, delete".
Actions listedActions(const std::vector<Terms>& sentences, const Context& context);

} // namespace toolsluice::risk
