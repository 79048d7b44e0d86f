#pragma once

#include "core/fronts/http/http_front.h"

#include <QThread>

namespace toolsluice::gui {

class Workspace;

/// The app's HTTP endpoint, which runs on a thread of its own. For live sessions, see Workspace::link().
class GatewayController : public QObject {
    Q_OBJECT

public:
    enum class State { Stopped, Starting, Running, Failed };

    explicit GatewayController(Workspace& workspace, QObject* parent = nullptr);
    /// Gives the servers a few seconds to end.
    ~GatewayController() override;

    State state() const { return m_state; }
    /// The port in use, or else the one in the settings.
    quint16 port() const;
    /// Valid while the state is Failed.
    const gateway::ListenError& failure() const { return m_failure; }

    /// Starts if the endpoint was running when the app last quit.
    void resume();
    /// These three are remembered for the next launch.
    void start();
    void stop();
    void startOn(quint16 port);

signals:
    void stateChanged();

private:
    quint16 chosenPort() const;
    void listenOn(quint16 port);
    void setState(State state);
    /// These two run on the thread.
    void stopFront();
    void quitOnceStopped();

    Workspace& m_workspace;
    State m_state = State::Stopped;
    quint16 m_boundPort = 0;
    /// The port that the user chose last, until the config has it.
    std::optional<quint16> m_unsavedPort;
    gateway::ListenError m_failure;
    /// Counts the starts, so that the outcome of an earlier one is ignored.
    int m_attempt = 0;
    QThread m_thread;
    QObject m_worker;
    /// These are touched only on the thread.
    std::unique_ptr<gateway::HttpFront> m_front;
    std::vector<std::unique_ptr<gateway::HttpFront>> m_stoppingFronts;
    bool m_isQuitting = false;
};

} // namespace toolsluice::gui
