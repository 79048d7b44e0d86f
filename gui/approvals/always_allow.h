#pragma once

#include "core/link/held_call.h"

class QWidget;

namespace toolsluice::gui {

class Workspace;

/// False if no rule of a policy asked, so that no edit would stop the question.
bool canAllowAlways(const link::HeldCall& call);

/// Shows the narrowest edit that lets calls like the held one through. If the user agrees, saves it and
/// allows the call.
void offerToAllowAlways(Workspace& workspace, qint64 logRowId, QWidget* parent);

} // namespace toolsluice::gui
