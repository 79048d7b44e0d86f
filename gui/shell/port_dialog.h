#pragma once

#include "gui/widgets/sheet.h"

namespace toolsluice::gui {

class GatewayController;

/// Moves the HTTP endpoint to another port, and stays open until one works.
class PortDialog : public Sheet {
    Q_OBJECT

public:
    PortDialog(GatewayController& gateway, QWidget* parent);
};

} // namespace toolsluice::gui
