#include "gui/pages/policy/builder/policy_builder.h"

#include "gui/pages/policy/builder/detail_panel.h"
#include "gui/pages/policy/builder/discovery_views.h"
#include "gui/pages/policy/builder/policy_defaults.h"
#include "gui/pages/policy/builder/rule_advisor.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/tools/tool_list.h"
#include "gui/pages/policy/tools/tool_notices.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/notice_bar.h"

#include <QBoxLayout>
#include <QSplitter>

namespace toolsluice::gui {

namespace {

constexpr int narrowestToolList = 420;
constexpr int narrowestPanel = 325;
constexpr int panelPercent = 38;

} // namespace

PolicyBuilder::PolicyBuilder(PolicyDraft& draft, ToolCatalog& catalog, const DraftWarnings& warnings,
                             QWidget* parent)
    : QWidget(parent), m_draft(draft), m_catalog(catalog), m_warnings(warnings),
      m_noticeRoom(new QWidget(this)), m_notices(new NoticeBar(m_noticeRoom)),
      m_list(new ToolList(draft, m_catalog)), m_placeholder(new DiscoveryPlaceholder(m_catalog)),
      m_panelFrame(makeSurface(Surface::Panel)), m_panel(new DetailPanel(draft, m_catalog)) {
    auto* defaults = new DefaultsCard(draft);
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins(16, 10, 14, 8);
    column->setSpacing(6);
    column->addWidget(m_list, 1);
    column->addWidget(m_placeholder, 1);
    column->addWidget(m_noticeRoom);
    (new QVBoxLayout(m_noticeRoom))->setContentsMargins(0, 0, 0, 0);
    m_noticeRoom->layout()->addWidget(m_notices);
    column->addWidget(defaults);
    auto* warningNotice = new WarningNotice(warnings, this);
    auto* discovery = new DiscoveryBanner(m_catalog, this);
    for (Banner* notice :
         std::initializer_list<Banner*>{discovery, makeChangesBanner(m_catalog, this), warningNotice,
                                        makeExposureBanner(draft, m_catalog, this)}) {
        addNotice(notice);
    }

    auto* panelColumn = new QVBoxLayout(m_panelFrame);
    panelColumn->setContentsMargins(0, 0, 0, 0);
    panelColumn->addWidget(m_panel);
    m_panelFrame->setMinimumWidth(narrowestPanel);

    left->setMinimumWidth(narrowestToolList);
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(left);
    splitter->addWidget(m_panelFrame);
    // Sizes too large for any window act as proportions.
    splitter->setSizes({100 * (100 - panelPercent), 100 * panelPercent});

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(splitter);

    connect(warningNotice, &WarningNotice::chosen, this, [this](const policy::Warning& warning) {
        if (warning.tool) {
            showTool(warning.tool);
        }
        emit ruleRequested(warning.pointer);
    });
    connect(defaults, &DefaultsCard::allToolsRequested, this, [this] { showTool(std::nullopt); });
    connect(m_placeholder, &DiscoveryPlaceholder::editServerRequested, this,
            &PolicyBuilder::editServerRequested);
    connect(m_list, &ToolList::currentToolChanged, this, &PolicyBuilder::showCurrentTool);
    connect(m_list, &ToolList::rowsChanged, this, &PolicyBuilder::showRows);
    connect(&m_catalog, &ToolCatalog::stateChanged, this, &PolicyBuilder::showRows);
    connect(&m_catalog, &ToolCatalog::toolsChanged, this, &PolicyBuilder::showCurrentTool);
    showRows();
    adviseOnRules();
}

std::optional<QString> PolicyBuilder::currentTool() const {
    return m_list->currentTool();
}

void PolicyBuilder::showTool(const std::optional<QString>& name) {
    m_list->setCurrentTool(name);
    m_panelFrame->show();
}

void PolicyBuilder::showRule(const QString& pointer) {
    if (const auto address = addressAround(pointer)) {
        showTool(address->tool);
        m_panel->highlight(*address);
    } else if (pointer == "/default") {
        findChild<QWidget*>("default")->setFocus();
    } else if (pointer == "/resources" || pointer == "/prompts") {
        showTool(std::nullopt);
    }
}

void PolicyBuilder::addNotice(Banner* notice) {
    m_notices->addNotice(notice);
}

void PolicyBuilder::showRows() {
    const bool hasRows = !m_list->isEmpty() && m_catalog.state() != ToolCatalog::State::Loading;
    m_list->setVisible(hasRows);
    // The placeholder says what the notices would.
    m_noticeRoom->setVisible(hasRows);
    m_placeholder->setVisible(!hasRows);
    m_panelFrame->setVisible(hasRows);
}

void PolicyBuilder::showCurrentTool() {
    if (m_list->group().isEmpty()) {
        m_panel->showSubject(m_list->currentTool());
    } else {
        m_panel->showGroup(m_list->group());
    }
    adviseOnRules();
}

void PolicyBuilder::adviseOnRules() {
    if (RuleSetEditor* editor = m_panel->editor()) {
        new RuleAdvisor(*editor, m_draft, m_warnings);
    }
}

} // namespace toolsluice::gui
