#include "gui/pages/policy/builder/rule_advisor.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/rules/limit_card.h"
#include "gui/rules/rule_set_editor.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"

#include <QHBoxLayout>
#include <QHash>
#include <QProgressBar>

namespace toolsluice::gui {

LimitMeter::LimitMeter(Workspace& workspace, QString server)
    : m_workspace(workspace), m_server(std::move(server)), m_bar(new QProgressBar),
      m_text(paragraph({}, TextStyle::Caption)),
      m_reset(makeButton(tr("Reset…"), "resetLimit", ButtonStyle::Link)) {
    m_bar->setAccessibleName(tr("Share of the limit that is used"));
    m_bar->setTextVisible(false);
    m_bar->setFixedWidth(56);
    m_text->setObjectName("limitUse");
    m_reset->setFont(smallFont());
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(m_bar);
    row->addWidget(m_text, 1);
    row->addWidget(m_reset);
    m_reset->hide();

    m_drain.setSingleShot(true);
    m_drain.setInterval(std::chrono::seconds(2));
    connect(&m_drain, &QTimer::timeout, this, &LimitMeter::refresh);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &LimitMeter::refresh);
    connect(m_reset, &QPushButton::clicked, this, &LimitMeter::confirmReset);
}

void LimitMeter::setLimit(const policy::Limit& limit) {
    if (std::exchange(m_limit, limit) != limit) {
        refresh();
    }
}

void LimitMeter::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void LimitMeter::refresh() {
    if (!isVisible()) {
        return;
    }
    m_workspace.policies().readLimitUse(m_server, m_limit,
                                        {this, [this](const auto& uses) { showUse(uses); }});
}

void LimitMeter::confirmReset() {
    ask(this, tr("Reset this limit?"),
        tr("%1\n\nEvery client gets its whole allowance back at once. This cannot be undone.")
            .arg(policy::describe(m_limit)),
        {{tr("Reset"), "confirmReset", ButtonStyle::Danger, [this] { reset(); }}});
}

void LimitMeter::reset() {
    const auto finish = [this](const Result<>& done) {
        if (done) {
            refresh();
        } else {
            showUse(failure(done.error()));
        }
    };
    m_workspace.policies().resetLimit(m_server, m_limit, {this, finish});
}

QString LimitMeter::wordsFor(const store::LimitUse& use) const {
    const QString used = use.used.toString();
    const QString max = policy::Amount::ofMaximum(std::max(m_limit.max, 0.0)).toString();
    const QString grant = visibleText(use.key.grant);
    switch (m_limit.scope) {
    case policy::Scope::Grant:
        return tr("“%1” has used %2 of %3").arg(grant, used, max);
    case policy::Scope::Session:
        return tr("A session of “%1” has used %2 of %3").arg(grant, used, max);
    case policy::Scope::Server:
        break;
    }
    return tr("All clients have used %1 of %2").arg(used, max);
}

void LimitMeter::showUse(const Result<std::vector<store::LimitUse>>& uses) {
    constexpr std::size_t mostListed = 3;
    const bool isUsed = uses && !uses->empty();
    m_reset->setVisible(isUsed);
    setTone(m_text, uses ? Tone::Neutral : Tone::Danger);
    if (!isUsed) {
        m_bar->setValue(0);
        m_text->setText(uses ? tr("None of it is used now") : visibleText(uses.error().message));
        return;
    }
    const double share = m_limit.max > 0 ? std::min(uses->front().used.toDouble() / m_limit.max, 1.0) : 1.0;
    m_bar->setValue(qRound(share * m_bar->maximum()));
    QStringList lines;
    for (std::size_t index = 0; index < std::min(uses->size(), mostListed); ++index) {
        lines << wordsFor(uses->at(index));
    }
    if (uses->size() > mostListed) {
        lines << tr("and %1 more").arg(uses->size() - mostListed);
    }
    m_text->setText(lines.join('\n'));
    m_drain.start();
}

RuleAdvisor::RuleAdvisor(RuleSetEditor& editor, const PolicyDraft& draft, const DraftWarnings& warnings)
    : QObject(&editor), m_editor(editor), m_draft(draft), m_warnings(warnings) {
    connect(&warnings, &DraftWarnings::changed, this, &RuleAdvisor::showWarnings);
    connect(&draft, &PolicyDraft::changed, this, &RuleAdvisor::showLimitUse);
    if (warnings.isCurrent()) {
        showWarnings();
    }
    showLimitUse();
}

void RuleAdvisor::showWarnings() {
    // Warnings about the tool itself have a null key.
    QHash<const CheckCard*, QStringList> messages;
    QHash<const CheckCard*, policy::GuardrailMove> moves;
    for (const policy::Warning& warning : m_warnings.all()) {
        if (warning.tool == m_editor.subject().tool && warning.pointer != "/default" &&
            !isOnGuardrails(warning)) {
            const auto address = addressAround(warning.pointer);
            const CheckCard* card = address ? m_editor.cardAt(*address) : nullptr;
            messages[card] << warning.message;
            if (warning.move && (!moves.contains(card) || moves[card].entries.isEmpty())) {
                moves[card] = *warning.move;
            }
        }
    }
    m_editor.setWarnings(messages.value(nullptr));
    for (CheckCard* card : m_editor.findChildren<CheckCard*>(Qt::FindDirectChildrenOnly)) {
        card->setWarnings(messages.value(card));
        if (const auto move = moves.constFind(card); move != moves.cend()) {
            card->offerFix(moveTitle(*move), moveToolTip(*move),
                           [&warnings = m_warnings, planned = *move] { warnings.makeMove(planned); });
        }
    }
}

void RuleAdvisor::showLimitUse() {
    for (LimitCard* card : m_editor.findChildren<LimitCard*>(Qt::FindDirectChildrenOnly)) {
        auto* meter = card->findChild<LimitMeter*>();
        if (!meter) {
            meter = new LimitMeter(m_draft.workspace(), m_draft.serverName());
            card->addRemark(meter);
        }
        meter->setLimit(card->limit());
    }
}

} // namespace toolsluice::gui
