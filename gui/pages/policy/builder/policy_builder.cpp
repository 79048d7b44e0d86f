#include "gui/pages/policy/builder/policy_builder.h"

#include "gui/pages/policy/builder/detail_panel.h"
#include "gui/pages/policy/builder/discovery_views.h"
#include "gui/pages/policy/builder/policy_defaults.h"
#include "gui/pages/policy/builder/rule_advisor.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/tools/tool_list.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"

#include <QBoxLayout>
#include <QSplitter>

namespace toolsluice::gui {

namespace {

constexpr int narrowestToolList = 440;
constexpr int narrowestPanel = 330;
constexpr int panelPercent = 38;

} // namespace

PolicyBuilder::PolicyBuilder(PolicyDraft& draft, ToolCatalog& catalog, const DraftWarnings& warnings,
                             QWidget* parent)
    : QWidget(parent), m_draft(draft), m_catalog(catalog), m_warnings(warnings), m_left(new QVBoxLayout),
      m_listPage(new QWidget), m_list(new ToolList(draft, m_catalog)),
      m_placeholder(new DiscoveryPlaceholder(m_catalog)), m_panelFrame(makeSurface(Surface::Panel)),
      m_panel(new DetailPanel(draft, m_catalog)) {
    auto* listColumn = new QVBoxLayout(m_listPage);
    listColumn->setContentsMargins(0, 0, 0, 0);
    listColumn->setSpacing(10);
    listColumn->addWidget(new DiscoveryBanner(m_catalog, m_listPage));
    listColumn->addWidget(m_list, 1);

    auto* defaults = new DefaultsCard(draft);
    m_left->setContentsMargins(18, 14, 18, 14);
    m_left->setSpacing(8);
    m_left->addWidget(m_listPage, 1);
    m_left->addWidget(m_placeholder, 1);
    m_left->addWidget(defaults);
    auto* warningNotice = new WarningNotice(warnings, this);
    addNotice(warningNotice);

    auto* panelColumn = new QVBoxLayout(m_panelFrame);
    panelColumn->setContentsMargins(0, 0, 0, 0);
    panelColumn->addWidget(m_panel);
    m_panelFrame->setMinimumWidth(narrowestPanel);

    auto* left = new QWidget;
    left->setLayout(m_left);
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

void PolicyBuilder::addNotice(QWidget* notice) {
    m_left->addWidget(notice);
}

void PolicyBuilder::showRows() {
    const bool hasRows = !m_list->isEmpty() && m_catalog.state() != ToolCatalog::State::Loading;
    m_listPage->setVisible(hasRows);
    m_placeholder->setVisible(!hasRows);
    m_panelFrame->setVisible(hasRows);
}

void PolicyBuilder::showCurrentTool() {
    m_panel->showSubject(m_list->currentTool());
    adviseOnRules();
}

void PolicyBuilder::adviseOnRules() {
    if (auto* editor = m_panel->findChild<RuleSetEditor*>()) {
        new RuleAdvisor(*editor, m_draft, m_warnings);
    }
}

} // namespace toolsluice::gui
