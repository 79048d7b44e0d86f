#include "gui/pages/clients/hook_card.h"

#include "core/base/text.h"
#include "gui/servers/hook_status.h"
#include "gui/state/built_in.h"
#include "gui/state/short_paths.h"
#include "gui/state/workspace.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>

namespace toolsluice::gui {

HookCard::HookCard(ClientSurvey& survey, const clients::Client& client)
    : m_survey(survey), m_server(builtInServerOf(client)), m_state(paragraph()), m_advice(paragraph()),
      m_update(makeButton(tr("Update…"), "updateHook:" + client.id)),
      m_policy(makeButton(tr("Policy"), "openPolicy:" + m_server)),
      m_switch(new SegmentedControl({tr("Off"), tr("On")})) {
    setObjectName("hookCard:" + client.id);
    setProperty("surface", "card");
    m_update->setAccessibleName(tr("Update the hook of %1").arg(client.name));
    m_policy->setAccessibleName(tr("Policy for the built-in tools of %1").arg(client.name));
    m_switch->setObjectName("hook:" + client.id);
    m_switch->setAccessibleName(tr("Protect the shell, file and web tools of %1").arg(client.name));

    auto* heading = new QHBoxLayout;
    heading->setSpacing(10);
    heading->addWidget(plainLabel(client.name, TextStyle::Strong), 1);
    heading->addWidget(m_update);
    heading->addWidget(m_policy);
    heading->addWidget(m_switch);
    makeInline(m_update);
    makeInline(m_policy);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 8, 12, 10);
    column->setSpacing(3);
    column->addLayout(heading);
    column->addWidget(m_state);
    column->addWidget(m_advice);

    connect(m_switch, &SegmentedControl::activated, this, [this, &client](int index) {
        refresh();
        if (index != m_switch->currentIndex()) {
            emit changeRequested(index == 1 ? clients::Action::Protect : clients::Action::Restore, &client);
        }
    });
    connect(m_update, &QPushButton::clicked, this,
            [this, &client] { emit changeRequested(clients::Action::Protect, &client); });
    connect(m_policy, &QPushButton::clicked, this, [this] { emit serverRequested(m_server); });
    connect(&survey, &ClientSurvey::changed, this, &HookCard::refresh);
    connect(&survey, &ClientSurvey::hookRan, this, &HookCard::refresh);
    connect(&survey.workspace(), &Workspace::configChanged, this, &HookCard::refresh);
    refresh();
}

void HookCard::refresh() {
    const clients::FoundHook* hook = m_survey.hookOf(m_server);
    if (hook == nullptr) {
        return;
    }
    const HookWords words = HookWords::of(hook);
    m_state->setText(words.mark + ' ' + words.headline);
    setTone(m_state, words.tone);
    // What holds for the client's hook in any case is worth knowing before it is switched on.
    const bool isPlainlyOff = !hook->isInstalled() && !hook->problem;
    m_advice->setText(
        visibleText(withShortPaths(isPlainlyOff ? hook->client->hook.value().note : words.advice)));
    setTextStyle(m_advice, words.brief.isEmpty() || isPlainlyOff ? TextStyle::Caption : TextStyle::Body);
    m_advice->setHidden(m_advice->text().isEmpty());
    m_update->setVisible(hook->status == clients::HookStatus::Outdated);
    m_policy->setVisible(m_survey.workspace().config().findServer(m_server) != nullptr);
    // Green would promise too much for a hook that is on but does not run.
    m_switch->setTones({Tone::Neutral, words.tone == Tone::Good ? Tone::Good : Tone::Warning});
    m_switch->setCurrentIndex(hook->isInstalled() ? 1 : 0);
    m_switch->setAccessibleDescription(m_switch->labels().value(m_switch->currentIndex()) + ". " +
                                       words.headline);
}

QWidget* makeHooksHeading() {
    QPushButton* toggle = makeButton(HookCard::tr("How it works ▾"), "explainHooks", ButtonStyle::Link);
    toggle->setFont(smallFont());
    QLabel* explanation = paragraph(
        HookCard::tr(
            "A hook in the client's settings puts each call to your policy first. A call that passes "
            "still meets the client's own permission prompts. The hook works while this app is closed, "
            "and then denies what it would ask you about.\n\nIt judges what a call names, not what a "
            "program then does, and it cannot mask results."),
        TextStyle::Muted);
    auto* title = new QHBoxLayout;
    title->addWidget(plainLabel(HookCard::tr("Built-in tools"), TextStyle::Section), 1);
    title->addWidget(toggle);

    auto* heading = new QWidget;
    auto* column = new QVBoxLayout(heading);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    column->addLayout(title);
    column->addWidget(
        paragraph(HookCard::tr("Guardrails on an agent's own shell, file and web tools."), TextStyle::Muted));
    column->addWidget(explanation);
    explanation->hide();
    QObject::connect(toggle, &QPushButton::clicked, explanation, [toggle, explanation] {
        explanation->setVisible(explanation->isHidden());
        toggle->setText(explanation->isHidden() ? HookCard::tr("How it works ▾")
                                                : HookCard::tr("How it works ▴"));
    });
    return heading;
}

} // namespace toolsluice::gui
