#include "core/gateway/filters/held_calls.h"

#include "core/gateway/filters/elicitation.h"
#include "core/gateway/server_requests.h"
#include "core/json/json.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

HeldCalls::HeldCalls(Context& context) : m_context(context) {
    connect(&context.app(), &link::AppLink::answered, this, [this](const link::HoldAnswer& answer) {
        if (!m_questions.contains(answer.logRowId)) {
            end(answer.logRowId, link::endAfter(answer.answer), answer.reason);
        }
    });
    // Queued, since a write can be what finds the app gone. The calls held by then are those that it had.
    connect(&context.app(), &link::AppLink::appLost, this, [this] {
        for (const qint64 logRowId : m_requests.keys()) {
            if (!m_questions.contains(logRowId)) {
                QTimer::singleShot(0, this, [this, logRowId] { end(logRowId, link::HoldEnd::AppQuit); });
            }
        }
    });
}

std::optional<link::HoldEnd> HeldCalls::hold(const mcp::RequestId& id, const link::HeldCall& call) {
    if (call.isTooLarge()) {
        return link::HoldEnd::TooLarge;
    }
    if (m_requests.size() >= capacity || m_requests.contains(call.logRowId)) {
        return link::HoldEnd::TooManyWaiting;
    }
    if (!m_context.app().ask(call)) {
        return link::HoldEnd::NoApp;
    }
    await(id, call);
    return std::nullopt;
}

void HeldCalls::holdAtClient(const mcp::RequestId& id, const link::HeldCall& call,
                             const QByteArray& question) {
    const auto questionId = mcp::RequestId::fromString(newQuestionId());
    m_questions.insert(call.logRowId, questionId);
    await(id, call);
    emit messageForClient({.kind = Outgoing::Kind::ServerRequest,
                           .bytes = mcp::requestMessage(questionId, "elicitation/create", question)});
}

bool HeldCalls::takeResponse(const mcp::ClientMessage& response) {
    const qint64 logRowId = m_questions.key(response.id);
    if (!m_questions.remove(logRowId)) {
        return false;
    }
    const Json message = parseJson(response.bytes).value_or(Json());
    end(logRowId, endAfterElicitation(message.contains("error") ? nullptr : findMember(message, "result")));
    return true;
}

void HeldCalls::await(const mcp::RequestId& id, const link::HeldCall& call) {
    m_requests.insert(call.logRowId, id);
    m_context.callLater(call.deadline - m_context.now(), this,
                        [this, logRowId = call.logRowId] { end(logRowId, link::HoldEnd::Expired); });
}

void HeldCalls::withdraw(qint64 logRowId) {
    if (m_requests.remove(logRowId)) {
        m_context.app().stopAsking(logRowId);
    }
    if (const mcp::RequestId question = m_questions.take(logRowId); !question.isNull()) {
        emit messageForClient({.bytes = cancellationOf(question, "The call no longer waits.")});
    }
}

void HeldCalls::end(qint64 logRowId, link::HoldEnd how, const QString& reason) {
    if (m_requests.contains(logRowId)) {
        const mcp::RequestId id = m_requests.value(logRowId);
        withdraw(logRowId);
        emit ended(id, how, reason);
    }
}

} // namespace toolsluice::gateway
