#include "gui/pages/policy/draft_warnings.h"

#include "core/base/text.h"
#include "core/platform/background.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"

#include <QMenu>

namespace toolsluice::gui {

namespace {

QString warningLine(const policy::Warning& warning, qsizetype maxLength) {
    const bool namesItsTool = !warning.tool || warning.message.contains('"' + *warning.tool + '"');
    return shortened(namesItsTool ? warning.message : *warning.tool + ": " + warning.message, maxLength);
}

} // namespace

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
    m_isStale = std::exchange(m_isRunning, true);
    if (m_isStale) {
        return;
    }
    platform::inBackground(
        this,
        [reviewed = m_draft.policy(), tools = m_tools] { return policy::findWarnings(reviewed, *tools); },
        [this](std::vector<policy::Warning> warnings) {
            m_isRunning = false;
            if (m_isStale) {
                review();
                return;
            }
            m_warnings = std::move(warnings);
            emit changed();
        });
}

WarningNotice::WarningNotice(const DraftWarnings& warnings, QWidget* parent)
    : Banner(parent), m_warnings(warnings), m_list(addButton({}, "listWarnings")) {
    setObjectName("warningNotice");
    m_list->setMenu(new QMenu(m_list));
    connect(m_list->menu(), &QMenu::aboutToShow, this, &WarningNotice::listWarnings);
    connect(&warnings, &DraftWarnings::changed, this, &WarningNotice::refresh);
}

void WarningNotice::refresh() {
    constexpr qsizetype longestShown = 170;
    const std::vector<policy::Warning>& all = m_warnings.all();
    if (all.empty()) {
        hide();
        return;
    }
    m_list->setText(withRoomForArrow(all.size() == 1 ? tr("1 warning") : tr("%1 warnings").arg(all.size())));
    showMessage(Tone::Warning, visibleText(warningLine(all.front(), longestShown)));
}

void WarningNotice::listWarnings() {
    constexpr qsizetype mostListed = 25;
    constexpr qsizetype longestListed = 110;
    QMenu* menu = m_list->menu();
    menu->clear();
    for (const policy::Warning& warning : m_warnings.all()) {
        if (menu->actions().size() == mostListed) {
            menu->addAction(tr("The JSON tab marks the rest"))->setEnabled(false);
            break;
        }
        menu->addAction(withoutMnemonics(visibleText(warningLine(warning, longestListed))), this,
                        [this, warning] { emit chosen(warning); });
    }
}

} // namespace toolsluice::gui
