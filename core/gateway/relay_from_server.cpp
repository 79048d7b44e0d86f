// The Relay's part in what the server sends: responses, notifications and its own requests.
#include "core/gateway/list_replies.h"
#include "core/gateway/relay.h"
#include "core/mcp/client/tool_lister.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

void Relay::fromServer(const mcp::ServerMessage& message) {
    switch (message.kind) {
    case mcp::MessageKind::Request:
        relayServerRequest(message);
        break;
    case mcp::MessageKind::Notification:
        relayNotification(message);
        break;
    case mcp::MessageKind::Response:
        relayResponse(message);
        break;
    }
}

void Relay::relayServerRequest(const mcp::ServerMessage& request) {
    const QByteArray relayed = m_serverRequests.add(request);
    if (m_hasClientInputEnded) {
        endClientInput();
    } else {
        send(Outgoing::Kind::ServerRequest, relayed);
    }
}

void Relay::relayResponse(const mcp::ServerMessage& response) {
    const OpenRequest* open = m_open.find(response.id);
    if (open == nullptr || open->isHeld || open->purpose == Purpose::ToolList) {
        m_open.forgetCancelled(response.id);
        if (response.id.isNull() && response.errorCode) {
            send(Outgoing::Kind::Notification, response.bytes);
        }
        return;
    }
    const OpenRequest request = *m_open.take(response.id);
    QByteArray reply = response.bytes;
    if (request.purpose == Purpose::Initialize) {
        m_protocolVersion = mcp::stringAt(reply, {"result", "protocolVersion"}).value_or(QString());
    }
    if (request.purpose == Purpose::Initialize || request.purpose == Purpose::Discover) {
        reply = m_news.advertise(request, reply);
    }
    m_news.forget(response.id);
    m_gate.prepareRetry(request, response);
    m_replier.reply(request.route, reply, response.errorCode);
    // After the reply, so that the client does not wait for the disk.
    m_gate.logResponse(request, response);
}

void Relay::relayToolPage(const mcp::RequestId& id, const QByteArray& asked,
                          const mcp::ServerMessage& response, int pagesSkipped) {
    const OpenRequest* request = m_open.find(id);
    if (request == nullptr || request->purpose != Purpose::ToolList) {
        return;
    }
    m_tools.takePage(asked, response.bytes);
    const VisibleToolPage page =
        visibleToolPage(request->message, response.bytes, m_enforcer.currentPolicy(), m_tools.withheld());
    if (page.requestForNextPage && pagesSkipped < mcp::maxToolPages) {
        m_line.ask(*page.requestForNextPage, [this, id, pagesSkipped, following = *page.requestForNextPage](
                                                 const mcp::ServerMessage& next) {
            relayToolPage(id, following, next, pagesSkipped + 1);
        });
        return;
    }
    m_replier.reply(m_open.take(id)->route, mcp::withId(page.response, id), response.errorCode);
}

void Relay::relayNotification(const mcp::ServerMessage& notification) {
    m_gate.logTaskNews(notification);
    if (notification.method == u"notifications/tools/list_changed") {
        m_tools.distrustList();
    }
    const auto& named = notification.subscriptionId ? notification.subscriptionId : notification.cancelledId;
    const OpenRequest* subscription = named ? m_open.find(*named) : nullptr;
    if (subscription != nullptr && subscription->purpose == Purpose::Listen) {
        relayOnSubscription(*subscription, notification);
    } else if (notification.subscriptionId) {
        return; // The client has ended that subscription.
    } else if (notification.cancelledId) {
        send(Outgoing::Kind::Notification, m_serverRequests.withdraw(notification));
    } else if (const OpenRequest* request = notification.progressToken
                                                ? m_open.findByProgressToken(*notification.progressToken)
                                                : nullptr) {
        send(Outgoing::Kind::Related, notification.bytes, request->route.exchange);
    } else if (!notification.progressToken || !m_open.isTokenCancelled(*notification.progressToken)) {
        // A task's progress goes on after the call that made it has been answered.
        send(Outgoing::Kind::Notification, notification.bytes);
    }
}

void Relay::relayOnSubscription(const OpenRequest& subscription, const mcp::ServerMessage& notification) {
    if (notification.cancelledId == subscription.message.id) {
        const OpenRequest finished = *m_open.take(*notification.cancelledId);
        m_news.forget(finished.message.id);
        send(Outgoing::Kind::Related, notification.bytes, finished.route.exchange);
        m_replier.leaveUnanswered(finished.route);
        return;
    }
    const bool isAcknowledgement = notification.method == u"notifications/subscriptions/acknowledged";
    send(Outgoing::Kind::Related,
         isAcknowledgement ? m_news.grant(subscription, notification.bytes) : notification.bytes,
         subscription.route.exchange);
}

} // namespace toolsluice::gateway
