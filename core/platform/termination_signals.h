#pragma once

#include <QObject>

namespace toolsluice::platform {

/// While it lives, SIGINT, SIGTERM and SIGHUP, or the events of a Windows console, emit received() instead of
/// ending the process. Make at most one.
class TerminationSignals : public QObject {
    Q_OBJECT

public:
    explicit TerminationSignals(QObject* parent = nullptr);
    ~TerminationSignals() override;

signals:
    void received();
};

} // namespace toolsluice::platform
