#pragma once

#include "core/store/db/database.h"

#include <QPointer>
#include <QThread>

#include <memory>

namespace toolsluice::gui {

/// Runs work that may be slow, in order, on one thread with its own database connection.
class StoreThread : public QObject {
    Q_OBJECT

public:
    explicit StoreThread(const store::Home& home, QObject* parent = nullptr);
    /// Finishes the work that is queued.
    ~StoreThread() override;

    /// Hands what `work(store::Database&)` returns to `done` on the GUI thread, unless `context` is gone by
    /// then. `work` must capture by value.
    template <typename Work, typename Done>
    void run(QObject* context, Work work, Done done) {
        QMetaObject::invokeMethod(&m_worker, [this, receiver = QPointer(context), work, done]() mutable {
            auto deliver = [receiver, done = std::move(done), outcome = work(*m_database)]() mutable {
                if (receiver) {
                    done(std::move(outcome));
                }
            };
            QMetaObject::invokeMethod(this, std::move(deliver));
        });
    }

private:
    QThread m_thread;
    QObject m_worker;
    std::unique_ptr<store::Database> m_database;
};

} // namespace toolsluice::gui
