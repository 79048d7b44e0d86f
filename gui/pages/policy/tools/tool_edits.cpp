#include "gui/pages/policy/tools/tool_edits.h"

#include "core/policy/explain/describe.h"
#include "gui/rules/budgets.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"

namespace toolsluice::gui {

QStringList toolNamesOf(const ToolCatalog& catalog) {
    QStringList names;
    for (const CatalogTool& entry : catalog.tools()) {
        names << entry.tool.name;
    }
    return names;
}

void ToolEdits::setState(const QStringList& tools, policy::ToolState state) {
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(m_draft.policy(), tools);
    QStringList changing;
    for (qsizetype index = 0; index < tools.size(); ++index) {
        const policy::ToolSetting& setting = settings.at(index);
        if (setting.state == policy::ToolState::Custom && setting.checks) {
            m_lastCustomChecks.insert({m_draft.path(), tools[index]}, *setting.checks);
        }
        // Choosing the present state again must not wipe a message.
        if (setting.state != state || (!setting.checks && state != policy::ToolState::Hide)) {
            changing << tools[index];
        }
    }
    if (changing.isEmpty()) {
        return;
    }
    m_draft.edit(tr("set to %1").arg(policy::describe(state)), [&](policy::Policy& policy) {
        policy::setState(policy, changing, state, toolNamesOf(m_catalog));
        if (state == policy::ToolState::Custom) {
            makeCustom(policy, changing);
        }
    });
}

void ToolEdits::makeCustom(policy::Policy& policy, const QStringList& tools) const {
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(policy, tools);
    QStringList fresh;
    for (qsizetype index = 0; index < tools.size(); ++index) {
        if (settings.at(index).state == policy::ToolState::Custom) {
            continue;
        }
        if (const auto last = m_lastCustomChecks.find({m_draft.path(), tools[index]});
            last != m_lastCustomChecks.end()) {
            policy::editChecks(policy, tools[index]) = *last;
        } else {
            fresh << tools[index];
        }
    }
    policy::setRate(policy, fresh, policy::Rate{startingRate}, toolNamesOf(m_catalog));
}

void ToolEdits::setRate(const QStringList& tools, std::optional<policy::Rate> rate) {
    m_draft.edit(rate ? tr("set a rate limit") : tr("remove a rate limit"), [&](policy::Policy& policy) {
        policy::setRate(policy, tools, rate, toolNamesOf(m_catalog));
    });
}

} // namespace toolsluice::gui
