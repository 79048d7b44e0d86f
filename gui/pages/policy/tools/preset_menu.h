#pragma once

#include "core/policy/model/policy.h"

class QMenu;
class QWidget;

namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

struct PresetOffer {
    QString title;
    QString summary;
    policy::Policy policy;
};

/// Shows what `offer` would change, and puts it in the draft if the user agrees. A draft with nothing in it
/// is filled without asking.
void offerPreset(PolicyDraft& draft, const PresetOffer& offer, QWidget* parent);

/// Offers each preset.
QMenu* makePresetMenu(PolicyDraft& draft, const ToolCatalog& catalog, QWidget* parent);

} // namespace toolsluice::gui
