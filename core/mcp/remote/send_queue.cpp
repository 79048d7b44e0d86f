#include "core/mcp/remote/send_queue.h"

#include <algorithm>

namespace toolsluice::mcp {

SendQueue::SendQueue(std::function<Sendable()> sendable, std::function<void(ClientMessage)> send)
    : m_sendable(std::move(sendable)), m_send(std::move(send)) {
    m_timeout.setSingleShot(true);
    connect(&m_timeout, &QTimer::timeout, this, [this] {
        m_skipWaitUpTo = m_pushed;
        release(m_ticket);
    });
    m_advance.setSingleShot(true);
    connect(&m_advance, &QTimer::timeout, this, &SendQueue::advance);
}

void SendQueue::push(ClientMessage message) {
    m_bytes += message.bytes.size();
    auto& entries = message.kind == MessageKind::Request ? m_requests : m_others;
    entries.push_back({++m_pushed, std::move(message)});
    advanceLater();
}

bool SendQueue::withdraw(const RequestId& id) {
    const auto found =
        std::ranges::find_if(m_requests, [&](const Entry& entry) { return entry.message.id == id; });
    if (found == m_requests.end()) {
        return false;
    }
    m_bytes -= found->message.bytes.size();
    m_requests.erase(found);
    if (m_bytes == 0) {
        emit emptied();
    }
    return true;
}

void SendQueue::clear() {
    m_requests.clear();
    m_others.clear();
    m_bytes = 0;
}

SendQueue::Ticket SendQueue::hold() {
    m_timeout.stop();
    m_isHeld = true;
    return ++m_ticket;
}

void SendQueue::release(Ticket ticket) {
    if (ticket == m_ticket) {
        m_timeout.stop();
        m_isHeld = false;
    }
    advanceLater();
}

void SendQueue::releaseAfter(Ticket ticket, std::chrono::milliseconds timeout) {
    if (ticket != m_ticket || !m_isHeld) {
        return;
    }
    if (m_skipsWait) {
        release(ticket);
    } else {
        m_timeout.start(timeout);
    }
}

void SendQueue::advanceLater() {
    if (m_bytes > 0 && !m_advance.isActive()) {
        m_advance.start(0);
    }
}

void SendQueue::advance() {
    while (!m_isHeld) {
        auto next = takeNext();
        if (!next) {
            return;
        }
        m_bytes -= next->message.bytes.size();
        m_skipsWait = next->position <= m_skipWaitUpTo && next->message.kind == MessageKind::Request;
        m_send(std::move(next->message));
        if (m_bytes == 0) {
            emit emptied();
        }
    }
}

std::optional<SendQueue::Entry> SendQueue::takeNext() {
    const Sendable sendable = m_sendable();
    const auto other = std::ranges::find_if(m_others, [&](const Entry& entry) {
        return sendable != Sendable::OnlyResponses || entry.message.kind == MessageKind::Response;
    });
    const bool hasOther = other != m_others.end();
    std::optional<Entry> next;
    if (sendable == Sendable::All && !m_requests.empty() &&
        (!hasOther || m_requests.front().position < other->position)) {
        next = std::move(m_requests.front());
        m_requests.pop_front();
    } else if (hasOther) {
        next = std::move(*other);
        m_others.erase(other);
    }
    return next;
}

} // namespace toolsluice::mcp
