#include "gui/pages/policy/history_view.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "gui/review/change_list.h"
#include "gui/state/policy_draft.h"
#include "gui/state/workspace.h"
#include "gui/widgets/empty_state.h"
#include "gui/widgets/fitted_scroll.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QListWidget>

namespace toolsluice::gui {

namespace {

/// The list takes all the room that the page has beyond this.
constexpr int leastHistoryHeight = 120;

QString whenFirstUsed(const store::PolicyVersion& version) {
    return QLocale().toString(localTime(version.firstUsed), "d MMM yyyy, HH:mm:ss");
}

} // namespace

HistoryView::HistoryView(PolicyDraft& draft)
    : m_draft(draft), m_empty(new EmptyState), m_content(new QWidget), m_list(new QListWidget),
      m_title(plainLabel({}, TextStyle::Title)), m_restore(makeButton(tr("Restore as draft"), "restore")),
      m_changes(new FittedScroll(leastHistoryHeight)) {
    m_list->setObjectName("versions");
    m_list->setAccessibleName(tr("Versions"));
    m_list->setFixedWidth(220);
    auto* row = new QHBoxLayout(m_content);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(18);
    row->addWidget(m_list);
    row->addLayout(makeDetailColumn(), 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 14, 18, 14);
    column->addWidget(m_content);
    column->addWidget(m_empty);
    m_content->hide();

    connect(m_list, &QListWidget::currentRowChanged, this, &HistoryView::loadSelected);
    connect(m_restore, &QPushButton::clicked, this, &HistoryView::restore);
    connect(&draft, &PolicyDraft::statusChanged, this, &HistoryView::loadVersions);
}

QLayout* HistoryView::makeDetailColumn() {
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    heading->addWidget(m_restore);
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    column->addLayout(heading);
    column->addWidget(m_changes, 1);
    return column;
}

void HistoryView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    loadVersions();
}

void HistoryView::loadVersions() {
    if (!isVisible()) {
        return;
    }
    if (std::exchange(m_path, m_draft.path()) != m_draft.path()) {
        m_list->clear();
    }
    m_draft.workspace().policies().readHistory(
        m_path, {this, [this](const auto& versions) { showVersions(versions); }});
}

void HistoryView::showVersions(const Result<std::vector<store::PolicyVersion>>& versions) {
    const bool hasVersions = versions && !versions->empty();
    m_content->setVisible(hasVersions);
    m_empty->setVisible(!hasVersions);
    if (!versions) {
        m_empty->setMessage(tr("The history cannot be read"), versions.error().message);
    } else if (!hasVersions) {
        m_empty->setMessage(
            tr("No versions yet"),
            tr("A version is kept each time you apply a change, or a gateway uses a new one."));
    } else if (std::ssize(*versions) == m_list->count()) {
        loadSelected();
    } else {
        m_list->clear();
        for (const store::PolicyVersion& version : *versions) {
            auto* item = new QListWidgetItem(
                tr("Version %1\n%2").arg(QString::number(version.number), whenFirstUsed(version)), m_list);
            item->setData(Qt::UserRole, version.number);
            item->setSizeHint({0, 3 * fontMetrics().height()});
        }
        m_list->setCurrentRow(0);
    }
}

void HistoryView::loadSelected() {
    m_selected.reset();
    m_restore->setEnabled(false);
    if (const QListWidgetItem* item = m_list->currentItem()) {
        m_draft.workspace().policies().readVersion(
            m_path, item->data(Qt::UserRole).toInt(),
            {this, [this](const auto& version) { showSelected(version); }});
    }
}

void HistoryView::showSelected(const Result<StoredVersion>& version) {
    m_changes->clear();
    if (!version) {
        m_title->setText(tr("This version cannot be read"));
        m_changes->column()->addWidget(paragraph(visibleText(version.error().message, LineBreaks::Keep)));
        return;
    }
    m_selected = *version;
    m_title->setText(tr("Version %1").arg(version->number));
    const policy::PolicyChanges restoring =
        changesBetween(m_draft.policy(), version->policy, m_draft.otherGuardrails());
    addChanges(tr("What this version changed"), "versionChanges",
               changesBetween(version->previous, version->policy, m_draft.otherGuardrails()),
               tr("No rule changed."));
    m_changes->column()->addSpacing(12);
    addChanges(tr("What restoring it would change"), "restoreChanges", restoring,
               tr("Nothing: the builder shows this version."));
    m_restore->setEnabled(!restoring.empty());
}

void HistoryView::addChanges(const QString& title, const QString& objectName,
                             const policy::PolicyChanges& changes, const QString& ifNone) {
    QWidget* list = changes.empty() ? static_cast<QWidget*>(paragraph(ifNone, TextStyle::Muted))
                                    : new ChangeList(changes);
    list->setObjectName(objectName);
    m_changes->column()->addWidget(plainLabel(title, TextStyle::Section));
    m_changes->column()->addWidget(list);
}

void HistoryView::restore() {
    if (const std::optional<StoredVersion> version = m_selected) {
        m_draft.replace(tr("restore version %1").arg(version->number), version->policy);
        if (m_draft.isModified()) {
            emit reported(Tone::Accent,
                          tr("Version %1 is now the draft. Apply puts it in force.").arg(version->number));
        }
    }
}

} // namespace toolsluice::gui
