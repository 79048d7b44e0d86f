#include "gui/pages/activity/replay_notice.h"

#include "gui/review/replay_list.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

namespace {

constexpr int replayPauseMs = 250;

} // namespace

ReplayNotice::ReplayNotice(Workspace& workspace, QString server, QWidget* parent)
    : Banner(parent), m_workspace(workspace), m_server(std::move(server)),
      m_show(addButton(tr("Show them"), "showReplay", ButtonStyle::Link)) {
    setObjectName("replayNotice");
    m_pause.setSingleShot(true);
    m_pause.setInterval(replayPauseMs);
    connect(&m_pause, &QTimer::timeout, this, &ReplayNotice::replay);
    connect(m_show, &QPushButton::clicked, this, &ReplayNotice::listChanges);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &ReplayNotice::replaySoon);
}

void ReplayNotice::follow(const QString& path, std::optional<policy::Policy> draft) {
    m_path = path;
    m_draft = std::move(draft);
    if (!m_draft) {
        hide();
    }
    replaySoon();
}

void ReplayNotice::replaySoon() {
    m_isStale = m_draft.has_value();
    if (m_isStale && !m_isReplaying && !m_pause.isActive()) {
        m_pause.start();
    }
}

void ReplayNotice::replay() {
    if (!m_draft) {
        return;
    }
    m_isStale = false;
    m_isReplaying = true;
    const auto finish = [this](const Result<store::LogReplay>& replayed) {
        m_isReplaying = false;
        if (m_draft) {
            present(replayed);
        }
        if (m_isStale) {
            replaySoon();
        }
    };
    m_workspace.log().replay({m_server, m_path, *m_draft}, {this, finish});
}

void ReplayNotice::present(Result<store::LogReplay> replayed) {
    m_replay = replayed ? std::move(*replayed) : store::LogReplay();
    m_show->setVisible(!m_replay.changes.empty());
    if (!replayed) {
        showMessage(Tone::Danger,
                    tr("The logged calls cannot be replayed. %1").arg(replayed.error().message));
    } else if (m_replay.callCount == 0) {
        hide();
    } else {
        const bool isLooser = std::ranges::any_of(m_replay.changes, &store::ReplayedRow::isLooser);
        showMessage(isLooser                   ? Tone::Warning
                    : m_replay.changes.empty() ? Tone::Neutral
                                               : Tone::Accent,
                    ReplayList::summary(m_replay.changes, m_replay.callCount));
    }
}

void ReplayNotice::listChanges() {
    ReplayList::open(window(), tr("What the draft would have changed"), text(), m_replay.changes,
                     m_workspace.now(), [this](qint64 id) { emit rowRequested(id); });
}

} // namespace toolsluice::gui
