#pragma once

#include "core/platform/background.h"
#include "core/store/db/database.h"

#include <QPointer>
#include <QThreadPool>

#include <atomic>
#include <map>

namespace toolsluice::gui {

/// Where the answer to a command goes: to `done`, on the window's thread, unless `receiver` is gone by then.
template <typename Answer = Result<>>
struct Reply {
    QPointer<QObject> receiver;
    std::function<void(const Answer&)> done;
};

/// Stops long work whose answer is no longer wanted. Destroying it cancels too.
class Cancellation {
public:
    Cancellation() = default;
    ~Cancellation() { cancel(); }
    Q_DISABLE_COPY_MOVE(Cancellation)

    /// Every check that was handed out so far turns true.
    void cancel() { ++*m_generation; }
    /// The check may be called on any thread, and may outlive this object.
    std::function<bool()> check() const {
        return [current = m_generation, started = m_generation->load()] { return *current != started; };
    }

private:
    std::shared_ptr<std::atomic<int>> m_generation = std::make_shared<std::atomic<int>>(0);
};

/// Work on one queue runs in order, and never waits for the work on another.
enum class Queue {
    /// Edits of config.json alone, so that "Block all calls" waits for nothing but the config lock.
    Config,
    /// Writes to the database and to policy files, and the reads that must see them.
    Store,
    /// Edits that may wait for the user to unlock the keychain.
    Keychain,
    /// Removing a server, which cuts off its clients and so must not wait behind a keychain prompt.
    Removals,
    /// Quick reads.
    Reads,
    /// Reads that may go through the whole log.
    Searches,
    CallList,
    CallChart,
    /// The audit, which classifies every tool and at first reads the whole log.
    Audit,
    /// Exporting, clearing and pruning the log, which can take minutes.
    LogUpkeep,
};

/// Runs the workspace's commands off the window's thread. A piece of work captures by value, and takes either
/// the store::Home or its queue's store::Database. Destroying the queues finishes what is queued.
class WorkQueues : public QObject {
    Q_OBJECT

public:
    explicit WorkQueues(store::Home home) : m_home(std::move(home)) {}

    /// For work that changes neither the config nor anything that the user would miss after quitting.
    template <typename Work, typename Answer>
    void run(Queue queue, Work work, Reply<Answer> reply) {
        start(queue, std::move(work), [reply = std::move(reply)](const Answer& answer) {
            if (reply.receiver) {
                reply.done(answer);
            }
        });
    }

    /// For work that saves something. The config is reloaded before the reply.
    template <typename Work, typename Value = void>
    void edit(Queue queue, Work work, Reply<Result<Value>> reply = {}) {
        ++m_unsavedEdits;
        start(queue, std::move(work), [this, reply = std::move(reply)](const Result<Value>& result) {
            m_failedEdits += result ? 0 : 1;
            emit edited();
            answer(reply, result);
            if (--m_unsavedEdits == 0) {
                emit allSaved();
            }
        });
    }

    /// A failure that has no receiver goes to failed(), so that the user still learns of it.
    template <typename Value>
    void answer(const Reply<Result<Value>>& reply, const Result<Value>& result) {
        if (reply.receiver) {
            reply.done(result);
        } else if (!result) {
            emit failed(result.error());
        }
    }

    bool isSaving() const { return m_unsavedEdits > 0; }
    int failedEdits() const { return m_failedEdits; }

signals:
    void edited();
    void failed(const toolsluice::Error& error);
    void allSaved();

private:
    struct Worker {
        explicit Worker(const store::Home& home) : database(home) { pool.setMaxThreadCount(1); }

        store::Database database;
        /// It is destroyed first, which waits for the work that uses the database.
        QThreadPool pool;
    };

    template <typename Work, typename Done>
    void start(Queue queue, Work work, Done done) {
        Worker& worker = m_workers.try_emplace(queue, m_home).first->second;
        auto bound = [work = std::move(work), &database = worker.database] {
            if constexpr (std::is_invocable_v<Work, const store::Home&>) {
                return work(database.home());
            } else {
                return work(database);
            }
        };
        platform::inBackground(worker.pool, this, std::move(bound), std::move(done));
    }

    store::Home m_home;
    std::map<Queue, Worker> m_workers;
    int m_unsavedEdits = 0;
    int m_failedEdits = 0;
};

} // namespace toolsluice::gui
