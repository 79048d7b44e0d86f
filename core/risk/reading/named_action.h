#pragma once

#include "core/risk/reading/definition.h"
#include "core/risk/reading/description_verbs.h"

namespace toolsluice::risk {

/// What the name says that the tool does, unless that is a guess which the description belies.
std::optional<Action> namedAction(const Definition& definition, const DescribedActions& described);

} // namespace toolsluice::risk
