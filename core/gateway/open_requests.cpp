#include "core/gateway/open_requests.h"

#include <algorithm>

namespace toolsluice::gateway {

namespace {

/// Servers need not answer a cancelled request, so only the latest are remembered.
constexpr std::size_t maxCancelledRequests = 256;

} // namespace

std::optional<QByteArray> Batch::add(const QByteArray& reply) {
    if (!reply.isEmpty()) {
        replies << reply;
    }
    if (--missing > 0) {
        return std::nullopt;
    }
    return replies.isEmpty() ? QByteArray() : QByteArray('[' + replies.join(',') + ']');
}

bool OpenRequests::isInUse(const mcp::RequestId& id) const {
    return m_requests.contains(id) ||
           std::ranges::any_of(m_cancelled, [&](const Cancelled& each) { return each.id == id; });
}

void OpenRequests::add(OpenRequest request) {
    const mcp::RequestId id = request.message.id;
    if (request.message.progressToken) {
        m_idsByToken.insert(*request.message.progressToken, id);
    }
    m_subscriptions += request.purpose == Purpose::Listen ? 1 : 0;
    m_requests.emplace(id, Entry{.request = std::move(request), .arrival = ++m_arrivals});
}

OpenRequest* OpenRequests::find(const mcp::RequestId& id) {
    const auto entry = m_requests.find(id);
    return entry == m_requests.end() ? nullptr : &entry->request;
}

const OpenRequest* OpenRequests::findByProgressToken(const mcp::RequestId& token) {
    return find(m_idsByToken.value(token));
}

std::vector<mcp::RequestId> OpenRequests::idsWhere(const Selector& selects) const {
    std::vector<const Entry*> entries;
    for (const Entry& entry : m_requests) {
        if (selects(entry.request)) {
            entries.push_back(&entry);
        }
    }
    std::ranges::sort(entries, {}, &Entry::arrival);
    std::vector<mcp::RequestId> ids;
    ids.reserve(entries.size());
    for (const Entry* entry : entries) {
        ids.push_back(entry->request.message.id);
    }
    return ids;
}

std::optional<OpenRequest> OpenRequests::take(const mcp::RequestId& id) {
    const auto entry = m_requests.find(id);
    if (entry == m_requests.end()) {
        return std::nullopt;
    }
    OpenRequest request = std::move(entry->request);
    m_requests.erase(entry);
    const auto& token = request.message.progressToken;
    if (token && m_idsByToken.value(*token) == request.message.id) {
        m_idsByToken.remove(*token);
    }
    m_subscriptions -= request.purpose == Purpose::Listen ? 1 : 0;
    return request;
}

std::vector<OpenRequest> OpenRequests::takeWhere(const Selector& selects) {
    std::vector<OpenRequest> taken;
    for (const mcp::RequestId& id : idsWhere(selects)) {
        taken.push_back(*take(id));
    }
    return taken;
}

void OpenRequests::rememberCancelled(const OpenRequest& request) {
    if (m_cancelled.size() == maxCancelledRequests) {
        m_cancelled.pop_front();
    }
    m_cancelled.push_back({.id = request.message.id, .progressToken = request.message.progressToken});
}

bool OpenRequests::isTokenCancelled(const mcp::RequestId& token) const {
    return std::ranges::any_of(m_cancelled,
                               [&](const Cancelled& each) { return each.progressToken == token; });
}

void OpenRequests::forgetCancelled(const mcp::RequestId& id) {
    std::erase_if(m_cancelled, [&](const Cancelled& each) { return each.id == id; });
}

} // namespace toolsluice::gateway
