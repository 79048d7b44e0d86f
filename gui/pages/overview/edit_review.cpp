#include "gui/pages/overview/edit_review.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/json/jsonc.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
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

bool editDropsComments(const audit::PolicyEdit& edit) {
    const QString text =
        QString::fromUtf8(readFile(edit.path, policy::maxPolicyBytes).value_or(QByteArray()));
    // The scanner blanks comments out, and only they have a slash outside a string.
    return edit.before && jsonc::scanText(text).json.count('/') != text.count('/');
}

/// One line for each change, where changes that differ only in the tool count as one.
QStringList groupedChangeLines(const policy::Policy& before, const policy::Policy& after) {
    constexpr qsizetype longestSentence = 400;
    constexpr qsizetype longestNames = 2000;
    const std::vector<policy::PolicyChange> changes = policy::changesBetween(before, after);
    const auto withoutTool = [](const policy::PolicyChange& change) {
        return change.sentence.mid(change.tool.value_or(QString()).size());
    };
    QHash<QString, QStringList> toolsByChange;
    for (const policy::PolicyChange& change : changes) {
        if (change.tool) {
            toolsByChange[withoutTool(change)] << *change.tool;
        }
    }
    QStringList lines;
    for (const policy::PolicyChange& change : changes) {
        const QStringList tools = change.tool ? toolsByChange.take(withoutTool(change)) : QStringList();
        if (tools.size() > 1) {
            lines << "• " + EditReview::tr("%L1 tools").arg(tools.size()) +
                         shortened(withoutTool(change), longestSentence) + " (" +
                         shortened(tools.join(", "), longestNames) + ')';
        } else if (!change.tool || !tools.isEmpty()) {
            lines << "• " + shortened(change.sentence, longestSentence);
        }
    }
    return lines;
}

/// `after`, with the limits of `before` on each tool that has as many in both.
policy::Policy withEarlierLimits(policy::Policy after, const policy::Policy& before) {
    QHash<QString, std::vector<policy::Limit>> earlier;
    for (const policy::ToolEntry& entry : before.tools) {
        earlier.insert(entry.name, entry.checks.limits);
    }
    for (policy::ToolEntry& entry : after.tools) {
        if (const auto limits = earlier.value(entry.name); limits.size() == entry.checks.limits.size()) {
            entry.checks.limits = limits;
        }
    }
    return after;
}

QStringList linesOfEdit(const audit::PolicyEdit& edit) {
    // Only a restore has a file to write and no policy to start from.
    if (!edit.before && !edit.path.isEmpty()) {
        QStringList lines{EditReview::tr("The last version that a gateway used, or that you saved here, is "
                                         "restored to %1.")
                              .arg(withTilde(edit.path))};
        return QFileInfo::exists(edit.path)
                   ? lines << EditReview::tr("A copy of the broken file is kept beside it.")
                   : lines;
    }
    const policy::Policy before = edit.before.value_or(policy::Policy{.unlisted = policy::Permission::Deny});
    // The edit is told in steps, so that guardrails and questions come first, then limits, then roles.
    policy::Policy withLimits = edit.after;
    withLimits.roles = before.roles;
    const policy::Policy withRules = withEarlierLimits(withLimits, before);
    return (edit.before ? QStringList() : QStringList{EditReview::tr("Its file will be made.")}) +
           groupedChangeLines(before, withRules) + groupedChangeLines(withRules, withLimits) +
           groupedChangeLines(withLimits, edit.after);
}

Banner* makeCommentsWarning(const std::vector<audit::PolicyEdit>& edits, QWidget* parent) {
    QStringList paths;
    for (const audit::PolicyEdit& edit : edits) {
        if (editDropsComments(edit)) {
            paths << withTilde(edit.path);
        }
    }
    auto* banner = new Banner(parent);
    if (!paths.isEmpty()) {
        banner->showMessage(Tone::Warning,
                            EditReview::tr("There are comments in %1. Apply tidies the layout and "
                                           "drops comments.")
                                .arg(paths.join(", ")));
    }
    return banner;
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
    // Long lines wrap.
    constexpr int charactersPerLine = 80;
    const int lineCount = box->blockCount() + box->document()->characterCount() / charactersPerLine;
    setVisibleLines(box, std::clamp(lineCount + 1, 5, 16));
    return box;
}

} // namespace

EditReview::EditReview(Workspace& workspace, const QString& title, const QString& reason,
                       std::vector<audit::PolicyEdit> edits, QWidget* parent)
    : Sheet(title, "editReview", parent, 640), m_workspace(workspace), m_edits(std::move(edits)),
      m_changes(makeChangeList(m_edits)), m_problem(new Banner) {
    constexpr qsizetype longestReason = 600;
    body()->addWidget(paragraph(visibleText(shortened(reason, longestReason), LineBreaks::Keep)));
    body()->addWidget(m_changes);
    body()->addWidget(makeCommentsWarning(m_edits, this));
    const bool hasHistory =
        std::ranges::all_of(m_edits, [](const auto& edit) { return edit.before.has_value(); });
    body()->addWidget(paragraph(hasHistory ? tr("It takes effect at once. The policy's History tab keeps the "
                                                "earlier version.")
                                           : tr("It takes effect at once."),
                                TextStyle::Caption));
    body()->addWidget(m_problem);
    addCancelButton(tr("Cancel"))->setFocus();
    m_apply = addButton(tr("Apply"), "applyEdits", ButtonStyle::Primary);
    connect(m_apply, &QPushButton::clicked, this, &EditReview::save);
}

void EditReview::replaceChangeList(QWidget* choices) {
    body()->insertWidget(body()->indexOf(m_changes), choices, 1);
    m_changes->hide();
}

void EditReview::setEdits(std::vector<audit::PolicyEdit> edits) {
    m_edits = std::move(edits);
    m_apply->setEnabled(!m_edits.empty());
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
