#pragma once

#include "core/base/clock.h"

#include <QObject>
#include <QTimer>

#include <vector>

namespace toolsluice::gui {

class Workspace;

struct Observation {
    QString server;
    QString grant;
    Instant end;
    /// An observation that has ended stays listed, with this false, until it is dismissed.
    bool isOn = false;
    bool keepsDenials = false;

    bool operator==(const Observation&) const = default;
};

/// "Block all calls" and observe mode, as the window and the tray show and switch them. A switch that fails
/// raises the workspace's alert.
class Modes : public QObject {
    Q_OBJECT

public:
    explicit Modes(Workspace& workspace, QObject* parent = nullptr);

    bool blocksAll() const { return m_blocksAll; }
    const std::vector<Observation>& observations() const { return m_observations; }
    bool isObserving() const;
    /// "15:30", with the day if that is not today.
    QString endOf(const Observation& observation) const;

    void setBlocksAll(bool blocksAll);
    void stop(const Observation& observation);
    void dismiss(const Observation& observation);

signals:
    void changed();

private:
    void refresh();
    void awaitNextEnd(const std::vector<Observation>& observations);

    Workspace& m_workspace;
    bool m_blocksAll = false;
    std::vector<Observation> m_observations;
    QTimer m_nextEnd;
};

} // namespace toolsluice::gui
