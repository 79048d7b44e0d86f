#include "core/gateway/context.h"

namespace toolsluice::gateway {

namespace {

void callAfterRealDelay(Duration delay, QObject* owner, std::function<void()> action) {
    // A QTimer counts milliseconds in an int.
    constexpr Duration longest = std::chrono::days(20);
    QTimer::singleShot(
        std::chrono::ceil<std::chrono::milliseconds>(std::clamp(delay, Duration::zero(), longest)),
        Qt::PreciseTimer, owner, std::move(action));
}

} // namespace

Context::Context(const store::Home& home, Clock clock)
    : m_clock(std::move(clock)), m_config(home), m_database(home), m_logKeeper(home), m_app(home),
      m_outcomes(m_database, [this](const Result<>& written) { noteLogWrite(written); }),
      m_timer(callAfterRealDelay) {
    m_watcher.add(home.configPath());
    connect(&m_watcher, &platform::PathWatcher::mayHaveChanged, this, &Context::filesChanged);
}

Context::~Context() {
    // Those who listen may be half gone.
    blockSignals(true);
    m_outcomes.flush();
}

store::LivePolicy& Context::policyAt(const QString& path) {
    const auto [entry, isNew] = m_policies.try_emplace(path, path);
    if (isNew) {
        m_watcher.add(path);
    }
    return entry->second;
}

void Context::recheckAt(Instant time) {
    if (m_rechecks.insert(time).second) {
        callLater(time - now(), this, [this, time] {
            m_rechecks.erase(time);
            emit filesChanged();
        });
    }
}

void Context::raiseAlert(const QString& subject, const link::Alert& alert) {
    // Servers that share a file report the same fault.
    if (m_standingAlerts.value(subject).message == alert.message) {
        return;
    }
    m_standingAlerts.insert(subject, alert);
    m_app.announce(alert);
    emit alertRaised(alert);
}

void Context::clearAlert(const QString& subject) {
    if (m_standingAlerts.contains(subject)) {
        m_app.withdraw(m_standingAlerts.take(subject));
    }
}

void Context::noteLogWrite(const Result<>& written, const QString& server) {
    static const QString subject = "log";
    if (written) {
        clearAlert(subject);
        m_app.announceLogChange();
    } else {
        raiseAlert(subject, {.server = server,
                             .message = "The log cannot be written. " + written.error().message,
                             .cause = written.error().kind});
    }
}

} // namespace toolsluice::gateway
