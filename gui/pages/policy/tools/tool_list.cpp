#include "gui/pages/policy/tools/tool_list.h"

#include "core/policy/explain/describe.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/state/tool_catalog.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/risk_badge.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPainter>
#include <QShortcut>
#include <QVBoxLayout>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// Room around the badge for its ring.
constexpr QMargins chipRing(2, 2, 2, 2);

} // namespace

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

ToolList::ToolList(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent)
    : QWidget(parent), m_edits(draft, catalog), m_model(new ToolModel(draft, catalog, this)),
      m_filter(new ToolFilter(*m_model, this)), m_search(new QLineEdit), m_table(new ToolTable(*m_filter)),
      m_noMatch(makeNoMatchLine()),
      m_state(new WordPicker("stateFilter", tr("Show only tools in this state"))) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(6);
    column->addLayout(makeFilterRow());
    // The table takes all the room that it has rows for.
    column->addWidget(m_table, 10'000);
    column->addWidget(m_noMatch);
    column->addStretch(1);

    connect(m_model, &ToolModel::modelReset, this, &ToolList::takeRows);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ToolList::takeSelection);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ToolList::takeSelection);
    connect(m_table, &ToolTable::stateChosen, this,
            [this](const QStringList& tools, policy::ToolState state) { m_edits.setState(tools, state); });
    takeRows();
}

QLayout* ToolList::makeFilterRow() {
    m_search->setObjectName("toolSearch");
    m_search->setAccessibleName(tr("Search tools"));
    m_search->setPlaceholderText(tr("Search"));
    m_search->setClearButtonEnabled(true);
    m_search->setFixedWidth(110);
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
    m_state->setFont(smallFont());
    m_state->addItems(QStringList{tr("Any state")} + stateLabels());
    connect(m_state, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_filter->setState(index > 0 ? std::optional(policy::toolStates.at(index - 1)) : std::nullopt);
        showFiltered();
    });
    row->addWidget(m_state);
    row->addWidget(makeSortPicker());
    auto riskiestFirst = risk::categories;
    std::ranges::sort(riskiestFirst, std::greater(), riskRank);
    for (const risk::Category category : riskiestFirst) {
        auto* chip = new CategoryChip(category, this);
        connect(chip, &CategoryChip::toggled, this, &ToolList::takeChips);
        row->addWidget(chip);
        m_chips.push_back(chip);
    }
    return row;
}

/// A table's header cannot be reached by keyboard, and a narrow table has no risk column.
QWidget* ToolList::makeSortPicker() {
    auto* picker = new WordPicker("toolSort", tr("Sort the tools"));
    picker->setFont(smallFont());
    picker->addItems({tr("By name"), tr("By risk"), tr("By state")});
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
    QStringList selected = m_table->selectedTools();
    const std::optional<QString> tool = m_table->currentTool();
    // One tool stays in the panel while a filter hides it.
    selected = selected.size() > 1 ? selected : QStringList();
    const bool hasGroupChanged = std::exchange(m_group, selected) != selected;
    if (hasGroupChanged || (tool && tool != m_current && m_group.isEmpty())) {
        m_current = tool ? tool : m_current;
        emit currentToolChanged();
    }
}

void ToolList::showFiltered() {
    m_noMatch->setVisible(m_filter->rowCount() == 0);
    takeSelection();
}

void ToolList::clearFilters() {
    m_search->clear();
    m_state->setCurrentIndex(0);
    for (CategoryChip* chip : m_chips) {
        chip->setChecked(false);
    }
}

} // namespace toolsluice::gui
