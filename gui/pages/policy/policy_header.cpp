#include "gui/pages/policy/policy_header.h"

#include "core/base/text.h"
#include "gui/pages/policy/policy_exchange.h"
#include "gui/pages/policy/tools/preset_menu.h"
#include "gui/state/built_in.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QShortcut>

namespace toolsluice::gui {

namespace {

constexpr int widestServerName = 170;
constexpr int narrowestHeader = 700;

} // namespace

PolicyHeader::PolicyHeader(const QString& server, PolicyDraft& draft, ToolCatalog& catalog,
                           const PolicyExchange& exchange, QWidget* parent)
    : QWidget(parent), m_draft(draft), m_catalog(catalog), m_navigation(new QHBoxLayout),
      m_recommended(makeButton(withRoomForArrow(tr("Use recommended")), "useRecommended")),
      m_export(makeButton(tr("Export policy.json"), "export")),
      m_discard(makeButton(tr("Discard"), "discard")),
      m_apply(makeButton({}, "apply", ButtonStyle::Primary)) {
    auto* title = new ElidedLabel(TextStyle::Title);
    title->setObjectName("serverName");
    title->setText(draft.isForEveryServer()
                       ? tr("Every server")
                       : visibleText(builtInClientName(draft.workspace().config(), server).value_or(server)));
    m_presets = makePresetMenu(draft, catalog, this);
    m_recommended->setMenu(m_presets);
    title->setMaximumWidth(widestServerName);
    setMinimumWidth(narrowestHeader);
    // The count must not move the other buttons.
    m_apply->setFixedWidth(QFontMetrics(semibold(font())).horizontalAdvance(tr("Apply (%1)").arg(88)) + 26);

    QFrame* bar = makeSurface(Surface::Header);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(18, 0, 18, 0);
    row->setSpacing(8);
    row->addWidget(title);
    row->addLayout(m_navigation);
    row->addStretch();
    for (QPushButton* button : {m_recommended, m_export, makeMoreButton(exchange), m_discard, m_apply}) {
        row->addWidget(button);
    }
    auto* outer = new QHBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(bar);

    connect(m_export, &QPushButton::clicked, exchange.exportAction(), &QAction::trigger);
    connect(m_discard, &QPushButton::clicked, &draft, &PolicyDraft::discard);
    connect(m_apply, &QPushButton::clicked, this, &PolicyHeader::applyRequested);
    connect(new QShortcut(QKeySequence::Save, this), &QShortcut::activated, m_apply, &QPushButton::click);
    connect(&draft, &PolicyDraft::statusChanged, this, &PolicyHeader::showChanges);
    connect(&catalog, &ToolCatalog::stateChanged, this, &PolicyHeader::showCatalogState);
    connect(&catalog, &ToolCatalog::toolsChanged, this, &PolicyHeader::showCatalogState);
    showChanges();
    showCatalogState();
}

void PolicyHeader::addNavigation(QWidget* control) {
    m_navigation->addWidget(control);
}

QPushButton* PolicyHeader::makeMoreButton(const PolicyExchange& exchange) {
    QPushButton* button = makeMenuButton(tr("More"), "more");
    QMenu* menu = button->menu();
    QAction* presets = menu->addMenu(m_presets);
    menu->addActions(
        {exchange.openAction(), exchange.pasteAction(), exchange.exportAction(), exchange.portableAction()});
    QAction* discard = menu->addAction(tr("Discard the changes"), &m_draft, &PolicyDraft::discard);
    connect(menu, &QMenu::aboutToShow, discard,
            [this, discard] { discard->setEnabled(m_draft.isModified()); });
    const qsizetype firstForServer = menu->actions().size();
    menu->addSeparator();
    m_rescan = menu->addAction(tr("Scan for tools again"), &m_catalog, &ToolCatalog::scan);
    m_rescan->setObjectName("rescan");
    QAction* edit = menu->addAction(tr("Edit the server…"), this, &PolicyHeader::editServerRequested);
    edit->setObjectName("editServer");
    if (m_draft.isBuiltIn()) {
        menu->removeAction(m_rescan);
        menu->removeAction(edit);
    }
    menu->addAction(m_draft.isBuiltIn() ? tr("Remove from Toolsluice…") : tr("Remove the server…"), this,
                    &PolicyHeader::removeServerRequested)
        ->setObjectName("removeServer");
    if (m_draft.isForEveryServer()) {
        menu->removeAction(presets);
        for (QAction* action : menu->actions().mid(firstForServer)) {
            menu->removeAction(action);
        }
    }
    return button;
}

void PolicyHeader::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fitButtons();
}

/// A button that is hidden for lack of room is also in the More menu.
void PolicyHeader::fitButtons() {
    QLayout* row = m_apply->parentWidget()->layout();
    QList optional{m_export, m_discard, m_recommended};
    if (m_draft.isForEveryServer()) {
        optional.takeLast()->hide();
    }
    const auto roomFor = [row](const QPushButton* button) {
        return button->sizeHint().width() + row->spacing();
    };
    int excess = row->sizeHint().width() - width();
    for (const QPushButton* button : optional) {
        excess += button->isHidden() ? roomFor(button) : 0;
    }
    for (QPushButton* button : optional) {
        button->setVisible(excess <= 0);
        excess -= roomFor(button);
    }
}

void PolicyHeader::showChanges() {
    constexpr qsizetype changesListed = 12;
    const QStringList& changes = m_draft.changes();
    constexpr qsizetype largestCount = 99;
    m_apply->setText(changes.isEmpty()               ? tr("Apply")
                     : changes.size() > largestCount ? tr("Apply all")
                                                     : tr("Apply (%1)").arg(changes.size()));
    m_apply->setToolTip(plainToolTip(changes.mid(0, changesListed).join('\n') +
                                     (changes.size() > changesListed ? "\n…" : "")));
    m_apply->setEnabled(m_draft.hasSomethingToApply() && !m_draft.isSaving());
    m_discard->setEnabled(m_draft.isModified() && !m_draft.isSaving());
    fitButtons();
}

void PolicyHeader::showCatalogState() {
    m_recommended->setEnabled(!m_catalog.tools().empty());
    m_presets->setEnabled(m_recommended->isEnabled());
    m_rescan->setEnabled(m_catalog.state() != ToolCatalog::State::Scanning);
}

} // namespace toolsluice::gui
