#include "gui/pages/activity/test_call_result.h"

#include "core/base/text.h"
#include "gui/pages/activity/call_wording.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestTestCallText = 20'000;
constexpr int testCallTextLines = 5;

} // namespace

TestCallResult::TestCallResult(QWidget* parent)
    : QFrame(parent), m_title(paragraph({}, TextStyle::Strong)),
      m_showRow(makeButton(tr("Show in Activity"), "showTestCallRow", ButtonStyle::Link)),
      m_busy(makeBusyBar()), m_text(makeCodeBox("testCallText", tr("What an agent would read"))) {
    setProperty("surface", "card");
    m_title->setObjectName("testCallVerdict");
    m_text->setFixedHeight(QFontMetrics(monoFont()).lineSpacing() * testCallTextLines);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    heading->addWidget(m_showRow);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 10, 12, 12);
    column->addLayout(heading);
    column->addWidget(m_busy);
    column->addWidget(m_text);
    connect(m_showRow, &QPushButton::clicked, this, [this] { emit rowRequested(m_rowId); });
}

void TestCallResult::showWaiting() {
    present(Tone::Neutral, tr("Waiting for the server…"), {}, 0);
    m_busy->show();
}

void TestCallResult::showStopped() {
    present(Tone::Warning, tr("Stopped. If the call had been sent, the tool may have run: see Activity."), {},
            0);
}

void TestCallResult::showOutcome(const Result<gateway::TestCallOutcome>& outcome) {
    if (!outcome) {
        present(Tone::Warning, tr("The call could not be made"), outcome.error().message, 0);
        return;
    }
    const bool isBlocked = outcome->decision.verdict != policy::Verdict::Allow;
    const bool hasFailed = !isBlocked && outcome->isError;
    QString title = isBlocked ? tr("%1. The server never saw it.") : tr("%1. The tool ran.");
    if (hasFailed) {
        title = tr("%1, but the server reported an error.");
    }
    present(hasFailed ? Tone::Warning : CallWording::tone(isBlocked),
            title.arg(CallWording::result(isBlocked)), outcome->text, outcome->logRowId);
}

void TestCallResult::present(Tone tone, const QString& title, const QString& text, qint64 rowId) {
    m_rowId = rowId;
    setTone(this, tone);
    setTone(m_title, tone);
    m_title->setText(title);
    m_text->setPlainText(visibleText(shortened(text, longestTestCallText), LineBreaks::Keep));
    m_text->setVisible(!text.isEmpty());
    m_showRow->setVisible(rowId != 0);
    m_busy->hide();
    show();
}

} // namespace toolsluice::gui
