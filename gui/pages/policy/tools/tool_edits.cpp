#include "gui/pages/policy/tools/tool_edits.h"

#include "core/policy/explain/describe.h"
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

QStringList stateLabels() {
    QStringList labels;
    for (const policy::ToolState state : policy::toolStates) {
        labels << policy::describe(state);
    }
    return labels;
}

QList<Tone> stateTones() {
    return {Tone::Good, Tone::Warning, Tone::Danger, Tone::Neutral};
}

void ToolEdits::setState(const QStringList& tools, policy::ToolState state) {
    m_draft.edit(tr("set to %1").arg(policy::describe(state)), [&](policy::Policy& policy) {
        policy::setState(policy, tools, state, toolNamesOf(m_catalog));
    });
}

void ToolEdits::setRate(const QStringList& tools, std::optional<policy::Rate> rate) {
    m_draft.edit(rate ? tr("set a rate limit") : tr("remove a rate limit"),
                 [&](policy::Policy& policy) { policy::setRate(policy, tools, rate); });
}

} // namespace toolsluice::gui
