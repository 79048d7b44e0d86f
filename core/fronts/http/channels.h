#pragma once

#include "core/fronts/http/http_front.h"
#include "core/fronts/http/legacy_channel.h"
#include "core/fronts/http/modern_channel.h"

#include <QTimer>

namespace toolsluice::gateway::streamable {

/// Owns the channels, and closes those that are idle or that the configuration no longer allows.
class Channels : public QObject {
    Q_OBJECT

public:
    Channels(Context& context, const SessionLimits& limits);
    ~Channels() override;

    // These take a caller that has just been identified from currentConfig().
    /// Makes room by closing the longest idle session. Null if every session is in use.
    LegacyChannel* openLegacy(const Caller& caller);
    /// Null if the session has ended, or is another caller's.
    LegacyChannel* findLegacy(const Caller& caller, const QByteArray& sessionId);
    ModernChannel& modern(const Caller& caller);

    /// Returns the current configuration, after closing the channels that it no longer allows.
    Result<std::shared_ptr<const store::Config>> currentConfig();

    void closeAll();
    bool isEmpty() const { return m_legacy.empty() && m_modern.empty(); }

signals:
    /// The last channel's server has ended.
    void emptied();

private:
    template <typename Kind>
    Kind* track(Kind* channel, std::vector<Kind*>& list);
    std::vector<Channel*> all() const;
    bool evictIfFull();
    void closeIfExpired(Channel& channel);
    void sweep();

    Context& m_context;
    SessionLimits m_limits;
    std::vector<LegacyChannel*> m_legacy;
    std::vector<ModernChannel*> m_modern;
    std::shared_ptr<const store::Config> m_config;
    QTimer m_sweepTimer;
};

} // namespace toolsluice::gateway::streamable
