#pragma once

#include "core/risk/reading/definition.h"
#include "core/risk/reading/description_verbs.h"
#include "core/risk/reading/verdict.h"

namespace toolsluice::risk {

/// The gravest sign against calling a tool Read. The less plainly it says that it reads, the less is needed.
std::optional<Finding> doubtAboutReading(const Definition& definition, const std::optional<Action>& named,
                                         const DescribedActions& described);

} // namespace toolsluice::risk
