#pragma once

#include "core/mcp/upstream/upstream.h"
#include "core/mcp/wire/replies.h"
#include "tests/core/mcp/fixture_servers.h"

namespace toolsluice::test {

/// A started upstream and everything that it has emitted.
struct WatchedUpstream {
    explicit WatchedUpstream(const mcp::ServerSource& source = fixtureServer("faulty"))
        : upstream(mcp::makeUpstream(source)) {
        QObject::connect(upstream.get(), &mcp::Upstream::messageReceived,
                         [this](const mcp::ServerMessage& message) { messages << message; });
        QObject::connect(upstream.get(), &mcp::Upstream::ended,
                         [this](const QString& text) { causes << text; });
        upstream->start();
    }

    /// The next message; an empty one if the server ends first.
    mcp::ServerMessage next() {
        const bool hasEvent = eventually([this] { return !messages.isEmpty() || !causes.isEmpty(); });
        return hasEvent && !messages.isEmpty() ? messages.takeFirst() : mcp::ServerMessage();
    }

    void send(const QString& fault, const QByteArray& params = {}) const {
        upstream->send(mcp::requestMessage(mcp::RequestId(1), fault, params));
    }

    mcp::ServerMessage ask(const QString& fault, const QByteArray& params = {}) {
        send(fault, params);
        return next();
    }

    QString cause() {
        return eventually([this] { return !causes.isEmpty(); }) ? causes.join('|') : QString();
    }

    bool prints(const QString& text) const {
        return eventually([&] { return upstream->recentStderr().contains(text); });
    }

    QList<mcp::ServerMessage> messages;
    QStringList causes;
    std::unique_ptr<mcp::Upstream> upstream;
};

} // namespace toolsluice::test
