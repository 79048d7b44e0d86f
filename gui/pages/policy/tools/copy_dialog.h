#pragma once

#include "core/policy/model/policy.h"

class QWidget;

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// Asks which other tools are to get `checks`, as a ToolGroup has them, and edits the draft.
void offerToCopy(PolicyDraft& draft, const ToolCatalog& catalog, const policy::RuleSet& checks,
                 QWidget* parent);

} // namespace toolsluice::gui
