#include "gui/shell/port_dialog.h"

#include "gui/state/gateway_controller.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/labelled_field.h"

#include <QBoxLayout>
#include <QSpinBox>

namespace toolsluice::gui {

PortDialog::PortDialog(GatewayController& gateway, QWidget* parent)
    : Sheet(tr("Change the gateway's port"), "portDialog", parent, 420) {
    constexpr int firstUnprivilegedPort = 1024;
    auto* port = new QSpinBox;
    port->setObjectName("port");
    port->setRange(firstUnprivilegedPort, std::numeric_limits<quint16>::max());
    port->setValue(gateway.port());
    port->selectAll();
    auto* problem = new Banner;
    problem->setObjectName("problem");

    body()->addLayout(labelledField(tr("Port"), port, tr("on 127.0.0.1")));
    body()->addWidget(paragraph(tr("Clients that connect by URL need the new port in their config. "
                                   "Stdio clients are not affected."),
                                TextStyle::Muted));
    body()->addWidget(problem);
    addCancelButton(tr("Cancel"));
    QPushButton* start = addButton(tr("Start on this port"), "usePort", ButtonStyle::Primary);
    start->setDefault(true);

    const auto showFailure = [&gateway, problem] {
        if (gateway.state() == GatewayController::State::Failed) {
            problem->showMessage(Tone::Danger, gateway.failure().message);
        }
    };
    const auto closeOnceRunning = [this, &gateway] {
        if (gateway.state() == GatewayController::State::Running) {
            accept();
        }
    };
    connect(&gateway, &GatewayController::stateChanged, this, showFailure);
    connect(start, &QPushButton::clicked, this, [this, &gateway, port, closeOnceRunning] {
        connect(&gateway, &GatewayController::stateChanged, this, closeOnceRunning);
        gateway.startOn(static_cast<quint16>(port->value()));
        closeOnceRunning();
    });
    showFailure();
}

} // namespace toolsluice::gui
