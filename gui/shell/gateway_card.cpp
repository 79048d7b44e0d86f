#include "gui/shell/gateway_card.h"

#include "core/base/text.h"
#include "core/http/availability.h"
#include "gui/approvals/modes.h"
#include "gui/state/gateway_controller.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QSpinBox>

namespace toolsluice::gui {

namespace {

bool isOn(const GatewayController& gateway) {
    return gateway.state() == GatewayController::State::Running ||
           gateway.state() == GatewayController::State::Starting;
}

QPushButton* makeBlockAllButton(Workspace& workspace) {
    QPushButton* button = makeButton({}, "blockAll");
    auto* modes = new Modes(workspace, button);
    const auto label = [button, modes] {
        button->setText(modes->blocksAll() ? GatewayCard::tr("Resume calls")
                                           : GatewayCard::tr("Block all calls"));
        button->setAccessibleName(button->text());
    };
    QObject::connect(modes, &Modes::changed, button, label);
    QObject::connect(button, &QPushButton::clicked, modes,
                     [modes] { modes->setBlocksAll(!modes->blocksAll()); });
    label();
    return button;
}

} // namespace

GatewayCard::GatewayCard(Workspace& workspace, GatewayController& gateway, QWidget* parent)
    : QFrame(parent), m_workspace(workspace), m_gateway(gateway), m_mark(plainLabel()),
      m_state(plainLabel({}, TextStyle::Strong)), m_detail(paragraph({}, TextStyle::Caption)),
      m_sessions(paragraph({}, TextStyle::Caption)), m_toggle(makeButton({}, "toggleGateway")) {
    setProperty("surface", "card");
    m_state->setObjectName("gatewayState");
    m_detail->setObjectName("gatewayDetail");
    m_sessions->setObjectName("liveSessions");
    QPushButton* changePort = makeButton(tr("Change port"), "changePort", ButtonStyle::Link);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(6);
    heading->addWidget(m_mark);
    heading->addWidget(m_state, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_toggle);
    buttons->addStretch();
    buttons->addWidget(changePort);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(11, 11, 11, 11);
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(m_detail);
    column->addWidget(m_sessions);
    column->addSpacing(4);
    column->addLayout(buttons);
    column->addSpacing(2);
    column->addWidget(makeBlockAllButton(workspace));

    if (http::whyNoServer()) {
        m_toggle->hide();
        changePort->hide();
    }

    connect(m_toggle, &QPushButton::clicked, this,
            [this] { isOn(m_gateway) ? m_gateway.stop() : m_gateway.start(); });
    connect(changePort, &QPushButton::clicked, this, &GatewayCard::portChangeRequested);
    connect(&gateway, &GatewayController::stateChanged, this, &GatewayCard::showEndpoint);
    connect(&workspace.link(), &link::AppListener::liveSessionsChanged, this, &GatewayCard::showSessions);
    showEndpoint();
    showSessions();
}

void GatewayCard::showEndpoint() {
    const auto show = [this](const QString& mark, Tone tone, const QString& state, const QString& detail) {
        m_mark->setText(mark);
        setTone(m_mark, tone);
        m_state->setText(state);
        m_detail->setText(detail);
    };
    if (const std::optional<QString> cause = http::whyNoServer()) {
        show("●", Tone::Good, tr("Gateway ready"),
             tr("For stdio clients and hooks. This build has no HTTP endpoint."));
        m_detail->setToolTip(*cause);
        return;
    }
    const QString address = QString("127.0.0.1:%1").arg(m_gateway.port());
    switch (m_gateway.state()) {
    case GatewayController::State::Running:
        show("●", Tone::Good, tr("Gateway running"), address);
        break;
    case GatewayController::State::Starting:
        show("○", Tone::Neutral, tr("Gateway starting"), address);
        break;
    case GatewayController::State::Stopped:
        show("○", Tone::Neutral, tr("Gateway stopped"), tr("Stdio clients and hooks stay protected."));
        break;
    case GatewayController::State::Failed:
        show("▲", Tone::Danger, tr("Gateway stopped"), m_gateway.failure().message);
        break;
    }
    m_toggle->setText(isOn(m_gateway) ? tr("Stop") : tr("Start"));
}

void GatewayCard::showSessions() {
    QStringList lines;
    for (const link::LiveSession& session : m_workspace.link().liveSessions()) {
        if (session.front == link::Front::Stdio) {
            lines << visibleText(session.grant + " → " + session.server);
        }
    }
    m_sessions->setText(lines.size() == 1 ? tr("1 live stdio session")
                                          : tr("%1 live stdio sessions").arg(lines.size()));
    m_sessions->setToolTip(plainToolTip(lines.join('\n')));
    m_sessions->setVisible(!lines.isEmpty());
}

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
