#include "gui/pages/policy/rule_advisor.h"

#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/limit_meter.h"
#include "gui/rules/limit_card.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"

#include <QHash>

namespace toolsluice::gui {

RuleAdvisor::RuleAdvisor(RuleSetEditor& editor, const PolicyDraft& draft, const DraftWarnings& warnings)
    : QObject(&editor), m_editor(editor), m_draft(draft), m_warnings(warnings) {
    connect(&warnings, &DraftWarnings::changed, this, &RuleAdvisor::showWarnings);
    connect(&draft, &PolicyDraft::changed, this, &RuleAdvisor::showLimitUse);
    if (warnings.isCurrent()) {
        showWarnings();
    }
    showLimitUse();
}

void RuleAdvisor::showWarnings() {
    // Those on the tool itself go under null.
    QHash<const CheckCard*, QStringList> messages;
    for (const policy::Warning& warning : m_warnings.all()) {
        if (warning.tool == m_editor.subject().tool && warning.pointer != "/default") {
            const auto address = addressAround(warning.pointer);
            messages[address ? m_editor.cardAt(*address) : nullptr] << warning.message;
        }
    }
    m_editor.setWarnings(messages.value(nullptr));
    for (CheckCard* card : m_editor.findChildren<CheckCard*>(Qt::FindDirectChildrenOnly)) {
        card->setWarnings(messages.value(card));
    }
}

void RuleAdvisor::showLimitUse() {
    for (LimitCard* card : m_editor.findChildren<LimitCard*>(Qt::FindDirectChildrenOnly)) {
        auto* meter = card->findChild<LimitMeter*>();
        if (!meter) {
            meter = new LimitMeter(m_draft.workspace(), m_draft.serverName());
            card->addRemark(meter);
        }
        meter->setLimit(card->limit());
    }
}

} // namespace toolsluice::gui
