#pragma once

#include "core/engine/judgement.h"
#include "core/link/app_link.h"

namespace toolsluice::gateway {

/// Tells the app of a new row, and of the call if it was blocked. `name` is its tool, or else its method.
void announce(link::AppLink& app, const link::LiveSession& session, const QString& name,
              const engine::Judgement& judgement);

} // namespace toolsluice::gateway
