#pragma once

#include "core/risk/reading/action.h"

// Finds the verbs that say what a tool does, in its name and in its description.
namespace toolsluice::risk {

/// The worst action in a name. Where it could be read two ways (`order_list`, `list_order`), the reading that
/// agrees with `described`, the description's opening verb, is taken.
std::optional<Action> actionOfName(const Terms& name, const Context& context,
                                   std::optional<Category> described = {});

struct DescribedActions {
    /// The first thing that the description says the tool does.
    std::optional<Action> opening;
    /// Verbs joined to the opening one, and later statements such as "This also deletes its files."
    Actions further;
    /// Every plain verb that is not negated, for tools that only say that they "manage" something.
    Actions mentioned;
};

DescribedActions actionsOfDescription(const std::vector<Terms>& sentences, const Context& context);

/// The verbs of a list such as "One of: create, update, delete".
Actions listedActions(const std::vector<Terms>& sentences, const Context& context);

} // namespace toolsluice::risk
