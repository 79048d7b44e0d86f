#include "gui/pages/policy/server_wide_settings.h"

#include "gui/pages/policy/defaults_card.h"
#include "gui/rules/words.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QCheckBox>
#include <QVBoxLayout>

namespace toolsluice::gui {

ServerWideSettings::ServerWideSettings(PolicyDraft& draft, QWidget* parent)
    : QWidget(parent), m_draft(draft) {
    auto* resources = new FlowLayout;
    resources->addWidget(plainLabel(tr("Its resources are")));
    resources->addWidget(
        makePermissionPicker(draft, &policy::Policy::resources, "resources", tr("Resources")));
    auto* prompts = new FlowLayout;
    prompts->addWidget(plainLabel(tr("Its prompts are")));
    prompts->addWidget(makePermissionPicker(draft, &policy::Policy::prompts, "prompts", tr("Prompts")));

    QVBoxLayout* column = fillWithCard(this);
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
