#include "gui/review/change_review.h"

#include "core/base/text.h"
#include "core/policy/format/writer.h"
#include "core/store/config/grants.h"
#include "gui/state/workspace.h"
#include "gui/widgets/fitted_scroll.h"
#include "gui/widgets/line_diff.h"

#include <QFileInfo>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr int reviewHeight = 340;

/// Keeps a few lines around each change.
std::vector<DiffLine> withoutDistantLines(const std::vector<DiffLine>& lines) {
    constexpr std::ptrdiff_t context = 4;
    std::vector<DiffLine> kept;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        const bool isNear = std::any_of(
            line - std::min(context, line - lines.begin()), line + std::min(context + 1, lines.end() - line),
            [](const DiffLine& each) { return each.kind != DiffLine::Kind::Same; });
        if (const DiffLine gap{.text = "…"}; isNear || kept.empty() || kept.back() != gap) {
            kept.push_back(isNear ? *line : gap);
        }
    }
    return kept;
}

} // namespace

ChangeReview::ChangeReview(Workspace& workspace, PendingChange pending, ChangeList::Undo undo,
                           QWidget* parent)
    : Sheet({}, "changeReview", parent, 620), m_workspace(workspace), m_pending(std::move(pending)),
      m_undo(undo), m_rows(new FittedScroll(reviewHeight)),
      m_json(makeCodeBox("changesAsJson", tr("The changes as JSON"))),
      m_jsonLink(addLink(tr("Show as JSON"), "toggleJson")),
      m_cancel(addCancelButton(undo == ChangeList::Undo::Offered ? tr("Keep editing") : tr("Cancel"))),
      m_apply(addButton({}, "confirmChanges", ButtonStyle::Primary)) {
    body()->addWidget(paragraph(visibleText(m_pending.subject), TextStyle::Muted));
    body()->addWidget(m_rows, 1);
    body()->addWidget(m_json, 1);
    m_json->setMinimumHeight(reviewHeight);
    m_json->hide();
    m_cancel->setFocus();
    connect(m_jsonLink, &QPushButton::clicked, this, &ChangeReview::toggleJson);
    connect(m_apply, &QPushButton::clicked, this, [this] { confirm(); });
    showChanges();
}

void ChangeReview::fixTitle(const QString& title) {
    m_hasFixedTitle = true;
    setTitle(title);
}

void ChangeReview::showChanges() {
    const policy::PolicyChanges changes = m_pending.changes();
    const qsizetype looser = policy::countLooser(changes);
    if (!m_hasFixedTitle) {
        setTitle(looser == 0   ? tr("Nothing lets more through")
                 : looser == 1 ? tr("One change lets more through")
                               : tr("%L1 changes let more through").arg(looser));
    }
    m_apply->setText(changes.empty()       ? tr("Done")
                     : changes.size() == 1 ? tr("Apply 1 change")
                                           : tr("Apply %L1 changes").arg(changes.size()));
    auto* list = new ChangeList(changes, m_undo);
    connect(list, &ChangeList::undoRequested, this, &ChangeReview::undo);
    m_rows->clear();
    m_rows->column()->addWidget(list);
    list->replay(m_workspace, m_pending.trial);
}

void ChangeReview::undo(const policy::PolicyChanges& changes) {
    store::PolicyTrial& trial = m_pending.trial;
    for (const policy::PolicyChange& change : changes) {
        change.undo(trial.after);
    }
    m_cancel->setFocus();
    showChanges();
    emit changeUndone();
}

void ChangeReview::toggleJson() {
    const bool showsJson = m_json->isHidden();
    m_json->clear();
    if (showsJson) {
        QTextCursor cursor(m_json->document());
        const auto text = [](const policy::Policy& policy) {
            return toQString(policy::writePolicy(policy)).trimmed();
        };
        cursor.beginEditBlock();
        insertDiff(cursor, withoutDistantLines(diffLines(text(trial().before.value()), text(trial().after))));
        cursor.endEditBlock();
        m_json->moveCursor(QTextCursor::Start);
    }
    m_json->setVisible(showsJson);
    m_rows->setHidden(showsJson);
    m_jsonLink->setText(showsJson ? tr("Show in words") : tr("Show as JSON"));
}

void confirmLoosening(Workspace& workspace, const PendingChange& pending, QWidget* parent,
                      const std::function<void()>& proceed, const std::function<void()>& cancelled) {
    if (policy::countLooser(pending.changes()) == 0) {
        proceed();
        return;
    }
    auto* review = new ChangeReview(workspace, pending, ChangeList::Undo::NotOffered, parent);
    QObject::connect(review, &QDialog::accepted, parent, proceed);
    if (cancelled) {
        QObject::connect(review, &QDialog::rejected, parent, cancelled);
    }
    review->open();
}

void confirmLoosenings(Workspace& workspace, const std::vector<PendingChange>& pending, QWidget* parent,
                       std::function<void()> proceed, const std::function<void()>& cancelled) {
    for (const PendingChange& each : pending) {
        proceed = [&workspace, each, parent, proceed, cancelled] {
            confirmLoosening(workspace, each, parent, proceed, cancelled);
        };
    }
    proceed();
}

PendingChange switchOfPolicy(const Workspace& workspace, const QString& server,
                             const std::optional<QString>& grant, const QString& path) {
    const QString former =
        store::policyPathFor(workspace.config(), server, grant.value_or(QString())).value_or(QString());
    const auto read = PolicyCommands::loadToCompare;
    const QString name = QFileInfo(path).completeBaseName();
    return {{server, former, read(path), read(former), grant},
            grant
                ? ChangeReview::tr("%1 · “%2” gets the policy “%3”").arg(server, *grant, name)
                : ChangeReview::tr("%1 · each client with no policy of its own gets “%2”").arg(server, name)};
}

} // namespace toolsluice::gui
