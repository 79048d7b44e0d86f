#include "gui/pages/policy/warning_notice.h"

#include "core/base/text.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/widgets/controls.h"

#include <QMenu>

namespace toolsluice::gui {

namespace {

QString warningLine(const policy::Warning& warning, qsizetype maxLength) {
    const bool namesItsTool = !warning.tool || warning.message.contains('"' + *warning.tool + '"');
    return shortened(namesItsTool ? warning.message : *warning.tool + ": " + warning.message, maxLength);
}

} // namespace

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
