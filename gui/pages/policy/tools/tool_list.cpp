#include "gui/pages/policy/tools/tool_list.h"

#include "gui/pages/policy/tools/bulk_bar.h"
#include "gui/pages/policy/tools/category_chip.h"
#include "gui/pages/policy/tools/list_banners.h"
#include "gui/pages/policy/tools/tool_filter.h"
#include "gui/pages/policy/tools/tool_model.h"
#include "gui/pages/policy/tools/tool_table.h"
#include "gui/rules/words.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QShortcut>

namespace toolsluice::gui {

ToolList::ToolList(PolicyDraft& draft, ToolCatalog& catalog, QWidget* parent)
    : QWidget(parent), m_edits(draft, catalog), m_model(new ToolModel(draft, catalog, this)),
      m_filter(new ToolFilter(*m_model, this)), m_search(new QLineEdit), m_table(new ToolTable(*m_filter)),
      m_noMatch(makeNoMatchLine()), m_bulkBar(new BulkBar(this)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(8);
    column->addWidget(makeNewsBanner(catalog, this));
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
