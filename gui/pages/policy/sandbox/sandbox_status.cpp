#include "gui/pages/policy/sandbox/sandbox_status.h"

#include "core/base/text.h"
#include "gui/pages/policy/guardrails/card_parts.h"
#include "gui/state/policy_draft.h"
#include "gui/state/sandbox_draft.h"
#include "gui/widgets/banner.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace toolsluice::gui {

SandboxStatus::SandboxStatus(const PolicyDraft& draft, SandboxDraft& sandbox)
    : m_draft(draft), m_sandbox(sandbox), m_banner(new Banner),
      m_apply(m_banner->addButton(tr("Apply"), "applySandbox", ButtonStyle::Primary)),
      m_again(m_banner->addButton(tr("Try again"), "retrySandbox")),
      m_anyway(m_banner->addButton(tr("Turn on anyway"), "forceSandbox", ButtonStyle::Link)),
      m_busy(makeBusyBar()), m_output(makeCodeBox("sandboxOutput", tr("What the server printed"))) {
    m_banner->setObjectName("sandboxStatus");
    setVisibleLines(m_output, 6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 2, 0, 0);
    column->setSpacing(6);
    for (QWidget* part : QWidgetList{m_banner, m_busy, m_output}) {
        column->addWidget(part);
    }
    connect(m_apply, &QPushButton::clicked, this, &SandboxStatus::applyRequested);
    connect(m_again, &QPushButton::clicked, this,
            [this] { m_sandbox.isOn() ? m_sandbox.startTrial() : m_sandbox.turnOnAfterTrial(); });
    connect(m_anyway, &QPushButton::clicked, this, [this] { m_sandbox.setOn(true); });
}

void SandboxStatus::refresh() {
    const std::optional<SandboxTrial>& trial = m_sandbox.trial();
    const bool isBusy = m_sandbox.isTrying() || m_sandbox.isTurningOn();
    const bool hasFailed = !isBusy && trial && !trial->outcome.value();
    const bool isUnapplied = m_draft.policy().sandbox != m_draft.applied().sandbox;
    const std::optional<QString>& obstacle = m_sandbox.outlook().obstacle;
    const QString output = hasFailed ? trial->outcome->error().serverStderr.trimmed() : QString();
    m_apply->setVisible(isUnapplied && !isBusy && !hasFailed && !(obstacle && m_sandbox.isOn()));
    m_again->setVisible(hasFailed);
    m_anyway->setVisible(hasFailed && !m_sandbox.isOn() && !obstacle && m_sandbox.canTurnOnUntried());
    m_busy->setVisible(isBusy);
    m_output->setVisible(!output.isEmpty());
    if (const QString shown = visibleText(output, LineBreaks::Keep); shown != m_output->toPlainText()) {
        m_output->setPlainText(shown);
        m_output->moveCursor(QTextCursor::End);
    }
    const bool canBeTried = m_sandbox.command() == nullptr || m_sandbox.canTry();
    const bool mustWait = !canBeTried && !m_sandbox.isOn() && !m_sandbox.canTurnOnUntried();
    setVisible(isBusy || trial || obstacle || isUnapplied || mustWait);
    if (isBusy) {
        m_banner->showMessage(Tone::Accent,
                              tr("Trying the server in its sandbox. A first download can take a minute."));
    } else if (trial) {
        showOutcome();
    } else if (obstacle && (m_sandbox.isOn() || !isUnapplied)) {
        m_banner->showMessage(m_sandbox.isOn() ? Tone::Danger : Tone::Warning, *obstacle);
    } else if (mustWait) {
        m_banner->showMessage(
            Tone::Warning,
            tr("Only its client can start this server. Use it there once, and then turn this on."));
    } else if (!canBeTried && m_sandbox.isOn()) {
        m_banner->showMessage(
            Tone::Warning,
            tr("It was not tried, since only its client can start it. Apply puts it in force."));
    } else {
        m_banner->showMessage(Tone::Accent,
                              tr("Not in force yet. Applying it restarts a server that is running."));
    }
}

void SandboxStatus::showOutcome() {
    const SandboxTrial& trial = m_sandbox.trial().value();
    const mcp::DiscoveryOutcome& outcome = trial.outcome.value();
    QStringList sentences{
        outcome ? tr("✓ It starts in the sandbox and lists its tools (%L1). No tool was called.")
                      .arg(outcome->tools.size())
                : tr("✕ The trial failed. %1").arg(outcome.error().cause)};
    if (!trial.wantedHosts.isEmpty()) {
        sentences << tr("It was refused %1, which you can add below.").arg(firstFew(trial.wantedHosts));
    } else if (!outcome && !outcome.error().serverStderr.trimmed().isEmpty() &&
               !m_sandbox.outlook().obstacle) {
        sentences << tr("If it misses a file, list its folder below.");
    }
    if (!m_apply->isHidden()) {
        sentences << tr("Apply puts it in force.");
    }
    m_banner->showMessage(outcome ? Tone::Good : Tone::Danger, sentences.join(' '));
}

} // namespace toolsluice::gui
