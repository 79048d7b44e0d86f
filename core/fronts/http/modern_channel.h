#pragma once

#include "core/fronts/http/channel.h"
#include "core/fronts/http/modern_headers.h"

#include <chrono>
#include <map>

namespace toolsluice::gateway::streamable {

/// All of one grant's 2026-07-28 traffic, on one server process. Clients that share the grant may use the
/// same ids, so the server sees the exchange's number as each request's id and progress token.
class ModernChannel : public Channel {
public:
    ModernChannel(Context& context, const Caller& caller, const mcp::ServerSource& source,
                  std::chrono::milliseconds probeTimeout, QObject* parent);

    void post(const Request& request, mcp::ClientMessage message, const ReplyPtr& reply);

private:
    struct Call {
        ReplyPtr reply;
        QString method;
        mcp::RequestId id;
        std::optional<mcp::RequestId> progressToken;
        bool wantsLogs = false;
        /// The call is a `server/discover` to a server that is not yet known to speak this revision.
        bool isProbe = false;
    };

    void deliver(const Outgoing& message) override;
    void endUnanswered(Exchange exchange) override;
    ReplyPtr replyTo(Exchange exchange) const override;
    std::vector<ReplyPtr> replies() const override;

    std::optional<QByteArray> refuseVersion(const mcp::ClientMessage& message);
    void sendRequest(mcp::ClientMessage message, const ReplyPtr& reply, bool mayStream);
    std::optional<Call> takeCall(Exchange exchange);
    void answer(const Outgoing& message);
    void sendRelated(const Outgoing& message);
    void sendLog(const QByteArray& notification);
    void refuseServerRequest(const QByteArray& request);
    void answerForLegacyServer(Reply& probe);

    std::chrono::milliseconds m_probeTimeout;
    ParamHeaders m_paramHeaders;
    std::map<Exchange, Call> m_calls;
    /// From the server's answer to `server/discover`. Null until then.
    SharedJson m_supportedVersions;
    bool m_isServerModern = false;
};

} // namespace toolsluice::gateway::streamable
