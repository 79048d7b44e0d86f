#include "core/fronts/http/channels.h"

#include <algorithm>

namespace toolsluice::gateway::streamable {

Channels::Channels(Context& context, const SessionLimits& limits) : m_context(context), m_limits(limits) {
    m_sweepTimer.setSingleShot(true);
    connect(&m_sweepTimer, &QTimer::timeout, this, &Channels::sweep);
    // Ends the streams of a revoked grant even if no request comes. The next request reports a bad file.
    connect(&context, &Context::filesChanged, this, [this] { std::ignore = currentConfig(); });
}

Channels::~Channels() {
    for (Channel* channel : all()) {
        channel->disconnect(this);
        delete channel;
    }
}

template <typename Kind>
Kind* Channels::track(Kind* channel, std::vector<Kind*>& list) {
    list.push_back(channel);
    connect(channel, &QObject::destroyed, this, [this, channel, &list] {
        std::erase(list, channel);
        if (isEmpty()) {
            m_sweepTimer.stop();
            emit emptied();
        }
    });
    if (!m_sweepTimer.isActive()) {
        m_sweepTimer.start(m_limits.sessionIdle);
    }
    return channel;
}

LegacyChannel* Channels::openLegacy(const Caller& caller) {
    const mcp::ServerSource& source = m_config->findServer(caller.server)->source;
    return evictIfFull() ? track(new LegacyChannel(m_context, caller, source, this), m_legacy) : nullptr;
}

LegacyChannel* Channels::findLegacy(const Caller& caller, const QByteArray& sessionId) {
    const auto found = std::ranges::find(m_legacy, sessionId, &LegacyChannel::sessionId);
    if (found == m_legacy.end() || (*found)->caller() != caller) {
        return nullptr;
    }
    closeIfExpired(**found);
    return (*found)->isOpen() ? *found : nullptr;
}

ModernChannel& Channels::modern(const Caller& caller) {
    for (ModernChannel* channel : m_modern) {
        if (channel->isOpen() && channel->caller() == caller) {
            return *channel;
        }
    }
    const mcp::ServerSource& source = m_config->findServer(caller.server)->source;
    return *track(new ModernChannel(m_context, caller, source, m_limits.probe, this), m_modern);
}

Result<std::shared_ptr<const store::Config>> Channels::currentConfig() {
    auto config = m_context.config().current();
    if (config && *config != m_config) {
        m_config = *config;
        for (Channel* channel : all()) {
            if (!channel->isAllowedBy(*m_config)) {
                channel->close();
            }
        }
    }
    return config;
}

void Channels::closeAll() {
    std::ranges::for_each(all(), &Channel::close);
}

std::vector<Channel*> Channels::all() const {
    std::vector<Channel*> channels(m_legacy.begin(), m_legacy.end());
    channels.insert(channels.end(), m_modern.begin(), m_modern.end());
    return channels;
}

/// Many clients never send DELETE, so idle sessions must not lock out a new client. False if none is idle.
bool Channels::evictIfFull() {
    if (std::ranges::count_if(m_legacy, &Channel::isOpen) < m_limits.sessions) {
        return true;
    }
    const auto idleSince = [](const Channel* channel) {
        return channel->isOpen() ? channel->idleSince().value_or(Instant::max()) : Instant::max();
    };
    const auto longestIdle = std::ranges::min_element(m_legacy, {}, idleSince);
    if (longestIdle == m_legacy.end() || idleSince(*longestIdle) == Instant::max()) {
        return false;
    }
    (*longestIdle)->close();
    return true;
}

void Channels::closeIfExpired(Channel& channel) {
    const auto since = channel.idleSince();
    if (since && m_context.now() - *since >= m_limits.sessionIdle) {
        channel.close();
    }
}

/// Closes the expired channels, and sets the timer for when the next one could expire.
void Channels::sweep() {
    Duration wait = m_limits.sessionIdle;
    for (Channel* channel : all()) {
        closeIfExpired(*channel);
        if (const auto since = channel->isOpen() ? channel->idleSince() : std::nullopt) {
            wait = std::clamp(*since + m_limits.sessionIdle - m_context.now(), Duration::zero(), wait);
        }
    }
    m_sweepTimer.start(std::chrono::ceil<std::chrono::milliseconds>(wait));
}

} // namespace toolsluice::gateway::streamable
