#pragma once

#include "core/engine/engine.h"
#include "core/link/app_link.h"
#include "core/platform/path_watcher.h"
#include "core/store/log/log_upkeep.h"

#include <QObject>
#include <QTimer>

#include <set>

namespace toolsluice::gateway {

/// Runs `action` after `delay`, unless `owner` is gone by then.
using Timer = std::function<void(Duration delay, QObject* owner, std::function<void()> action)>;

/// What the sessions on one thread share: the home's files, and the link through which the app hears what
/// their engines decide. It must outlive them. A store that cannot be opened denies each call.
class Context : public QObject, public engine::Storage {
    Q_OBJECT

public:
    explicit Context(const store::Home& home, Clock clock = systemTime);
    ~Context() override;

    link::AppLink& app() { return m_app; }

    void callLater(Duration delay, QObject* owner, std::function<void()> action) const {
        m_timer(delay, owner, std::move(action));
    }
    /// In place of real time.
    void setTimer(Timer timer) { m_timer = std::move(timer); }

    /// Raises the snapshot's alerts, and emits filesChanged() once the snapshot may be out of date.
    void watch(const engine::Snapshot& snapshot);
    /// Raises the judgement's alerts, and passes it to announce().
    void publish(const link::LiveSession& session, const QString& name, const engine::Judgement& judgement);
    /// Outcomes are gathered for a few milliseconds, so that a burst of calls costs one commit. Those still
    /// gathered when the process is killed stay "pending".
    void publish(const engine::Review& review);
    void flushOutcomes();
    /// Raises an alert, unless it stands already.
    void updateAlerts(const std::vector<engine::AlertUpdate>& updates);

signals:
    /// Also sent to the app.
    void alertRaised(const toolsluice::link::Alert& alert);
    /// The config, or a policy in use, may have changed.
    void filesChanged();

private:
    store::LogKeeper m_logKeeper;
    link::AppLink m_app;
    std::vector<store::CallEnd> m_outcomes;
    QTimer m_outcomeTimer;
    Timer m_timer;
    platform::PathWatcher m_watcher;
    QSet<QString> m_watchedPolicies;
    std::set<Instant> m_watchedTimes;
};

} // namespace toolsluice::gateway
