#pragma once

#include "core/platform/posix/descriptor.h"

#include <QSocketNotifier>

namespace toolsluice::platform {

/// Reads a descriptor once each time the event loop finds it ready, so that a blocking one will do and a
/// flood starves nothing else. Unlike QProcess, it buffers nothing and can be paused. A slot may destroy it.
class StreamReader : public QObject {
    Q_OBJECT

public:
    explicit StreamReader(Descriptor descriptor);

    void setPaused(bool isPaused);

    /// Ends the stream without a signal, and returns what can still be read without waiting.
    QByteArray takeRest();

signals:
    void received(const QByteArray& bytes);
    void ended();

private:
    QByteArray readOnce();
    void handleReady();

    Descriptor m_descriptor;
    QSocketNotifier m_notifier;
    bool m_hasEnded = false;
};

} // namespace toolsluice::platform
