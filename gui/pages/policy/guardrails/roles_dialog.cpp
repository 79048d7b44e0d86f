#include "gui/pages/policy/guardrails/roles_dialog.h"

#include "core/base/text.h"
#include "core/policy/model/names.h"
#include "gui/pages/policy/guardrails/guardrail_words.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeWidget>

namespace toolsluice::gui {

namespace {

/// The role that brings an argument of `tool` under the guardrail.
effects::Role roleUnder(policy::GuardrailKind kind, const QString& tool) {
    using effects::Role;
    constexpr std::array roles{Role::Write, Role::Write, Role::Command, Role::Sql,
                               Role::Url,   Role::Repo,  Role::Branch,  Role::Recipient};
    return kind == policy::GuardrailKind::Files && effects::ToolName(tool).isRead()
               ? Role::Read
               : roles.at(static_cast<std::size_t>(kind));
}

} // namespace

RolesDialog::RolesDialog(const GuardrailEdits& edits, policy::GuardrailKind kind, QWidget* parent)
    : Sheet(tr("What “%1” covers").arg(wordsFor(kind).title), "rolesDialog", parent, 700), m_edits(edits),
      m_kind(kind), m_arguments(argumentsOf(edits.catalog(), edits.draft().policy())),
      m_list(new QTreeWidget), m_role(new WordPicker("role", tr("What the selected argument holds"))) {
    auto* search = new QLineEdit;
    search->setObjectName("searchArguments");
    search->setAccessibleName(tr("Search the arguments"));
    search->setPlaceholderText(tr("Search tools and arguments"));
    m_list->setObjectName("arguments");
    m_list->setAccessibleName(tr("Arguments, ticked if they are covered"));
    m_list->setHeaderLabels({tr("Tool"), tr("Argument"), tr("Holds")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setMinimumHeight(320);
    m_list->header()->setSectionResizeMode(QHeaderView::Stretch);
    for (const effects::Role role : effects::allRoles) {
        m_role->addItem(labelOf(role));
    }
    m_role->setPlaceholderText(tr("Not known"));
    auto* sentence = new QHBoxLayout;
    sentence->addWidget(plainLabel(tr("The selected argument holds")));
    sentence->addWidget(m_role);
    sentence->addStretch();

    body()->addWidget(paragraph(tr("The guardrail judges each ticked argument. Tick one that it misses, or "
                                   "untick one that holds something else. This changes your draft."),
                                TextStyle::Muted));
    body()->addWidget(search);
    body()->addWidget(m_list, 1);
    body()->addLayout(sentence);
    addCancelButton(tr("Done"));
    listArguments();

    connect(search, &QLineEdit::textChanged, this, &RolesDialog::filter);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &RolesDialog::showCurrent);
    connect(m_list, &QTreeWidget::itemChanged, this, &RolesDialog::takeTick);
    connect(m_role, &QComboBox::activated, this,
            [this](int index) { setRole(m_list->currentItem(), effects::allRoles.at(index)); });
}

void RolesDialog::listArguments() {
    constexpr qsizetype longestName = 200;
    // A policy has no way to name these.
    std::erase_if(m_arguments, [](const ToolArgument& argument) {
        return argument.tool == "*" || !policy::isAddressable({argument.path});
    });
    std::stable_partition(m_arguments.begin(), m_arguments.end(),
                          [this](const ToolArgument& argument) { return covers(m_kind, argument.role); });
    QList<QTreeWidgetItem*> items;
    for (const ToolArgument& argument : m_arguments) {
        auto* item = new QTreeWidgetItem({visibleText(shortened(argument.tool, longestName)),
                                          visibleText(shortened(argument.name(), longestName))});
        item->setData(0, Qt::UserRole, items.size());
        item->setSizeHint(0, {0, fontMetrics().height() + 10});
        for (const int column : {0, 1}) {
            item->setFont(column, monoFont());
            item->setToolTip(column, plainToolTip(item->text(column)));
        }
        showRole(item);
        items << item;
    }
    m_list->addTopLevelItems(items);
    m_list->setCurrentItem(items.value(0));
    showCurrent();
}

ToolArgument& RolesDialog::argumentOf(const QTreeWidgetItem* item) {
    return m_arguments.at(item->data(0, Qt::UserRole).toULongLong());
}

void RolesDialog::showRole(QTreeWidgetItem* item) {
    const QSignalBlocker isOurOwnChange(m_list);
    const std::optional<effects::Role> role = argumentOf(item).role;
    // A tick on another card must not stop a command from being read as one.
    const bool isFixed = role == effects::Role::Command && m_kind != policy::GuardrailKind::Commands;
    item->setFlags(item->flags().setFlag(Qt::ItemIsUserCheckable, !isFixed));
    item->setCheckState(0, covers(m_kind, role) ? Qt::Checked : Qt::Unchecked);
    item->setText(2, role ? labelOf(*role) : QString());
}

void RolesDialog::showCurrent() {
    const QTreeWidgetItem* item = m_list->currentItem();
    const std::optional<effects::Role> role = item ? argumentOf(item).role : std::nullopt;
    m_role->setEnabled(item != nullptr);
    m_role->setCurrentIndex(role ? static_cast<int>(*role) : -1);
    m_role->setMinimumWidth(m_role->fontMetrics().horizontalAdvance(labelOf(effects::Role::Owner)) + 32);
}

void RolesDialog::filter(const QString& text) {
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = m_list->topLevelItem(row);
        item->setHidden(!(item->text(0) + ' ' + item->text(1)).contains(text.trimmed(), Qt::CaseInsensitive));
    }
}

void RolesDialog::takeTick(QTreeWidgetItem* item) {
    // A file that is not changed is still read.
    const effects::Role unticked =
        m_kind == policy::GuardrailKind::Writes ? effects::Role::Read : effects::Role::None;
    setRole(item, item->checkState(0) == Qt::Checked ? roleUnder(m_kind, argumentOf(item).tool) : unticked);
}

void RolesDialog::setRole(QTreeWidgetItem* item, effects::Role role) {
    argumentOf(item).role = role;
    m_edits.setRole(argumentOf(item));
    showRole(item);
    showCurrent();
}

} // namespace toolsluice::gui
