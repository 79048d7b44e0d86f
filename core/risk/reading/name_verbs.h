#pragma once

#include "core/risk/reading/action.h"

namespace toolsluice::risk {

/// The worst action in a name. Where it could be read two ways (`order_list`, `list_order`), the reading that
/// agrees with `described`, the description's opening verb, is taken.
std::optional<Action> actionOfName(const Terms& name, const Context& context,
                                   std::optional<Category> described = {});

} // namespace toolsluice::risk
