#include "gui/rules/try_it.h"

#include "core/base/text.h"
#include "gui/rules/layer_words.h"
#include "gui/rules/words.h"
#include "gui/widgets/arguments_form.h"
#include "gui/widgets/controls.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

TryIt::TryIt(const Tool& tool, QWidget* parent)
    : QWidget(parent), m_tool(tool.name), m_form(new ArgumentsForm),
      m_verdict(paragraph({}, TextStyle::Strong)), m_reason(paragraph({}, TextStyle::Caption)) {
    setObjectName("tryIt");
    m_verdict->setObjectName("verdict");
    m_reason->setObjectName("verdictReason");
    m_form->setSchema(*tool.inputSchema);

    QVBoxLayout* column = fillWithCard(this);
    column->addWidget(m_form);
    column->addWidget(m_verdict);
    column->addWidget(m_reason);

    connect(m_form, &ArgumentsForm::changed, this, &TryIt::decide);
}

void TryIt::setEnvironment(effects::Environment environment) {
    m_environment = std::move(environment);
    decide();
}

void TryIt::setPolicy(const policy::Policy& policy, const std::vector<policy::Layer>& others,
                      const QString& problem) {
    // Other tools' patterns need not be compiled at each keystroke.
    policy::Policy relevant = policy;
    std::erase_if(relevant.tools, [this](const policy::ToolEntry& entry) { return entry.name != m_tool; });
    m_layers = policy::Layers(policy::CompiledPolicy(std::move(relevant)), others);
    m_layerProblem = problem;
    decide();
}

void TryIt::decide() {
    const Result<SharedJson> arguments = m_form->arguments();
    if (!arguments || !m_layerProblem.isEmpty()) {
        showOutcome(Tone::Neutral, tr("No decision yet"),
                    arguments ? m_layerProblem : arguments.error().message);
        return;
    }
    // Limits are judged as if nothing had been used, which still catches one call that is too large.
    const policy::MemoryTotals unused;
    const policy::Decision decision =
        m_layers.evaluate(m_tool, &**arguments, {.totals = &unused, .environment = m_environment});
    const QString rule = ruleInWords(m_layers, decision.rule);
    if (decision.verdict == policy::Verdict::Allow) {
        showOutcome(Tone::Good, tr("✓ Allowed"), {});
    } else if (decision.verdict == policy::Verdict::Ask) {
        showOutcome(Tone::Warning, tr("? Asks you first"), tr("By: %1").arg(rule));
    } else {
        showOutcome(Tone::Danger, tr("✕ Blocked"),
                    tr("By: %1\nThe agent is told: %2").arg(rule, decision.message));
    }
}

void TryIt::showOutcome(Tone tone, const QString& verdict, const QString& reason) {
    constexpr qsizetype maxReasonLength = 700;
    setTone(m_verdict, tone);
    m_verdict->setText(verdict);
    m_reason->setText(visibleText(shortened(reason, maxReasonLength), LineBreaks::Keep));
    m_reason->setVisible(!reason.isEmpty());
}

} // namespace toolsluice::gui
