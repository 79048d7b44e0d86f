#include "gui/pages/policy/guardrails/shared_policies.h"

#include "core/platform/paths.h"
#include "gui/pages/policy/guardrails/guardrail_edits.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/chip.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/prompts.h"

namespace toolsluice::gui {

SharedPolicies::SharedPolicies(GuardrailEdits& edits)
    : m_edits(edits), m_flow(new FlowLayout(this, 7)),
      m_label(plainLabel(tr("Also in force:"), TextStyle::Caption)) {
    setObjectName("sharedPolicies");
    QPushButton* choose = makeButton(tr("Add a shared policy…"), "addSharedPolicy", ButtonStyle::Link);
    choose->setFont(smallFont());
    choose->setToolTip(tr("A policy file, such as your team's, that every call must pass as well"));
    m_flow->addWidget(m_label);
    m_flow->addWidget(choose);
    m_label->hide();

    connect(choose, &QPushButton::clicked, this, [this] {
        choosePath(this,
                   {PathKind::FileToOpen, tr("Add a shared policy"), platform::homeFolder(),
                    tr("Policies (*.json);;All files (*)")},
                   [this](const QString& file) { add(file); });
    });
    connect(&edits.draft(), &PolicyDraft::changed, this, &SharedPolicies::listFiles);
    listFiles();
}

void SharedPolicies::listFiles() {
    constexpr qsizetype mostShown = 40;
    const QStringList& files = m_edits.draft().policy().extends;
    if (std::exchange(m_shown, files) == files) {
        return;
    }
    std::ranges::for_each(std::exchange(m_chips, {}), retire);
    for (const QString& file : files.mid(0, mostShown)) {
        auto* chip = new Chip(file, Chip::Kind::Code, true);
        connect(chip, &Chip::removed, this, [this, file] { m_edits.stopExtending(file); });
        m_chips << chip;
        m_flow->insertWidget(static_cast<int>(m_chips.size()), chip);
        chip->show();
    }
    m_label->setVisible(!files.isEmpty());
}

void SharedPolicies::add(const QString& file) {
    const QString entry = m_edits.draft().layers().entryFor(file);
    if (const auto readable = m_edits.draft().layers().shared({entry})) {
        m_edits.extend(entry);
    } else {
        tell(this, tr("The policy was not added"), readable.error().message);
    }
}

} // namespace toolsluice::gui
