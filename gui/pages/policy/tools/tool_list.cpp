#include "gui/pages/policy/tools/tool_list.h"

#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/changes_dialog.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "gui/rules/budgets.h"
#include "gui/rules/literals.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/risk_badge.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPainter>
#include <QShortcut>
#include <QVBoxLayout>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// Returns no sentence for 0, `one` for 1, and otherwise `many` with the count in place of %1.
QStringList countedSentence(qsizetype count, const QString& one, const QString& many) {
    if (count == 0) {
        return {};
    }
    return {count == 1 ? one : many.arg(count)};
}

void showChangeCounts(Banner& banner, const ToolCatalog& catalog) {
    const store::ToolChanges& unreviewed = catalog.unreviewed();
    const qsizetype withheld =
        std::ranges::count_if(unreviewed.changes, [&](const store::ToolChange& change) {
            return catalog.reasonToWithhold(change).has_value();
        });
    const QStringList sentences =
        countedSentence(withheld, Banner::tr("1 tool is withheld until you accept its change."),
                        Banner::tr("%L1 tools are withheld until you accept their changes.")) +
        countedSentence(std::ssize(unreviewed.changes) - withheld,
                        Banner::tr("1 tool has changed and keeps working."),
                        Banner::tr("%L1 tools have changed and keep working.")) +
        countedSentence(unreviewed.newTools.size(), Banner::tr("1 tool is new."),
                        Banner::tr("%L1 tools are new."));
    if (sentences.isEmpty()) {
        banner.hide();
        return;
    }
    const Tone tone = unreviewed.changes.empty() ? Tone::Accent : Tone::Warning;
    banner.showMessage(withheld > 0 ? Tone::Danger : tone, sentences.join(' '));
}

bool stopsEveryCall(const policy::RuleSet& checks) {
    const auto hasNoConditions = [](const policy::Rule& rule) { return rule.conditions.empty(); };
    return std::ranges::any_of(checks.rules(policy::RuleKind::DenyIf), hasNoConditions) ||
           std::ranges::any_of(checks.rules(policy::RuleKind::AskIf), hasNoConditions);
}

std::optional<risk::Exposure> exposureUnder(const policy::Policy& policy, const ToolCatalog& catalog) {
    if (stopsEveryCall(policy.allTools)) {
        return std::nullopt;
    }
    const std::vector<policy::ToolSetting> settings = policy::settingsOf(policy, toolNamesOf(catalog));
    std::vector<risk::ToolFlows> allowed;
    for (std::size_t at = 0; at < settings.size(); ++at) {
        const policy::ToolSetting& setting = settings[at];
        const bool isOpenCustom = setting.state == policy::ToolState::Custom &&
                                  !(setting.checks && stopsEveryCall(*setting.checks));
        if (setting.state == policy::ToolState::Allow || isOpenCustom) {
            allowed.push_back({catalog.tools()[at].tool.name, catalog.tools()[at].flows});
        }
    }
    return risk::findExposure(allowed);
}

/// Warns when the tools that the draft lets through can together leak private data.
QWidget* makeExposureBanner(const PolicyDraft& draft, const ToolCatalog& catalog, QWidget* parent) {
    auto* banner = new Banner(parent);
    banner->setObjectName("exposure");
    QPushButton* explain =
        banner->addButton(Banner::tr("Which tools?"), "explainExposure", ButtonStyle::Link);
    QObject::connect(explain, &QPushButton::clicked, banner, [&draft, &catalog, parent] {
        if (const auto exposure = exposureUnder(draft.policy(), catalog)) {
            tell(parent, Banner::tr("A way for data to leak"), exposure->message());
        }
    });
    const auto follow = [banner, &draft, &catalog] {
        if (exposureUnder(draft.policy(), catalog)) {
            banner->showMessage(Tone::Warning, Banner::tr("The allowed tools can read private data, take in "
                                                          "untrusted content and send data out."));
        } else {
            banner->hide();
        }
    };
    QObject::connect(&draft, &PolicyDraft::changed, banner, follow);
    QObject::connect(&catalog, &ToolCatalog::toolsChanged, banner, follow);
    follow();
    return banner;
}

/// Room around the badge for its ring.
constexpr QMargins chipRing(2, 2, 2, 2);

} // namespace

QWidget* makeChangesBanner(ToolCatalog& catalog, QWidget* parent) {
    auto* banner = new Banner(parent);
    banner->setObjectName("toolChanges");
    QPushButton* seen = banner->addButton(Banner::tr("Mark as seen"), "markNewSeen");
    QPushButton* review = banner->addButton(Banner::tr("Review…"), "reviewChanges");
    QObject::connect(seen, &QPushButton::clicked, banner,
                     [&catalog] { catalog.accept({.newTools = catalog.unreviewed().newTools}); });
    QObject::connect(review, &QPushButton::clicked, banner,
                     [&catalog, parent] { (new ChangesDialog(catalog, std::nullopt, parent))->open(); });
    const auto follow = [banner, seen, review, &catalog] {
        seen->setVisible(catalog.unreviewed().changes.empty());
        review->setVisible(!catalog.unreviewed().changes.empty());
        showChangeCounts(*banner, catalog);
    };
    QObject::connect(&catalog, &ToolCatalog::toolsChanged, banner, follow);
    follow();
    return banner;
}

CategoryChip::CategoryChip(risk::Category category, QWidget* parent)
    : QAbstractButton(parent), m_category(category) {
    setObjectName("filter" + risk::nameOf(category));
    setAccessibleName(tr("Show only %1 tools").arg(categoryLabel(category)));
    setToolTip(accessibleName());
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

void CategoryChip::setCount(qsizetype count) {
    setText(QString::number(count) + ' ' + categoryLabel(m_category));
    setChecked(isChecked() && count > 0);
    setVisible(count > 0);
}

QSize CategoryChip::sizeHint() const {
    return badgeSize(text()).grownBy(chipRing);
}

void CategoryChip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintBadge(painter, rect().marginsRemoved(chipRing), m_category, text());
    if (isChecked() || hasFocus()) {
        const QRectF ring = QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5);
        const QColor color = hasFocus() ? theme().focus() : theme().colors(toneOf(m_category)).text;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(color, 1.6, isChecked() ? Qt::SolidLine : Qt::DotLine));
        painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2);
    }
}

BulkBar::BulkBar(QWidget* parent) : QWidget(parent), m_count(plainLabel({}, TextStyle::Strong)) {
    setObjectName("bulkBar");
    QVBoxLayout* column = fillWithCard(this);
    setTone(column->parentWidget(), Tone::Accent);
    column->addLayout(makeStateLine());
    column->addLayout(makeRateLine());
    hide();
}

void BulkBar::setCount(qsizetype count) {
    m_count->setText(tr("%1 tools selected").arg(count));
    setVisible(count > 1);
}

FlowLayout* BulkBar::makeStateLine() {
    using policy::ToolState;
    auto* line = new FlowLayout;
    m_count->setContentsMargins(0, 0, 6, 0);
    line->addWidget(m_count);
    for (const auto& [state, name] : {std::pair{ToolState::Allow, "bulkAllow"},
                                      {ToolState::Ask, "bulkAsk"},
                                      {ToolState::Deny, "bulkDeny"},
                                      {ToolState::Hide, "bulkHide"}}) {
        QPushButton* button = makeButton(policy::describe(state), name);
        connect(button, &QPushButton::clicked, this, [this, chosen = state] { emit stateChosen(chosen); });
        line->addWidget(button);
    }
    return line;
}

FlowLayout* BulkBar::makeRateLine() {
    auto* max = new WordField("bulkMax", tr("Most calls for each tool"), showNumber(startingRate));
    auto* window = new WordPicker("bulkWindow", tr("Window"));
    for (const Duration length : policy::namedWindows) {
        window->addItem(policy::describeWindow(length));
    }
    QPushButton* set = makeButton(tr("Set limit"), "bulkSetRate");
    QPushButton* remove = makeButton(tr("Remove limit"), "bulkRemoveRate", ButtonStyle::Link);
    connect(max, &QLineEdit::textChanged, this, [max, set](const QString& text) {
        set->setEnabled(readNumber(text).value_or(-1) >= 0);
        setInvalid(max, !set->isEnabled());
    });
    connect(max, &QLineEdit::returnPressed, set, &QPushButton::click);
    connect(set, &QPushButton::clicked, this, [this, max, window] {
        emit rateChosen(policy::Rate{readNumber(max->text()).value_or(0),
                                     policy::namedWindows.at(window->currentIndex())});
    });
    connect(remove, &QPushButton::clicked, this, [this] { emit rateChosen(std::nullopt); });

    auto* line = new FlowLayout;
    for (QWidget* word :
         QWidgetList{plainLabel(tr("Each at most")), max, plainLabel(tr("calls per")), window, set, remove}) {
        line->addWidget(word);
    }
    return line;
}

ToolList::ToolList(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent)
    : QWidget(parent), m_edits(draft, catalog), m_model(new ToolModel(draft, catalog, this)),
      m_filter(new ToolFilter(*m_model, this)), m_search(new QLineEdit), m_table(new ToolTable(*m_filter)),
      m_noMatch(makeNoMatchLine()), m_bulkBar(new BulkBar(this)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(8);
    column->addWidget(makeChangesBanner(catalog, this));
    column->addLayout(makeFilterRow());
    // The table takes all the room that it has rows for.
    column->addWidget(m_table, 10'000);
    column->addWidget(m_noMatch);
    column->addStretch(1);
    column->addWidget(m_bulkBar);
    column->addWidget(makeExposureBanner(draft, catalog, this));

    connect(m_model, &ToolModel::modelReset, this, &ToolList::takeRows);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ToolList::takeSelection);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ToolList::takeSelection);
    connect(m_table, &ToolTable::stateChosen, this,
            [this](const QStringList& tools, policy::ToolState state) { m_edits.setState(tools, state); });
    connect(m_bulkBar, &BulkBar::stateChosen, this,
            [this](policy::ToolState state) { m_edits.setState(m_table->selectedTools(), state); });
    connect(m_bulkBar, &BulkBar::rateChosen, this,
            [this](std::optional<policy::Rate> rate) { m_edits.setRate(m_table->selectedTools(), rate); });
    takeRows();
}

QLayout* ToolList::makeFilterRow() {
    m_search->setObjectName("toolSearch");
    m_search->setAccessibleName(tr("Search tools"));
    m_search->setPlaceholderText(tr("Search"));
    m_search->setClearButtonEnabled(true);
    m_search->setFixedWidth(128);
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_filter->setSearch(text);
        showFiltered();
    });
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_search, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    const auto enterList = [this] {
        m_table->setFocus();
        m_table->selectRow(0);
    };
    new QShortcut(Qt::Key_Down, m_search, m_table, enterList, Qt::WidgetShortcut);

    auto* row = new FlowLayout(nullptr, 4);
    row->addWidget(m_search);
    auto riskiestFirst = risk::categories;
    std::ranges::sort(riskiestFirst, std::greater(), riskRank);
    for (const risk::Category category : riskiestFirst) {
        auto* chip = new CategoryChip(category, this);
        connect(chip, &CategoryChip::toggled, this, &ToolList::takeChips);
        row->addWidget(chip);
        m_chips.push_back(chip);
    }
    row->addWidget(makeSortPicker());
    return row;
}

/// A table's header cannot be reached by keyboard, and a narrow table has no risk column.
QWidget* ToolList::makeSortPicker() {
    auto* picker = new WordPicker("toolSort", tr("Sort the tools"));
    picker->setFont(smallFont());
    picker->addItems({tr("By name"), tr("By risk"), tr("By rule")});
    QHeaderView* header = m_table->horizontalHeader();
    picker->setCurrentIndex(header->sortIndicatorSection());
    connect(header, &QHeaderView::sortIndicatorChanged, picker, &QComboBox::setCurrentIndex);
    connect(picker, &QComboBox::activated, this, [this](int column) {
        m_table->sortByColumn(column,
                              column == ToolModel::RiskColumn ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    return picker;
}

QWidget* ToolList::makeNoMatchLine() {
    auto* line = new QWidget;
    line->setObjectName("noMatch");
    QPushButton* clear = makeButton(tr("Show all tools"), "clearFilters", ButtonStyle::Link);
    connect(clear, &QPushButton::clicked, this, &ToolList::clearFilters);
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins(0, 18, 0, 18);
    row->addStretch();
    row->addWidget(plainLabel(tr("No tool matches."), TextStyle::Muted));
    row->addWidget(clear);
    row->addStretch();
    return line;
}

bool ToolList::isEmpty() const {
    return m_model->rows().empty();
}

QModelIndex ToolList::shownIndexOf(const QString& name) const {
    return m_filter->mapFromSource(m_model->indexOf(name));
}

void ToolList::setCurrentTool(const std::optional<QString>& name) {
    m_table->clearSelection();
    if (name && m_model->indexOf(*name).isValid()) {
        if (!shownIndexOf(*name).isValid()) {
            clearFilters();
        }
        m_table->selectRow(shownIndexOf(*name).row());
        m_table->scrollTo(shownIndexOf(*name));
    }
    if (std::exchange(m_current, name) != name) {
        emit currentToolChanged();
    }
}

void ToolList::takeRows() {
    for (CategoryChip* chip : m_chips) {
        chip->setCount(
            std::ranges::count(m_model->rows(), std::optional(chip->category()), &ToolModel::Row::category));
    }
    if (const QModelIndex index = m_current ? shownIndexOf(*m_current) : QModelIndex(); index.isValid()) {
        m_table->selectRow(index.row());
    } else if (m_current && !m_model->indexOf(*m_current).isValid()) {
        setCurrentTool(std::nullopt);
    }
    showFiltered();
    emit rowsChanged();
}

void ToolList::takeChips() {
    std::set<risk::Category> categories;
    for (const CategoryChip* chip : m_chips) {
        if (chip->isChecked()) {
            categories.insert(chip->category());
        }
    }
    m_filter->setCategories(std::move(categories));
    showFiltered();
}

void ToolList::takeSelection() {
    m_bulkBar->setCount(m_table->selectedTools().size());
    if (const std::optional<QString> tool = m_table->currentTool(); tool && tool != m_current) {
        m_current = tool;
        emit currentToolChanged();
    }
}

void ToolList::showFiltered() {
    m_noMatch->setVisible(m_filter->rowCount() == 0);
    m_bulkBar->setCount(m_table->selectedTools().size());
}

void ToolList::clearFilters() {
    m_search->clear();
    for (CategoryChip* chip : m_chips) {
        chip->setChecked(false);
    }
}

} // namespace toolsluice::gui
