#include "gui/pages/activity/next_time.h"

#include "core/store/log/log_learning.h"
#include "gui/pages/activity/amend_dialog.h"
#include "gui/widgets/flow_layout.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>

namespace toolsluice::gui {

NextTime::NextTime(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      m_workspace(workspace), m_buttons{{policy::Verdict::Allow,
                                         makeButton(tr("Allow calls like this…"), "allowAlike")},
                                        {policy::Verdict::Deny,
                                         makeButton(tr("Block calls like this…"), "blockAlike")},
                                        {policy::Verdict::Ask, makeButton(tr("Ask me…"), "askAlike")}},
      m_copy(makeButton(tr("Copy as test case"), "copyCase")), m_note(paragraph({}, TextStyle::Caption)) {
    auto* buttons = new FlowLayout;
    buttons->setContentsMargins(0, 0, 0, 0);
    for (const auto& [wanted, button] : m_buttons) {
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, verdict = wanted] { propose(verdict); });
    }
    buttons->addWidget(m_copy);
    connect(m_copy, &QPushButton::clicked, this, &NextTime::copyCase);
    m_note->setObjectName("nextTimeNote");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 10, 0, 0);
    column->setSpacing(6);
    column->addWidget(plainLabel(tr("Next time"), TextStyle::Section));
    column->addLayout(buttons);
    column->addWidget(m_note);
}

void NextTime::showRow(const store::LogRow& row, bool hasRuleChanged) {
    m_row = row;
    m_hasRuleChanged = hasRuleChanged;
    const Result<> amendable = store::checkAmendable(row);
    for (const auto& [wanted, button] : m_buttons) {
        button->setVisible(amendable && wanted != store::policyVerdict(row));
    }
    m_copy->setVisible(!row.tool.isEmpty());
    m_note->setText(amendable ? QString() : amendable.error().message);
    m_note->setVisible(!amendable);
}

void NextTime::propose(policy::Verdict wanted) {
    const policy::AmendRequest request{.wanted = wanted,
                                       .fullLimit = m_hasRuleChanged ? QString() : m_row.rule};
    auto* dialog = new AmendDialog(m_workspace, m_row, request, window());
    connect(dialog, &AmendDialog::applied, this, &NextTime::amended);
    dialog->open();
}

void NextTime::copyCase() {
    QApplication::clipboard()->setText(QString::fromLatin1(store::toCheckCase(m_row)) + '\n');
    m_note->setText(tr("Copied. Add the line to a file of calls for “toolsluice check”."));
    m_note->show();
}

} // namespace toolsluice::gui
