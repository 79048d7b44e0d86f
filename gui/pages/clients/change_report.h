#pragma once

#include "gui/pages/clients/hook_changes.h"

#include <QCoreApplication>

namespace toolsluice::gui {

class Workspace;

/// What a change to the clients' files has done.
struct ChangeOutcome {
    clients::Action action = clients::Action::Protect;
    std::vector<clients::FileOutcome> files;
    std::vector<HookOutcome> hooks;
    /// Git tracks them, and the user did not choose them.
    QSet<QString> skippedPaths;
    /// Whether the policy for every server was written, if the user chose that.
    std::optional<Result<>> guarded;
};

/// The lines that tell the user of it.
class ChangeReport {
    Q_DECLARE_TR_FUNCTIONS(ChangeReport)

public:
    ChangeReport(Workspace& workspace, const ChangeOutcome& outcome);

    const QWidgetList& lines() const { return m_lines; }
    /// Every chosen entry and hook was changed.
    bool isComplete() const { return m_isComplete; }

private:
    void addFile(clients::Action action, const clients::FileOutcome& outcome, const store::Home& home);

    QWidgetList m_lines;
    QWidgetList m_unchecked;
    QStringList m_servers;
    bool m_isComplete = true;
};

} // namespace toolsluice::gui
