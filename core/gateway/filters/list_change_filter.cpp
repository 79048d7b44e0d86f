#include "core/gateway/filters/list_change_filter.h"

#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

ListChangeFilter::ListChangeFilter(SessionState& state) : Filter(state) {
    state.announcedPolicy = state.listedPolicy();
    connect(&state.tools, &ToolWatch::withheldChanged, this, &ListChangeFilter::announce);
    connect(&state.context, &Context::filesChanged, this, &ListChangeFilter::announceIfPolicyChanged);
}

ResponseStep ListChangeFilter::onResponse(OpenRequest& request, mcp::ServerMessage& response) {
    if (request.purpose != Purpose::Initialize && request.purpose != Purpose::Discover) {
        return ResponseStep::Continue;
    }
    const auto tools = mcp::valueAt(response.bytes, {"result", "capabilities", "tools"});
    if (tools && tools->startsWith('{')) {
        m_isPromisedByHandshake = request.purpose == Purpose::Initialize;
        response.bytes =
            mcp::withValueAt(response.bytes, {"result", "capabilities", "tools", "listChanged"}, "true");
    }
    return ResponseStep::Continue;
}

void ListChangeFilter::onNotification(mcp::ServerMessage& notification) {
    if (notification.method != u"notifications/subscriptions/acknowledged" || !notification.subscriptionId) {
        return;
    }
    OpenRequest* subscription = state().open.find(*notification.subscriptionId);
    const mcp::JsonPath path{"params", "notifications", "toolsListChanged"};
    if (subscription != nullptr && subscription->purpose == Purpose::Listen &&
        mcp::valueAt(subscription->message.bytes, path) == QByteArrayView("true")) {
        subscription->hearsListChanges = true;
        notification.bytes = mcp::withValueAt(notification.bytes, path, "true");
    }
}

void ListChangeFilter::announceIfPolicyChanged() {
    const policy::Layers current = state().listedPolicy();
    const policy::Layers before = std::exchange(state().announcedPolicy, current);
    if (current != before) {
        announce();
    }
}

void ListChangeFilter::announce() {
    const QByteArray changed = mcp::notificationMessage("notifications/tools/list_changed");
    if (m_isPromisedByHandshake) {
        emit messageForClient({.kind = Outgoing::Kind::Notification, .bytes = changed});
    }
    for (const mcp::RequestId& id : state().open.idsWhere(&OpenRequest::hearsListChanges)) {
        if (const OpenRequest* subscription = state().open.find(id)) {
            emit messageForClient({.kind = Outgoing::Kind::Related,
                                   .bytes = mcp::withValueAt(
                                       changed, {"params", "_meta", mcp::meta::subscriptionId}, id.json()),
                                   .exchange = subscription->route.exchange});
        }
    }
}

} // namespace toolsluice::gateway
