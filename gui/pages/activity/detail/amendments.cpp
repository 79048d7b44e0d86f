#include "gui/pages/activity/detail/amendments.h"

#include "core/base/text.h"
#include "core/engine/judgement.h"
#include "core/policy/explain/decisions.h"
#include "core/store/log/log_learning.h"
#include "gui/approvals/flow_wording.h"
#include "gui/approvals/trust_sheet.h"
#include "gui/review/amend_dialog.h"
#include "gui/review/call_wording.h"
#include "gui/review/change_review.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QUndoStack>

namespace toolsluice::gui {

NextTime::NextTime(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      m_workspace(workspace), m_buttons{{policy::Verdict::Allow,
                                         makeButton(tr("Allow calls like this…"), "allowAlike")},
                                        {policy::Verdict::Deny,
                                         makeButton(tr("Block calls like this…"), "blockAlike")},
                                        {policy::Verdict::Ask, makeButton(tr("Ask me…"), "askAlike")}},
      m_trust(makeButton({}, "trustLogged")), m_allowHost(makeButton(tr("Allow this host…"), "allowHost")),
      m_copy(makeButton(tr("Copy as test case"), "copyCase")), m_note(paragraph({}, TextStyle::Caption)) {
    auto* buttons = new FlowLayout;
    buttons->setContentsMargins(0, 0, 0, 0);
    buttons->addWidget(m_trust);
    connect(m_trust, &QPushButton::clicked, this, &NextTime::proposeTrust);
    buttons->addWidget(m_allowHost);
    connect(m_allowHost, &QPushButton::clicked, this, &NextTime::proposeHost);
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
    const bool isByFlows = policy::isRuleOfFlows(row.rule);
    for (const auto& [wanted, button] : m_buttons) {
        // No rule for the tool would get a call past flows.
        const bool wouldHold = !isByFlows || wanted == policy::Verdict::Deny;
        button->setVisible(amendable && wouldHold && wanted != store::policyVerdict(row));
    }
    m_copy->setVisible(!row.tool.isEmpty());
    m_trust->hide();
    const bool canAllowHost = RefusedHost::of(row).has_value();
    m_allowHost->setVisible(canAllowHost);
    if (row.method == sandbox::refusalMethod) {
        showNote(canAllowHost ? tr("Allow it only if you know why the server needs it.")
                              : tr("The log has not kept the host. You can list it on the Sandbox tab."));
    } else if (row.rule == engine::builtin::maskedValue) {
        showNote(tr("Have the agent leave the masked text alone. If it needs the real value, stop masking it "
                    "from the call that read it, and have the agent read it again."));
    } else if (isByFlows && !row.effect) {
        showNote(
            tr("Trusting a destination would not change this. Flows judge such calls until you clear the "
               "agent on the Overview, its client restarts, or it makes no call for an hour."));
    } else {
        showNote(amendable ? QString() : amendable.error().message);
    }
    if (isByFlows && row.effect) {
        const auto show = [this, id = row.id](const Result<TrustRequest>& request) {
            if (id == m_row.id) {
                showTrustOffer(request);
            }
        };
        m_workspace.policies().readTrustRequest(row, {this, show});
    }
}

void NextTime::showNote(const QString& text) {
    m_note->setText(visibleText(text));
    m_note->setVisible(!text.isEmpty());
}

void NextTime::showTrustOffer(const Result<TrustRequest>& request) {
    m_trustRequest = request.value_or(TrustRequest());
    const bool isOffered = !m_trustRequest.destinations.empty();
    m_trust->setText(tr("%1…").arg(FlowWording::trust(m_trustRequest)));
    m_trust->setVisible(isOffered);
    if (!isOffered) {
        showNote(request ? tr("Flows no longer object to this destination.") : request.error().message);
    }
}

void NextTime::proposeTrust() {
    auto* sheet = new TrustSheet(m_workspace, m_trustRequest, TrustSheet::Call::IsOver,
                                 CallWording::subject(m_row) + "  " + callSummary(m_row), window());
    connect(sheet, &AmendmentSheet::applied, this, &NextTime::amended);
    sheet->open();
}

void NextTime::proposeHost() {
    const RefusedHost host = RefusedHost::of(m_row).value();
    auto* sheet =
        new AmendmentSheet(m_workspace, tr("Allow this host"),
                           visibleText(m_row.server + " → " + host.refusal.endpoint.toString()), window());
    connect(sheet, &AmendmentSheet::applied, this, &NextTime::amended);
    m_workspace.policies().planAllowing(host, sheet->planReply());
    sheet->open();
}

void NextTime::propose(policy::Verdict wanted) {
    const policy::AmendRequest request{.wanted = wanted,
                                       .fullLimit = m_hasRuleChanged ? QString() : m_row.rule};
    auto* dialog =
        new AmendDialog(m_workspace, CallToLearn::of(m_row),
                        CallWording::subject(m_row) + "  " + callSummary(m_row), request, window());
    connect(dialog, &AmendDialog::applied, this, &NextTime::amended);
    dialog->open();
}

void NextTime::copyCase() {
    QApplication::clipboard()->setText(QString::fromLatin1(store::toCheckCase(m_row)) + '\n');
    showNote(tr("Copied. Add the line to a file of calls for “toolsluice check”."));
}

class AmendmentHistory::Step : public QObject, public QUndoCommand {
public:
    Step(AmendmentHistory& history, Amendment amendment)
        : QUndoCommand(AmendmentHistory::tr("policy change")), m_history(history),
          m_amendment(std::move(amendment)) {}

    void redo() override {
        if (std::exchange(m_isApplied, false)) {
            report({}, true);
        } else {
            take(m_amendment, true);
        }
    }

    void undo() override { take(m_amendment.reversed(), false); }

private:
    void take(const Amendment& amendment, bool isRedo) {
        if (std::exchange(m_isDeclined, false)) {
            return;
        }
        // The stack has moved already, and is moved back if the user declines.
        const auto moveBack = [this, isRedo] {
            m_isDeclined = true;
            isRedo ? m_history.m_stack->undo() : m_history.m_stack->redo();
        };
        const auto write = [this, amendment, isRedo] {
            // A double click must not undo the step before this one too.
            m_history.m_undo->hide();
            m_history.m_workspace.policies().amend(
                amendment, {this, [this, isRedo](const Result<>& written) { report(written, isRedo); }});
        };
        std::vector<PendingChange> pending;
        pending.reserve(amendment.files.size());
        for (const Amendment::File& file : amendment.files) {
            pending.push_back({file.trial, AmendmentHistory::tr("In %1").arg(file.name)});
        }
        confirmLoosenings(m_history.m_workspace, pending, m_history.window(), write, moveBack);
    }

    void report(const Result<>& written, bool isRedo) {
        setObsolete(!written);
        if (!written) {
            m_history.report(Tone::Danger, written.error().message, false);
            return;
        }
        QStringList names;
        for (const Amendment::File& file : m_amendment.files) {
            names << file.name;
        }
        const QString text = isRedo ? AmendmentHistory::tr("Changed %1. It applies to the next call.")
                                    : AmendmentHistory::tr("Restored %1.");
        m_history.report(Tone::Accent, text.arg(QLocale(QLocale::English).createSeparatedList(names)),
                         isRedo);
    }

    AmendmentHistory& m_history;
    Amendment m_amendment;
    /// The dialog has written the change already, so the redo() that push() calls must not.
    bool m_isApplied = true;
    bool m_isDeclined = false;
};

AmendmentHistory::AmendmentHistory(Workspace& workspace, QWidget* parent)
    : Banner(parent), m_workspace(workspace), m_stack(new QUndoStack(this)),
      m_undo(addButton(tr("Undo"), "undoAmendment")) {
    setObjectName("amendmentHistory");
    connect(m_undo, &QPushButton::clicked, m_stack, &QUndoStack::undo);
    connect(addButton(tr("Dismiss"), "dismissAmendment", ButtonStyle::Link), &QPushButton::clicked, this,
            &QWidget::hide);
}

void AmendmentHistory::record(const Amendment& amendment) {
    m_stack->push(new Step(*this, amendment));
}

void AmendmentHistory::report(Tone tone, const QString& text, bool offersUndo) {
    showMessage(tone, text);
    m_undo->setVisible(offersUndo);
    emit policyChanged();
}

} // namespace toolsluice::gui
