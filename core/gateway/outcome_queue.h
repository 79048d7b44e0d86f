#pragma once

#include "core/store/log/call_log.h"

#include <QTimer>

namespace toolsluice::gateway {

/// Gathers how calls ended for a few milliseconds, so that a burst of calls costs one commit for them all.
/// Nothing is enforced by an outcome, and those still gathered when the process is killed stay "pending".
class OutcomeQueue {
public:
    using Listener = std::function<void(const Result<>& written)>;

    OutcomeQueue(store::Database& database, Listener onWrite);

    void add(const store::CallEnd& end);
    /// The owner calls it last, while the listener can still be told.
    void flush();

private:
    store::Database& m_database;
    Listener m_onWrite;
    std::vector<store::CallEnd> m_ends;
    QTimer m_timer;
};

} // namespace toolsluice::gateway
