#pragma once

#include "core/policy/lint/known_server.h"

#include <QSet>

namespace toolsluice::policy {

/// The tools of which no call that fits the schema has an effect that one of the policy's guardrails judges.
QSet<QString> toolsBeyondGuardrails(const Policy& policy, const std::vector<KnownTool>& tools);

} // namespace toolsluice::policy
