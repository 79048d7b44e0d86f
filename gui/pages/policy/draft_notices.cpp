#include "gui/pages/policy/draft_notices.h"

#include "core/base/text.h"
#include "gui/state/policy_draft.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr qsizetype longestNotice = 600;

QString describeMissingFile(const PolicyDraft& draft) {
    if (draft.awaitsRecommended()) {
        return DraftNotices::tr("This server gets the recommended policy once its tools are known. Find them "
                                "here, or start its client.");
    }
    return draft.path().isEmpty()
               ? DraftNotices::tr(
                     "This server has no policy yet. Use the recommended one or set each tool, then apply.")
               : DraftNotices::tr("The policy file is missing. Apply writes it again.");
}

} // namespace

DraftNotices::DraftNotices(PolicyDraft& draft, QWidget* parent)
    : QWidget(parent), m_draft(draft), m_file(new Banner(this)),
      m_useFile(m_file->addButton(tr("Use the file"), "useFile")),
      m_overwrite(m_file->addButton({}, "overwriteFile")), m_layers(new Banner(this)),
      m_report(new Banner(this)) {
    m_file->setObjectName("fileNotice");
    m_layers->setObjectName("layerNotice");
    m_report->setObjectName("report");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 10, 18, 10);
    column->addWidget(m_file);
    column->addWidget(m_layers);
    column->addWidget(m_report);

    connect(m_useFile, &QPushButton::clicked, this, [this] {
        m_draft.discard();
        report(Tone::Accent, tr("Showing the file's version. Undo brings your draft back."));
    });
    connect(m_overwrite, &QPushButton::clicked, this, &DraftNotices::overwriteRequested);
    connect(m_report->addButton(tr("Dismiss"), "dismissReport", ButtonStyle::Link), &QPushButton::clicked,
            this, &DraftNotices::clearReport);
    connect(&draft, &PolicyDraft::changed, this, &DraftNotices::clearReport);
    connect(&draft, &PolicyDraft::statusChanged, this, &DraftNotices::showFileState);
    connect(&draft.layers(), &DraftLayers::changed, this, &DraftNotices::showLayerProblem);
    showFileState();
    showLayerProblem();
}

void DraftNotices::report(Tone tone, const QString& text) {
    m_report->showMessage(tone, shortened(text, longestNotice));
    fitToBanners();
}

void DraftNotices::clearReport() {
    m_report->hide();
    fitToBanners();
}

void DraftNotices::showFileState() {
    using FileState = PolicyDraft::FileState;
    const FileState state = m_draft.fileState();
    m_useFile->setVisible(state == FileState::Conflict);
    m_overwrite->setVisible(state == FileState::Conflict || state == FileState::Unreadable);
    // There need be no policy for every server.
    switch (state == FileState::Missing && m_draft.isForEveryServer() ? FileState::Good : state) {
    case FileState::Good:
        m_file->hide();
        break;
    case FileState::Missing:
        m_file->showMessage(Tone::Accent, describeMissingFile(m_draft));
        break;
    case FileState::Unreadable:
        m_overwrite->setText(tr("Replace the file"));
        m_file->showMessage(Tone::Danger,
                            tr("The policy file cannot be read. Fix it in an editor, or replace it "
                               "with the policy below; a copy of it is kept.\n%1")
                                .arg(shortened(m_draft.fileProblem(), longestNotice)));
        break;
    case FileState::Conflict:
        m_overwrite->setText(tr("Apply my draft"));
        m_file->showMessage(
            Tone::Warning,
            tr("The policy file changed while you were editing. If you use it, Undo brings your "
               "draft back. If you apply your draft, a copy of the file is kept."));
        break;
    }
    fitToBanners();
}

void DraftNotices::showLayerProblem() {
    if (const QString& problem = m_draft.layers().problem(); problem.isEmpty()) {
        m_layers->hide();
    } else {
        m_layers->showMessage(
            Tone::Danger, tr("Another policy that applies here cannot be read. Until it is fixed, calls are "
                             "denied, or judged by its last good version.\n%1")
                              .arg(shortened(problem, longestNotice)));
    }
    fitToBanners();
}

void DraftNotices::fitToBanners() {
    setVisible(!m_file->isHidden() || !m_layers->isHidden() || !m_report->isHidden());
}

} // namespace toolsluice::gui
