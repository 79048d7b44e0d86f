#include "gui/pages/policy/defaults_card.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/elided_label.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>

namespace toolsluice::gui {

QWidget* makePermissionPicker(PolicyDraft& draft, policy::Permission policy::Policy::*field,
                              const QString& objectName, const QString& accessibleName) {
    auto* picker = new WordPicker(objectName, accessibleName);
    picker->addItems({DefaultsCard::tr("allowed"), DefaultsCard::tr("denied")});
    const auto follow = [&draft, picker, field] {
        picker->setCurrentIndex(draft.policy().*field == policy::Permission::Allow ? 0 : 1);
    };
    QObject::connect(&draft, &PolicyDraft::changed, picker, follow);
    QObject::connect(picker, &QComboBox::activated, &draft, [&draft, field](int index) {
        draft.edit(DefaultsCard::tr("change a default"), [&](policy::Policy& policy) {
            policy.*field = index == 0 ? policy::Permission::Allow : policy::Permission::Deny;
        });
    });
    follow();
    return picker;
}

DefaultsCard::DefaultsCard(PolicyDraft& draft, QWidget* parent)
    : QWidget(parent), m_draft(draft), m_summary(new ElidedLabel(TextStyle::Body)) {
    auto* sentence = new FlowLayout;
    sentence->addWidget(plainLabel(tr("Any other tool, including new ones, is")));
    sentence->addWidget(
        makePermissionPicker(draft, &policy::Policy::unlisted, "default", tr("Any other tool")));

    m_summary->setObjectName("allToolsSummary");
    QPushButton* edit = makeButton(tr("Edit…"), "editAllTools", ButtonStyle::Link);
    edit->setAccessibleName(tr("Edit the rules for all tools"));
    auto* allTools = new QHBoxLayout;
    allTools->addWidget(m_summary);
    allTools->addWidget(edit);
    allTools->addStretch();

    QVBoxLayout* column = fillWithCard(this);
    column->addLayout(sentence);
    column->addLayout(allTools);

    connect(edit, &QPushButton::clicked, this, &DefaultsCard::allToolsRequested);
    connect(&draft, &PolicyDraft::changed, this, &DefaultsCard::summarise);
    summarise();
}

void DefaultsCard::summarise() {
    const policy::Policy& policy = m_draft.policy();
    QStringList parts;
    if (policy.hide.contains("*")) {
        parts << tr("hidden");
    }
    if (!policy.allTools.isEmpty()) {
        parts << policy::summarise({policy::ToolState::Custom, &policy.allTools});
    }
    if (policy.resources == policy::Permission::Deny) {
        parts << tr("no resources");
    }
    if (policy.prompts == policy::Permission::Deny) {
        parts << tr("no prompts");
    }
    m_summary->setText(tr("All tools together: %1")
                           .arg(parts.isEmpty() ? tr("no further rules") : visibleText(parts.join(" · "))));
}

} // namespace toolsluice::gui
