#include "gui/pages/overview/edit_review.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/state/draft_layers.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"

#include <QFileInfo>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

QString headingOfEdit(const audit::PolicyEdit& edit) {
    if (edit.server.isEmpty()) {
        return EditReview::tr("The policy for every server");
    }
    return edit.path.isEmpty() ? EditReview::tr("A first policy for %1").arg(edit.server)
                               : EditReview::tr("The policy “%1” of %2")
                                     .arg(QFileInfo(edit.path).completeBaseName(), edit.server);
}

QStringList linesOfEdit(const audit::PolicyEdit& edit) {
    constexpr qsizetype longestSentence = 400;
    QStringList lines;
    if (!edit.before && QFileInfo::exists(edit.path)) {
        lines << EditReview::tr("%1 cannot be read and will be replaced. A copy of it is kept beside it.")
                     .arg(withTilde(edit.path));
    } else if (!edit.before) {
        lines << (edit.path.isEmpty() ? EditReview::tr("Its file will be made.")
                                      : EditReview::tr("%1 will be made.").arg(withTilde(edit.path)));
    }
    // Without machine.json, that layer allows everything.
    const policy::Policy none{.unlisted = edit.server.isEmpty() ? policy::Permission::Allow
                                                                : policy::Permission::Deny};
    for (const policy::PolicyChange& change :
         policy::changesBetween(edit.before.value_or(none), edit.after)) {
        lines << "• " + shortened(change.sentence, longestSentence);
    }
    return lines;
}

QPlainTextEdit* makeChangeList(const std::vector<audit::PolicyEdit>& edits) {
    QPlainTextEdit* box = makeCodeBox("editChanges", EditReview::tr("Changes"));
    box->setFont(QFont());
    QTextCharFormat bold;
    bold.setFontWeight(QFont::DemiBold);
    QTextCursor cursor(box->document());
    for (const audit::PolicyEdit& edit : edits) {
        cursor.insertText((cursor.atStart() ? "" : "\n\n") + visibleText(headingOfEdit(edit)), bold);
        for (const QString& line : linesOfEdit(edit)) {
            cursor.insertText('\n' + visibleText(line), {});
        }
    }
    box->moveCursor(QTextCursor::Start);
    // Some lines wrap.
    box->setFixedHeight(std::clamp(box->blockCount() + 2, 5, 16) * box->fontMetrics().lineSpacing() + 18);
    return box;
}

} // namespace

EditReview::EditReview(Workspace& workspace, const QString& title, const QString& reason,
                       std::vector<audit::PolicyEdit> edits, QWidget* parent)
    : Sheet(title, "editReview", parent, 640), m_workspace(workspace), m_edits(std::move(edits)),
      m_problem(new Banner) {
    constexpr qsizetype longestReason = 600;
    body()->addWidget(paragraph(visibleText(shortened(reason, longestReason), LineBreaks::Keep)));
    body()->addWidget(makeChangeList(m_edits));
    const bool hasHistory =
        std::ranges::all_of(m_edits, [](const auto& edit) { return edit.before.has_value(); });
    body()->addWidget(paragraph(hasHistory ? tr("It takes effect at once. The policy's History tab keeps the "
                                                "earlier version.")
                                           : tr("It takes effect at once."),
                                TextStyle::Caption));
    body()->addWidget(m_problem);
    addCancelButton(tr("Cancel"))->setFocus();
    connect(addButton(tr("Apply"), "applyEdits", ButtonStyle::Primary), &QPushButton::clicked, this,
            &EditReview::save);
}

void EditReview::save() {
    const auto finish = [this](const Result<>& saved) {
        endCommand(saved.has_value());
        if (saved) {
            accept();
        } else {
            m_problem->showMessage(Tone::Danger, saved.error().message);
        }
    };
    beginCommand();
    m_workspace.policies().saveEdits(m_edits, {this, finish});
}

} // namespace toolsluice::gui
