#pragma once

#include "core/base/clock.h"
#include "core/gateway/outcome_queue.h"
#include "core/link/app_link.h"
#include "core/platform/path_watcher.h"
#include "core/store/config/config.h"
#include "core/store/db/database.h"
#include "core/store/log/log_upkeep.h"
#include "core/store/policies/policy_files.h"

namespace toolsluice::gateway {

/// Runs `action` after `delay`, unless `owner` is gone by then.
using Timer = std::function<void(Duration delay, QObject* owner, std::function<void()> action)>;

/// What the sessions on one thread share. It must outlive them.
/// A store that cannot be opened denies each call.
class Context : public QObject {
    Q_OBJECT

public:
    explicit Context(const store::Home& home, Clock clock = systemTime);
    ~Context() override;

    const store::Home& home() const { return m_database.home(); }
    const Clock& clock() const { return m_clock; }
    Instant now() const { return m_clock(); }
    store::LiveConfig& config() { return m_config; }
    store::Database& database() { return m_database; }
    link::AppLink& app() { return m_app; }
    store::LogKeeper& logKeeper() { return m_logKeeper; }
    OutcomeQueue& outcomes() { return m_outcomes; }

    void callLater(Duration delay, QObject* owner, std::function<void()> action) const {
        m_timer(delay, owner, std::move(action));
    }
    /// In place of real time.
    void setTimer(Timer timer) { m_timer = std::move(timer); }
    /// Emits filesChanged() at `time`, when something that the config says runs out.
    void recheckAt(Instant time);

    /// One for each file, so that its last good version outlives any session.
    store::LivePolicy& policyAt(const QString& path);

    /// Raises `alert`, unless it is the one that stands for `subject` already.
    void raiseAlert(const QString& subject, const link::Alert& alert);
    void clearAlert(const QString& subject);
    /// Tells the app that the log has changed, or raises the alert that it cannot be written.
    void noteLogWrite(const Result<>& written, const QString& server = {});

signals:
    /// Also sent to the app.
    void alertRaised(const toolsluice::link::Alert& alert);
    /// The config, or a policy in use, may have changed.
    void filesChanged();

private:
    Clock m_clock;
    store::LiveConfig m_config;
    store::Database m_database;
    store::LogKeeper m_logKeeper;
    link::AppLink m_app;
    OutcomeQueue m_outcomes;
    Timer m_timer;
    std::set<Instant> m_rechecks;
    platform::PathWatcher m_watcher;
    std::map<QString, store::LivePolicy> m_policies;
    QHash<QString, link::Alert> m_standingAlerts;
};

} // namespace toolsluice::gateway
