#pragma once

#include "gui/state/client_survey.h"

#include <QCoreApplication>
#include <QWidgetList>

class QLabel;

namespace toolsluice::gui {

/// The parts of the change dialog that are about hooks.
class HookChanges {
    Q_DECLARE_TR_FUNCTIONS(HookChanges)

public:
    /// "Claude Code and Codex"
    static QString namesOf(const HookedClients& chosen);
    /// Which policy their built-in tools get, and what it does.
    static QString policySentence(const store::Config& config, const HookedClients& chosen);
    /// The file, and the lines that are taken out and put in.
    static QWidget* makePreview(const HookOutcome& outcome);
    /// What was done, and what is left to do.
    static QWidgetList makeReport(clients::Action action, const HookOutcome& outcome,
                                  const store::Home& home);
};

/// A paragraph in the colour of danger.
QLabel* problemLine(const QString& text);

} // namespace toolsluice::gui
