#include "gui/pages/policy/draft_warnings.h"

#include "core/platform/background.h"
#include "gui/state/policy_draft.h"

namespace toolsluice::gui {

DraftWarnings::DraftWarnings(const PolicyDraft& draft, const ToolCatalog& catalog, QObject* parent)
    : QObject(parent), m_draft(draft), m_catalog(catalog) {
    connect(&draft, &PolicyDraft::changed, this, &DraftWarnings::review);
    connect(&catalog, &ToolCatalog::toolsChanged, this, &DraftWarnings::takeTools);
    takeTools();
}

void DraftWarnings::takeTools() {
    std::vector<policy::KnownTool> tools;
    tools.reserve(m_catalog.tools().size());
    for (const policy::BadgedTool& badged : m_catalog.badgedTools()) {
        tools.push_back({badged.name, m_catalog.find(badged.name)->tool.inputSchema,
                         risk::severityOf(badged.category) == risk::Severity::Critical});
    }
    m_tools = std::make_shared<const std::vector<policy::KnownTool>>(std::move(tools));
    review();
}

void DraftWarnings::review() {
    m_isOvertaken = std::exchange(m_isRunning, true);
    if (m_isOvertaken) {
        return;
    }
    platform::inBackground(
        this,
        [reviewed = m_draft.policy(), tools = m_tools] { return policy::findWarnings(reviewed, *tools); },
        [this](std::vector<policy::Warning> warnings) {
            m_isRunning = false;
            if (m_isOvertaken) {
                review();
                return;
            }
            m_warnings = std::move(warnings);
            emit changed();
        });
}

} // namespace toolsluice::gui
