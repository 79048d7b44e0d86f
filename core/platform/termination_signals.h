#pragma once

#include <QObject>

#include <memory>

namespace toolsluice::platform {

class Descriptor;

/// While it lives, SIGINT, SIGTERM and SIGHUP emit received() instead of ending the process.
/// Make at most one.
class TerminationSignals : public QObject {
    Q_OBJECT

public:
    explicit TerminationSignals(QObject* parent = nullptr);
    ~TerminationSignals() override;

signals:
    void received();

private:
    std::unique_ptr<Descriptor> m_writeEnd;
};

} // namespace toolsluice::platform
