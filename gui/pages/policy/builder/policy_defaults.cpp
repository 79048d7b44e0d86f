#include "gui/pages/policy/builder/policy_defaults.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QVBoxLayout>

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
    allTools->addSpacing(8);
    allTools->addWidget(edit);
    allTools->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 0, 0, 0);
    column->setSpacing(0);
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
        parts << policy::summariseChecks(policy.allTools, false);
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

ServerWideSettings::ServerWideSettings(PolicyDraft& draft, QWidget* parent)
    : QWidget(parent), m_draft(draft) {
    QVBoxLayout* column = fillWithCard(this);
    if (draft.isBuiltIn()) {
        // A hook meets no resource or prompt, and hides nothing.
        if (draft.policy().hide.contains("*")) {
            column->addWidget(makeHideAllBox());
        }
        column->addWidget(makeDescriptionField());
        return;
    }
    auto* resources = new FlowLayout;
    resources->addWidget(plainLabel(tr("Its resources are")));
    resources->addWidget(
        makePermissionPicker(draft, &policy::Policy::resources, "resources", tr("Resources")));
    auto* prompts = new FlowLayout;
    prompts->addWidget(plainLabel(tr("Its prompts are")));
    prompts->addWidget(makePermissionPicker(draft, &policy::Policy::prompts, "prompts", tr("Prompts")));

    column->addLayout(resources);
    column->addLayout(prompts);
    column->addWidget(makeHideAllBox());
    column->addWidget(makeDescriptionField());
}

QWidget* ServerWideSettings::makeHideAllBox() {
    auto* box = new QCheckBox(tr("Hide every tool, new ones too"));
    box->setObjectName("hideAll");
    const auto follow = [this, box] { box->setChecked(m_draft.policy().hide.contains("*")); };
    connect(&m_draft, &PolicyDraft::changed, box, follow);
    connect(box, &QCheckBox::clicked, this, [this](bool hidesAll) {
        m_draft.edit(hidesAll ? tr("hide every tool") : tr("stop hiding every tool"),
                     [&](policy::Policy& policy) {
                         policy.hide.removeAll("*");
                         if (hidesAll) {
                             policy.hide << "*";
                         }
                     });
    });
    follow();
    return box;
}

QWidget* ServerWideSettings::makeDescriptionField() {
    auto* field = new WordField("policyDescription", tr("Description of the policy"));
    field->setPlaceholderText(tr("What this policy is for"));
    const auto follow = [this, field] {
        if (const QString text = m_draft.policy().description.value_or(QString()); text != field->text()) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    };
    connect(&m_draft, &PolicyDraft::changed, field, follow);
    connect(field, &QLineEdit::textEdited, this, [this, field](const QString& text) {
        const auto change = [&](policy::Policy& policy) {
            policy.description = text.isEmpty() ? std::nullopt : std::optional(text);
        };
        m_draft.edit(tr("edit the description"), change, field);
    });
    follow();
    return field;
}

} // namespace toolsluice::gui
