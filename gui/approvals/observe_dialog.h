#pragma once

#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class Workspace;

/// Starts observe mode for one grant, for a time that the user picks. Accepted once it has started.
class ObserveDialog : public Sheet {
    Q_OBJECT

public:
    ObserveDialog(Workspace& workspace, const QString& server, const QString& grant, QWidget* parent);
};

} // namespace toolsluice::gui
