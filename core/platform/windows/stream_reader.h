#pragma once

#include "core/platform/windows/descriptor.h"

#include <QObject>

namespace toolsluice::platform {

/// Reads on a thread of its own, which stays one block ahead of the event loop. So a pause, or a busy loop,
/// holds the writer back. A slot may destroy it.
class StreamReader : public QObject {
    Q_OBJECT

public:
    explicit StreamReader(Descriptor descriptor);
    ~StreamReader() override;

    void setPaused(bool isPaused);

    /// Ends the stream without a signal, and returns what its writers left in it.
    QByteArray takeRest();

signals:
    void received(const QByteArray& bytes);
    void ended();

private:
    struct Shared;

    static void readBlocks(Shared& shared);
    void deliverSoon();
    void deliver();

    /// The thread may outlive us, since a read of a console cannot always be ended.
    std::shared_ptr<Shared> m_shared;
    bool m_isPaused = false;
    bool m_hasEnded = false;
};

} // namespace toolsluice::platform
