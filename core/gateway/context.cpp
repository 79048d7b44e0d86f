#include "core/gateway/context.h"

#include "core/gateway/announce.h"

namespace toolsluice::gateway {

namespace {

constexpr std::chrono::milliseconds outcomeGatheringTime(5);

void callAfterRealDelay(Duration delay, QObject* owner, std::function<void()> action) {
    // A QTimer counts milliseconds in an int.
    constexpr Duration longest = std::chrono::days(20);
    QTimer::singleShot(
        std::chrono::ceil<std::chrono::milliseconds>(std::clamp(delay, Duration::zero(), longest)),
        Qt::PreciseTimer, owner, std::move(action));
}

} // namespace

Context::Context(const store::Home& home, Clock clock)
    : Storage(home, std::move(clock)), m_logKeeper(home), m_app(home), m_timer(callAfterRealDelay) {
    m_outcomeTimer.setSingleShot(true);
    m_outcomeTimer.setInterval(outcomeGatheringTime);
    connect(&m_outcomeTimer, &QTimer::timeout, this, &Context::flushOutcomes);
    for (const QString& path :
         store::managedPolicyPaths() + QStringList{home.configPath(), home.machinePolicyPath()}) {
        m_watcher.add(path);
    }
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, &Context::filesChanged);
}

Context::~Context() {
    // The receivers may be partly destroyed.
    blockSignals(true);
    flushOutcomes();
}

void Context::watch(const engine::Snapshot& snapshot) {
    updateAlerts(snapshot.alerts);
    for (const QString& path : snapshot.layerPaths + QStringList{snapshot.policyPath}) {
        if (!path.isEmpty() && !m_watchedPolicies.contains(path)) {
            m_watchedPolicies.insert(path);
            m_watcher.add(path);
            // The file may have been edited since the snapshot read it.
            QTimer::singleShot(0, this, &Context::filesChanged);
        }
    }
    if (const auto time = snapshot.observesUntil; time && m_watchedTimes.insert(*time).second) {
        callLater(*time - now(), this, [this, time] {
            m_watchedTimes.erase(*time);
            emit filesChanged();
        });
    }
}

void Context::publish(const link::LiveSession& session, const QString& name,
                      const engine::Judgement& judgement) {
    updateAlerts(judgement.alerts);
    announce(m_app, session, name, judgement);
    if (judgement.logRowId != 0) {
        m_logKeeper.noteRow(judgement.time);
    }
}

void Context::publish(const engine::Review& review) {
    updateAlerts(review.alerts);
    if (review.isRowChanged) {
        m_app.announceLogChange();
    }
    if (!review.end) {
        return;
    }
    m_outcomes.push_back(*review.end);
    if (!m_outcomeTimer.isActive()) {
        m_outcomeTimer.start();
    }
}

void Context::flushOutcomes() {
    m_outcomeTimer.stop();
    if (!m_outcomes.empty()) {
        updateAlerts(
            {engine::alertAfterLogWrite(store::recordOutcomes(database(), std::exchange(m_outcomes, {})))});
        m_app.announceLogChange();
    }
}

void Context::updateAlerts(const std::vector<engine::AlertUpdate>& updates) {
    for (const auto& [subject, alert] : updates) {
        if (!alert) {
            m_app.clearAlert(subject);
        } else if (m_app.raiseAlert(subject, *alert)) {
            emit alertRaised(*alert);
        }
    }
}

} // namespace toolsluice::gateway
