#pragma once

#include "core/engine/judgement.h"
#include "core/gateway/outgoing.h"
#include "core/gateway/purpose.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/wire/message.h"

#include <QHash>

#include <deque>

namespace toolsluice::gateway {

/// The replies to a batch, kept until the last is in.
struct Batch {
    qsizetype missing = 0;
    QByteArrayList replies;

    /// An empty `reply` stands for none. After the last, returns the array of all, which is empty text if
    /// there are none.
    std::optional<QByteArray> add(const QByteArray& reply);
};

/// Where the reply to one request goes.
struct ReplyRoute {
    Exchange exchange = 0;
    /// Null for a request that came alone.
    std::shared_ptr<Batch> batch;
};

enum class RequestState { New, AwaitingToolList, AwaitingApproval, Sent };

/// A client's request that has not been answered.
struct OpenRequest {
    mcp::ClientMessage message;
    Purpose purpose = Purpose::Other;
    ReplyRoute route;
    RequestState state = RequestState::New;
    /// Of a request that has a log row.
    std::optional<engine::Judgement> judgement;
    /// Of a tool call: how often the server has asked for more input.
    int round = 0;
    /// Of a tool list: the pages that hiding left empty.
    mcp::ToolLister skippedPages;
    /// Of a subscription: the gateway tells it when the tool list changes.
    bool hearsListChanges = false;
};

/// The requests in flight on one session, by the client's id.
class OpenRequests {
public:
    static constexpr qsizetype capacity = 50'000;

    using Selector = std::function<bool(const OpenRequest&)>;

    /// Also true for a cancelled request that the server may yet answer: that late reply must not pass for
    /// the answer to a new request.
    bool isInUse(const mcp::RequestId& id) const;
    qsizetype size() const { return m_requests.size(); }
    bool hasAnyButSubscriptions() const { return size() > m_subscriptions; }

    void add(OpenRequest request);
    /// Null if there is none. Valid until a request is added or taken.
    OpenRequest* find(const mcp::RequestId& id);
    const OpenRequest* findByProgressToken(const mcp::RequestId& token);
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
