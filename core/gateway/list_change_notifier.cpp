#include "core/gateway/list_change_notifier.h"

#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

QByteArray ListChangeNotifier::advertise(const OpenRequest& request, const QByteArray& response) {
    const auto tools = mcp::valueAt(response, {"result", "capabilities", "tools"});
    if (!tools || !tools->startsWith('{')) {
        return response;
    }
    m_isPromisedByHandshake = request.purpose == Purpose::Initialize;
    return mcp::withValueAt(response, {"result", "capabilities", "tools", "listChanged"}, "true");
}

QByteArray ListChangeNotifier::grant(const OpenRequest& subscription, const QByteArray& acknowledgement) {
    const mcp::JsonPath path{"params", "notifications", "toolsListChanged"};
    if (mcp::valueAt(subscription.message.bytes, path) != QByteArrayView("true")) {
        return acknowledgement;
    }
    m_subscriptions.insert(subscription.message.id);
    return mcp::withValueAt(acknowledgement, path, "true");
}

std::vector<Outgoing> ListChangeNotifier::notifications(const OpenRequests& open) const {
    const QByteArray news = mcp::notificationMessage("notifications/tools/list_changed");
    std::vector<Outgoing> messages;
    if (m_isPromisedByHandshake) {
        messages.push_back({.kind = Outgoing::Kind::Notification, .bytes = news});
    }
    for (const mcp::RequestId& id : m_subscriptions) {
        if (const OpenRequest* subscription = open.find(id)) {
            messages.push_back(
                {.kind = Outgoing::Kind::Related,
                 .bytes = mcp::withValueAt(news, {"params", "_meta", mcp::meta::subscriptionId}, id.json()),
                 .exchange = subscription->route.exchange});
        }
    }
    return messages;
}

} // namespace toolsluice::gateway
