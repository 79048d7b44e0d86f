#include "gui/pages/policy/tools/preset_menu.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "core/policy/presets/merge.h"
#include "gui/review/change_list.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/fitted_scroll.h"
#include "gui/widgets/sheet.h"

#include <QCheckBox>
#include <QMenu>
#include <QVBoxLayout>

namespace toolsluice::gui {

void offerPreset(PolicyDraft& draft, const PresetOffer& offer, QWidget* parent) {
    const QString step = Sheet::tr("use “%1”").arg(offer.title);
    if (draft.policy() == policy::Policy()) {
        draft.replace(step, offer.policy);
        return;
    }
    const auto merged = [&draft, preset = offer.policy](bool keepsCustom) {
        return policy::mergePreset(draft.policy(), preset,
                                   keepsCustom ? policy::CustomRules::Keep : policy::CustomRules::Drop);
    };
    auto* sheet = new Sheet(offer.title, "presetDialog", parent, 620);
    QLabel* count = plainLabel({}, TextStyle::Strong);
    auto* changes = new FittedScroll(300);
    auto* keep = new QCheckBox(Sheet::tr("Keep my own rules and limits"));
    keep->setObjectName("keepCustomRules");
    keep->setChecked(true);
    sheet->body()->addWidget(paragraph(visibleText(offer.summary)));
    sheet->body()->addWidget(count);
    sheet->body()->addWidget(changes, 1);
    sheet->body()->addWidget(keep);
    sheet->body()->addWidget(
        paragraph(Sheet::tr("Nothing takes effect until you apply the draft."), TextStyle::Caption));
    keep->setVisible(merged(true) != merged(false));
    sheet->addCancelButton(Sheet::tr("Cancel"));
    QPushButton* use = sheet->addButton(Sheet::tr("Use this preset"), "usePreset", ButtonStyle::Primary);

    const auto preview = [&draft, merged, count, changes, keep, use] {
        const policy::PolicyChanges all =
            policy::changesBetween(draft.policy(), merged(keep->isChecked()), draft.otherGuardrails());
        count->setText(all.empty() ? Sheet::tr("The draft already follows it.")
                                   : Sheet::tr("What will change (%L1)").arg(all.size()));
        changes->clear();
        changes->column()->addWidget(new ChangeList(all));
        use->setEnabled(!all.empty());
    };
    QObject::connect(keep, &QCheckBox::toggled, sheet, preview);
    QObject::connect(&draft, &PolicyDraft::changed, sheet, preview);
    QObject::connect(use, &QPushButton::clicked, sheet, [&draft, merged, keep, sheet, step] {
        sheet->accept();
        draft.replace(step, merged(keep->isChecked()));
    });
    preview();
    sheet->open();
}

QMenu* makePresetMenu(PolicyDraft& draft, const ToolCatalog& catalog, QWidget* parent) {
    auto* menu = new QMenu(Sheet::tr("Use a preset"), parent);
    menu->setToolTipsVisible(true);
    for (const policy::Preset preset : policy::presets) {
        const auto offer = [&draft, &catalog, parent, preset] {
            const std::vector<policy::BadgedTool> tools = catalog.badgedTools();
            offerPreset(draft,
                        {policy::titleOf(preset), policy::summaryOf(preset, tools),
                         policy::presetPolicy(preset, tools)},
                        parent);
        };
        QAction* action = menu->addAction(policy::titleOf(preset), menu, offer);
        QObject::connect(menu, &QMenu::aboutToShow, action, [action, &catalog, preset] {
            action->setToolTip(plainToolTip(policy::summaryOf(preset, catalog.badgedTools())));
        });
    }
    return menu;
}

} // namespace toolsluice::gui
