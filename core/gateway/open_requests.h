#pragma once

#include "core/engine/judgement.h"
#include "core/gateway/purpose.h"
#include "core/gateway/replier.h"
#include "core/mcp/wire/message.h"

#include <QHash>

#include <deque>

namespace toolsluice::gateway {

/// A client's request that has not been answered.
struct OpenRequest {
    mcp::ClientMessage message;
    Purpose purpose = Purpose::Other;
    ReplyRoute route;
    /// Waiting in the gateway: not sent, and not judged unless it awaits approval.
    bool isHeld = false;
    /// Of a request that has a log row.
    std::optional<Judgement> judgement;
    /// How often the server has asked for more input for this call.
    int round = 0;
    /// Set once its wait for a person is over.
    std::optional<link::HoldEnd> holdEnd;

    bool awaitsApproval() const { return judgement && judgement->hold; }
};

/// The requests in flight on one session, by the client's id.
class OpenRequests {
public:
    using Selector = std::function<bool(const OpenRequest&)>;

    /// Also true for a cancelled request that the server may yet answer: that late reply must not pass for
    /// the answer to a new request.
    bool isInUse(const mcp::RequestId& id) const;
    qsizetype size() const { return m_requests.size(); }
    bool hasAnyButSubscriptions() const { return size() > m_subscriptions; }

    void add(OpenRequest request);
    const OpenRequest* find(const mcp::RequestId& id) const;
    const OpenRequest* findByProgressToken(const mcp::RequestId& token) const;
    std::vector<mcp::RequestId> idsWhere(const Selector& selects) const;
    std::optional<OpenRequest> take(const mcp::RequestId& id);
    /// Oldest first.
    std::vector<OpenRequest> takeWhere(const Selector& selects);

    void rememberCancelled(const OpenRequest& request);
    bool isTokenCancelled(const mcp::RequestId& token) const;
    /// The server has answered after all.
    void forgetCancelled(const mcp::RequestId& id);
    void forgetAllCancelled() { m_cancelled.clear(); }

private:
    struct Entry {
        OpenRequest request;
        quint64 arrival = 0;
    };
    struct Cancelled {
        mcp::RequestId id;
        std::optional<mcp::RequestId> progressToken;
    };

    QHash<mcp::RequestId, Entry> m_requests;
    QHash<mcp::RequestId, mcp::RequestId> m_idsByToken;
    std::deque<Cancelled> m_cancelled;
    qsizetype m_subscriptions = 0;
    quint64 m_arrivals = 0;
};

} // namespace toolsluice::gateway
