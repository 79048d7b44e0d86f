#pragma once

#include "core/platform/posix/descriptor.h"

#include <QObject>

namespace toolsluice::platform {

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
    Descriptor m_writeEnd;
};

} // namespace toolsluice::platform
