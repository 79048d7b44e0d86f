#include "gui/pages/policy/json/json_view.h"

#include "core/base/text.h"
#include "core/platform/background.h"
#include "core/policy/format/writer.h"
#include "gui/pages/policy/draft_warnings.h"
#include "gui/pages/policy/json/json_editor.h"
#include "gui/state/policy_draft.h"
#include "gui/widgets/controls.h"

#include <QListWidget>
#include <QUndoStack>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr int longestTextReadAtOnce = 60'000;
constexpr std::size_t mostProblemsShown = 500;

/// Writes invisible characters as JSON escapes, which mean the same.
QString withInvisiblesEscaped(const QString& json) {
    QString shown;
    shown.reserve(json.size());
    for (qsizetype at = 0; at < json.size(); ++at) {
        if (json[at].unicode() < 0x7f) {
            shown += json[at];
            continue;
        }
        const QStringView character = QStringView(json).mid(at, json[at].isHighSurrogate() ? 2 : 1);
        const bool isVisible = visibleText(character) == character;
        for (const QChar unit : character) {
            shown += isVisible ? QString(unit) : QString("\\u%1").arg(int{unit.unicode()}, 4, 16, QChar('0'));
        }
        at += character.size() - 1;
    }
    return shown;
}

struct JsonProblems {
    std::vector<policy::Diagnostic> all;
    Tone tone;
};

JsonProblems problemsIn(const QString& text, const std::vector<policy::Warning>& warnings) {
    const policy::ReadResult read = policy::readPolicyText(text);
    if (!read) {
        return {read.error().all, Tone::Danger};
    }
    return {policy::locateWarnings(warnings, read->policy, text),
            warnings.empty() ? Tone::Good : Tone::Warning};
}

} // namespace

JsonView::JsonView(PolicyDraft& draft, const DraftWarnings& warnings)
    : m_draft(draft), m_warnings(warnings), m_editor(new JsonEditor), m_status(paragraph()),
      m_problems(new QListWidget) {
    m_status->setObjectName("jsonStatus");
    m_problems->setObjectName("jsonProblems");
    m_problems->setAccessibleName(tr("Errors and warnings"));
    m_problems->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 14, 18, 12);
    column->addWidget(m_editor, 1);
    column->addWidget(m_status);
    column->addWidget(m_problems);
    m_problems->hide();

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(400));
    connect(&m_pause, &QTimer::timeout, this, &JsonView::takeTyping);
    connect(m_editor, &JsonEditor::mayHaveBeenEdited, this, [this] {
        if (m_editor->document()->characterCount() <= longestTextReadAtOnce) {
            takeTyping();
        } else {
            m_pause.start();
        }
    });
    connect(m_editor, &JsonEditor::undoRequested, this, &JsonView::takeTyping);
    connect(m_editor, &JsonEditor::undoRequested, draft.undoStack(), &QUndoStack::undo);
    connect(m_editor, &JsonEditor::redoRequested, draft.undoStack(), &QUndoStack::redo);
    connect(m_editor, &JsonEditor::pasteWasTooLarge, this, [this] {
        emit reported(Tone::Danger, tr("Nothing was pasted: a policy cannot be larger than 16 MB."));
    });
    const auto goToProblem = [this](const QListWidgetItem* item) {
        m_editor->goTo(item->data(Qt::UserRole).toLongLong());
    };
    connect(m_problems, &QListWidget::itemClicked, this, goToProblem);
    connect(m_problems, &QListWidget::itemActivated, this, goToProblem);
    connect(&draft, &PolicyDraft::changed, this, &JsonView::followDraft);
    connect(&warnings, &DraftWarnings::changed, this, &JsonView::findProblems);
}

void JsonView::takeTyping() {
    m_pause.stop();
    const QString text = m_editor->exactText();
    if (text == m_text) {
        return;
    }
    // A paste, a cut or a new line begins an undo step.
    const bool isKeystroke =
        std::abs(text.size() - m_text.size()) <= 1 && text.count('\n') == m_text.count('\n');
    m_text = text;
    m_draft.takeText(text, isKeystroke);
}

void JsonView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    followDraft();
    findProblems();
}

void JsonView::followDraft() {
    // Typing that the draft has not taken yet must not be overwritten.
    if (!isVisible() || m_editor->exactText() != m_text) {
        return;
    }
    const std::optional<PolicyDraft::TypedText>& typed = m_draft.typedText();
    m_editor->showText(typed ? typed->text
                             : withInvisiblesEscaped(toQString(policy::writePolicy(m_draft.policy()))));
    m_text = m_editor->exactText();
}

void JsonView::findProblems() {
    if (!isVisible() || !m_warnings.isCurrent()) {
        return;
    }
    platform::inBackground(
        this, [text = m_text, warnings = m_warnings.all()] { return problemsIn(text, warnings); },
        [this, text = m_text, check = ++m_lastCheck](JsonProblems problems) {
            if (check == m_lastCheck && text == m_text) {
                showProblems(std::move(problems.all), problems.tone);
            }
        });
}

void JsonView::showProblems(std::vector<policy::Diagnostic> problems, Tone tone) {
    constexpr int mostRowsInView = 5;
    const std::size_t count = problems.size();
    const QString errors = count == 1 ? tr("1 error") : tr("%1 errors").arg(count);
    const QString warnings = count == 1 ? tr("1 warning") : tr("%1 warnings").arg(count);
    setTone(m_status, tone);
    m_status->setText(tone == Tone::Danger ? tr("✕ %1. This text cannot be applied as it is.").arg(errors)
                      : tone == Tone::Warning ? tr("▲ Valid, with %1.").arg(warnings)
                                              : tr("✓ Valid. Apply tidies the layout and drops comments."));
    problems.resize(std::min(count, mostProblemsShown));
    m_editor->mark(problems, tone);
    m_problems->clear();
    for (const policy::Diagnostic& problem : problems) {
        auto* item = new QListWidgetItem(
            tr("Line %1: %2").arg(QString::number(problem.position.line), visibleText(problem.message)),
            m_problems);
        item->setData(Qt::UserRole, static_cast<qlonglong>(problem.position.offset));
    }
    m_problems->setVisible(count > 0);
    m_problems->setFixedHeight(
        std::max(0, m_problems->sizeHintForRow(0)) * std::min(m_problems->count(), mostRowsInView) + 4);
}

} // namespace toolsluice::gui
