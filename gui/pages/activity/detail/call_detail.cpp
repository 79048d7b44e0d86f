#include "gui/pages/activity/detail/call_detail.h"

#include "core/base/text.h"
#include "core/policy/explain/decisions.h"
#include "gui/approvals/retry_offer.h"
#include "gui/pages/activity/detail/amendments.h"
#include "gui/pages/activity/detail/masked_results.h"
#include "gui/pages/activity/detail/wrapped_text.h"
#include "gui/review/call_wording.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/empty_state.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/risk_badge.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

QLabel* namedParagraph(const QString& objectName, TextStyle style) {
    QLabel* label = paragraph({}, style);
    label->setObjectName(objectName);
    return label;
}

void setSectionTitle(QWidget* section, const QString& title) {
    section->findChild<QLabel*>(QString(), Qt::FindDirectChildrenOnly)->setText(title);
}

} // namespace

CallDetail::CallDetail(Workspace& workspace, QWidget* parent)
    : QStackedWidget(parent), m_workspace(workspace), m_empty(new EmptyState) {
    setObjectName("callDetail");
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(tr("Details of the call"));
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(createContent());
    addWidget(m_empty);
    addWidget(scroller);
    showNothing();

    connect(m_openRule, &QPushButton::clicked, this, [this] {
        emit ruleRequested(m_shown->row.server, m_shown->row.policyPath, m_shown->reason.pointer);
    });
    connect(&workspace.link(), &link::AppListener::logChanged, this, &CallDetail::refreshOutcome);
    connect(&workspace, &Workspace::configChanged, this, &CallDetail::presentRuleLink);
}

QWidget* CallDetail::createContent() {
    auto* content = new QWidget;
    m_column = new QVBoxLayout(content);
    m_column->setContentsMargins(18, 16, 18, 16);
    m_column->setSpacing(6);
    m_result = namedParagraph("detailResult", TextStyle::Title);
    m_tool = new ElidedLabel(TextStyle::Code);
    m_tool->setObjectName("detailTool");
    m_tool->setFont(semibold(monoFont()));
    m_badge = new RiskBadge;
    m_origin = namedParagraph("detailOrigin", TextStyle::Caption);
    m_repeats = namedParagraph("detailRepeats", TextStyle::Caption);
    auto* subject = new FlowLayout;
    subject->setContentsMargins(0, 0, 0, 0);
    subject->addWidget(m_tool);
    subject->addWidget(m_badge);
    m_column->addWidget(m_result);
    m_column->addLayout(subject);
    m_column->addWidget(m_origin);
    m_column->addWidget(m_repeats);
    m_approvalNote = namedParagraph("detailApprovalNote", TextStyle::Body);
    m_column->addWidget(m_approvalNote);
    m_retry = new RetryOffer(m_workspace);
    m_column->addWidget(m_retry);

    m_effect = new WrappedText("detailEffect", tr("The effect that decided"));
    m_effect->setFont(semibold(m_effect->font()));
    m_layer = namedParagraph("detailLayer", TextStyle::Caption);
    m_why = new WrappedText("detailWhy", tr("Why"));
    m_ruleChanged = namedParagraph("detailRuleChanged", TextStyle::Caption);
    m_openRule = makeButton({}, "openRule", ButtonStyle::Link);
    m_arguments = new WrappedText("detailArguments", tr("Arguments"));
    m_told = new WrappedText("detailMessage", tr("What the agent was told"));
    m_outcome = namedParagraph("detailOutcome", TextStyle::Body);
    m_error = new WrappedText("detailError", tr("Why it failed"));
    m_errorSection = addSection(m_error->accessibleName(), {m_error});
    m_masked = new MaskedResults(m_workspace);
    connect(m_masked, &MaskedResults::amended, this, &CallDetail::amended);
    m_maskedSection = addSection(tr("Masked in the result"), {m_masked});
    m_stripped = namedParagraph("detailStripped", TextStyle::Caption);
    addSection(m_why->accessibleName(), {m_effect, m_why, m_layer, m_ruleChanged, m_openRule});
    m_argumentsSection = addSection(m_arguments->accessibleName(), {m_arguments});
    m_toldSection = addSection(m_told->accessibleName(), {m_told});
    m_nextTime = new NextTime(m_workspace);
    connect(m_nextTime, &NextTime::amended, this, &CallDetail::amended);
    m_column->addWidget(m_nextTime);
    m_outcomeSection = addSection(tr("Outcome"), {m_outcome, m_stripped});
    m_column->addStretch(1);
    return content;
}

QWidget* CallDetail::addSection(const QString& title, const QList<QWidget*>& content) {
    QFrame* card = makeSurface(Surface::Card);
    auto* inside = new QVBoxLayout(card);
    inside->setContentsMargins(10, 10, 10, 10);
    inside->setSpacing(4);
    for (QWidget* widget : content) {
        inside->addWidget(widget);
    }
    auto* section = new QWidget;
    auto* column = new QVBoxLayout(section);
    column->setContentsMargins(0, 10, 0, 0);
    column->setSpacing(6);
    column->addWidget(plainLabel(title, TextStyle::Section));
    column->addWidget(card);
    m_column->addWidget(section);
    return section;
}

void CallDetail::showCall(qint64 id) {
    m_wantedId = id;
    refresh();
}

void CallDetail::showNothing() {
    m_wantedId.reset();
    m_shown.reset();
    m_empty->setMessage(tr("No call selected"),
                        tr("Select a call to see its arguments and the rule that decided it."));
    setCurrentWidget(m_empty);
}

/// One read at a time, so that holding an arrow key queues no work.
void CallDetail::refresh() {
    if (!m_wantedId || std::exchange(m_isReading, true)) {
        return;
    }
    const auto show = [this, id = *m_wantedId](const Result<ExplainedCall>& call) {
        m_isReading = false;
        if (m_wantedId != id) {
            refresh();
        } else if (call) {
            present(*call);
            refreshOutcome();
        } else {
            showNothing();
            m_empty->setMessage(tr("This call cannot be shown"), call.error().message);
        }
    };
    m_workspace.log().explain(*m_wantedId, {this, show});
}

void CallDetail::refreshOutcome() {
    // The counts of what was masked can grow even after the outcome is known.
    if (!m_shown || m_shown->row.outcome == store::Outcome::NotSent) {
        return;
    }
    const auto compare = [this](const std::optional<store::LogRow>& row) {
        if (row && m_shown && m_shown->row.id == row->id && m_shown->row != *row) {
            refresh();
        }
    };
    m_workspace.log().readRow(m_shown->row.id, {this, compare});
}

void CallDetail::present(const ExplainedCall& call) {
    m_shown = call;
    const store::LogRow& row = m_shown->row;
    m_result->setText(CallWording::result(row));
    setTone(m_result, CallWording::tone(row));
    m_approvalNote->setText(CallWording::approvalNote(row));
    m_approvalNote->setVisible(!m_approvalNote->text().isEmpty());
    m_tool->setText(CallWording::subject(row));
    QStringList origin{row.grant.isEmpty() ? row.server : row.grant + " → " + row.server,
                       CallWording::moment(row.time, m_workspace.now())};
    if (row.policyVersion > 0) {
        origin.append(
            tr("policy %1, version %2")
                .arg(QFileInfo(row.policyPath).completeBaseName(), QString::number(row.policyVersion)));
    }
    m_origin->setText(visibleText(origin.join(" · ")));
    m_origin->setToolTip(plainToolTip(row.policyPath));
    presentReason();
    m_arguments->showArguments(argumentLines(row));
    m_told->showText(row.message);
    // The server made such a connection itself, so no agent was told and no call has an outcome.
    const bool isConnection = row.method == sandbox::refusalMethod;
    m_toldSection->setVisible(!row.message.isEmpty() && row.isBlocked() && !isConnection);
    m_retry->showRow(row);
    m_argumentsSection->setVisible(!isNote(row));
    m_nextTime->setVisible(!isNote(row));
    m_outcomeSection->setVisible(!isNote(row) && !isConnection);
    m_nextTime->showRow(row, m_shown->reason.hasRuleChanged);
    presentResult();
    presentRuleLink();
    presentBadge();
    connect(&m_workspace.catalog(row.server), &ToolCatalog::toolsChanged, this, &CallDetail::presentBadge,
            Qt::UniqueConnection);
    setCurrentIndex(1);
}

void CallDetail::presentResult() {
    const store::LogRow& row = m_shown->row;
    const bool isWithheld = row.outcome == store::Outcome::Withheld;
    m_outcome->setText(
        CallWording::outcome(row, builtInClientName(m_workspace.config(), row.server).has_value()));
    m_stripped->setText(CallWording::strippedNote(row));
    m_stripped->setVisible(!m_stripped->text().isEmpty());
    m_error->setAccessibleName(isWithheld ? tr("Why the result was withheld") : tr("Why it failed"));
    m_error->showText(row.error);
    setSectionTitle(m_errorSection, m_error->accessibleName());
    m_errorSection->setVisible(!row.error.isEmpty());
    m_masked->showCall(*m_shown);
    setSectionTitle(m_maskedSection, isWithheld ? tr("Found in the result") : tr("Masked in the result"));
    m_maskedSection->setVisible(!maskedKindsOf(row).empty());
}

void CallDetail::presentReason() {
    const store::LogRow& row = m_shown->row;
    const CallReason& reason = m_shown->reason;
    if (row.method == sandbox::refusalMethod) {
        m_effect->showText(row.message);
    } else if (row.effect) {
        m_effect->showText(reason.isAboutLink ? tr("This call's text links to %1").arg(row.effect->text)
                                              : tr("This call %1").arg(policy::describe(*row.effect)));
    }
    m_effect->setVisible(row.effect.has_value());
    m_why->showText(reason.sentence);
    m_layer->setText(visibleText(tr("From: %1").arg(reason.layer)));
    m_layer->setVisible(!reason.layer.isEmpty());
    m_ruleChanged->setText(reason.layer.isEmpty() ? tr("This rule has been changed since.")
                                                  : tr("That policy has been changed since."));
    m_ruleChanged->setVisible(reason.hasRuleChanged);
}

void CallDetail::presentRuleLink() {
    if (m_shown) {
        const QString& pointer = m_shown->reason.pointer;
        const std::optional<policy::RuleName> rule = policy::parseRuleName(pointer);
        const bool isGuardrail = rule && policy::guardrailAddressOf(rule->pointer);
        const QString nearby = isGuardrail ? tr("Open this guardrail") : tr("Open this tool's rules");
        m_openRule->setText(pointer == m_shown->row.rule ? tr("Open this rule") : nearby);
        const bool hasPage =
            pointer.startsWith(u"machine:/") || m_workspace.config().findServer(m_shown->row.server);
        m_openRule->setVisible(rule && hasPage);
    }
}

void CallDetail::presentBadge() {
    const CatalogTool* tool =
        m_shown ? m_workspace.catalog(m_shown->row.server).find(m_shown->row.tool) : nullptr;
    m_badge->setVisible(tool != nullptr);
    if (tool) {
        m_badge->setCategory(tool->assessment.category);
    }
}

void CallDetail::setGroup(const CallGroup* group) {
    const bool isRepeated = group && group->count > 1;
    m_repeats->setVisible(isRepeated);
    if (isRepeated) {
        m_repeats->setText(tr("Made %1 times running, from %2 to %3")
                               .arg(locale().toString(group->count),
                                    CallWording::moment(group->firstTime, m_workspace.now()),
                                    CallWording::timeOfDay(group->latest.time)));
    }
}

} // namespace toolsluice::gui
