#pragma once

#include "gui/approvals/modes.h"
#include "gui/widgets/sheet.h"

#include <QWidget>

namespace toolsluice::gui {

class Banner;
class Workspace;

/// Above every page, for as long as all calls are blocked, a grant is observed, or what was observed awaits a
/// proposal.
class ModeBar : public QWidget {
    Q_OBJECT

public:
    explicit ModeBar(Workspace& workspace, QWidget* parent);

signals:
    void proposalRequested(const QString& server, const QString& grant);

private:
    void refresh();
    Banner* addBanner(const QString& objectName);
    void addObservation(const Observation& observation);

    Modes m_modes;
    QList<Banner*> m_banners;
};

/// Starts observe mode for one grant, for a time that the user picks. Accepted once it has started.
class ObserveDialog : public Sheet {
    Q_OBJECT

public:
    ObserveDialog(Workspace& workspace, const QString& server, const QString& grant, QWidget* parent);
};

} // namespace toolsluice::gui
