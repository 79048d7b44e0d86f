#include "gui/state/gateway_controller.h"

#include "core/http/availability.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

GatewayController::GatewayController(Workspace& workspace, QObject* parent)
    : QObject(parent), m_workspace(workspace) {
    m_worker.moveToThread(&m_thread);
    m_thread.start();
}

GatewayController::~GatewayController() {
    QMetaObject::invokeMethod(&m_worker, [this] {
        m_isQuitting = true;
        stopFront();
        quitOnceStopped();
    });
    m_thread.wait();
}

quint16 GatewayController::port() const {
    return m_state == State::Running ? m_boundPort : chosenPort();
}

quint16 GatewayController::chosenPort() const {
    return m_unsavedPort.value_or(m_workspace.config().settings.port);
}

void GatewayController::resume() {
    if (m_workspace.config().settings.runsEndpoint && !http::whyNoServer()) {
        listenOn(port());
    }
}

void GatewayController::start() {
    startOn(chosenPort());
}

void GatewayController::startOn(quint16 port) {
    m_unsavedPort = port;
    const auto finish = [this, port](const Result<>& saved) {
        if (m_unsavedPort == port) {
            m_unsavedPort.reset();
        }
        if (!saved) {
            m_workspace.raiseAlert(saved.error());
        }
    };
    m_workspace.settings().setEndpoint(port, {this, finish});
    if (m_state != State::Running || m_boundPort != port) {
        listenOn(port);
    }
}

void GatewayController::stop() {
    m_workspace.settings().setEndpoint(std::nullopt);
    ++m_attempt;
    QMetaObject::invokeMethod(&m_worker, [this] { stopFront(); });
    setState(State::Stopped);
}

void GatewayController::listenOn(quint16 port) {
    const auto report = [this,
                         attempt = ++m_attempt](const tl::expected<quint16, gateway::ListenError>& bound) {
        if (attempt != m_attempt) {
            return;
        }
        m_boundPort = bound.value_or(0);
        m_failure = bound ? gateway::ListenError() : bound.error();
        setState(bound ? State::Running : State::Failed);
    };
    const gateway::HttpOptions options{.port = port, .clock = m_workspace.clock()};
    setState(State::Starting);
    QMetaObject::invokeMethod(&m_worker, [this, home = m_workspace.home(), options, report] {
        stopFront();
        m_front = std::make_unique<gateway::HttpFront>(home, options);
        QMetaObject::invokeMethod(this, [report, bound = m_front->listen()] { report(bound); });
    });
}

/// Destroying a front would kill its servers, perhaps in the middle of a write.
void GatewayController::stopFront() {
    if (!m_front || !m_front->port()) {
        m_front.reset();
        return;
    }
    gateway::HttpFront* front = m_stoppingFronts.emplace_back(std::move(m_front)).get();
    const auto discard = [this, front] {
        std::erase_if(m_stoppingFronts, [front](const auto& each) { return each.get() == front; });
        quitOnceStopped();
    };
    connect(front, &gateway::HttpFront::stopped, &m_worker, discard, Qt::QueuedConnection);
    front->stop();
}

void GatewayController::quitOnceStopped() {
    if (m_isQuitting && m_stoppingFronts.empty()) {
        m_thread.quit();
    }
}

void GatewayController::setState(State state) {
    m_state = state;
    emit stateChanged();
}

} // namespace toolsluice::gui
