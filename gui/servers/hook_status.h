#pragma once

#include "core/clients/hooks/hooks.h"
#include "gui/widgets/banner.h"

#include <QCoreApplication>

namespace toolsluice::gui {

class ClientSurvey;

/// A hook's state in words, the same on every page.
struct HookWords {
    Q_DECLARE_TR_FUNCTIONS(HookWords)

public:
    /// `hook` is null for a client that is not on this machine.
    static HookWords of(const clients::FoundHook* hook);

    Tone tone = Tone::Neutral;
    /// A shape for the state, since colour alone must not carry it.
    QString mark;
    /// For the sidebar. Empty if all is well.
    QString brief;
    QString headline;
    /// What is wrong, or left to do. May be empty, and may hold a file's own text.
    QString advice;
};

/// When a built-in server's hook last ran, as a link.
class HookStatusLink : public QWidget {
    Q_OBJECT

public:
    HookStatusLink(ClientSurvey& survey, const QString& server);

signals:
    void clientsRequested();
};

/// Shows while a built-in server's policy judges nothing, because its hook does not run.
class HookBanner : public QWidget {
    Q_OBJECT

public:
    HookBanner(ClientSurvey& survey, const QString& server);

signals:
    void clientsRequested();
};

} // namespace toolsluice::gui
