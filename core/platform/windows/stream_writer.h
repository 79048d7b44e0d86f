#pragma once

#include "core/platform/windows/descriptor.h"

#include <QObject>

#include <chrono>

namespace toolsluice::platform {

/// Queues bytes for a thread of its own, which writes them. Signals come from the event loop only.
class StreamWriter : public QObject {
    Q_OBJECT

public:
    explicit StreamWriter(Descriptor descriptor);
    ~StreamWriter() override;

    void write(const QByteArray& bytes);
    void writeLine(const QByteArray& line);
    qint64 bytesToWrite() const;

    /// Blocks until nothing is queued, or the time is up.
    void waitUntilWritten(std::chrono::milliseconds timeout) const;

    /// Whether anyone has the other end open.
    bool hasReader() const;
    /// Why a write failed, unless that was for want of a reader.
    std::optional<Error> error() const;

    /// Closes the descriptor once the queue is empty. Later writes are dropped.
    void closeWhenDrained();

signals:
    void drained();
    /// The reader is gone. The queue and later writes are dropped.
    void broken();

private:
    struct Shared;

    static void writeQueue(Shared& shared);

    /// The thread may outlive us, if nobody reads what it is writing.
    std::shared_ptr<Shared> m_shared;
};

} // namespace toolsluice::platform
