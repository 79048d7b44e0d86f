#include "core/gateway/filters/parked_calls.h"

#include "core/gateway/filters/elicitation.h"
#include "core/json/json.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::gateway {

namespace {

constexpr std::string_view questionKey = "toolsluice_approval";

QString tokenIn(const mcp::ClientMessage& request) {
    return stringMember(*request.params, "requestState").value_or(QString());
}

bool repeats(const mcp::ClientMessage& retry, const mcp::ClientMessage& first) {
    const auto digest = [](const mcp::ClientMessage& each) {
        return each.call ? digestOfJson(*each.call->arguments) : QByteArray();
    };
    return retry.method == first.method && retry.target == first.target && digest(retry) == digest(first);
}

} // namespace

std::optional<ParkedCalls::Parked> ParkedCalls::park(const OpenRequest& request, const QByteArray& question) {
    if (m_requests.size() >= capacity) {
        return std::nullopt;
    }
    const QString token = newQuestionId();
    m_requests.emplace(token, request);
    const QByteArray result = compactJson({{"resultType", "input_required"}, {"requestState", token}});
    const QByteArray asking = mcp::withValueAt(R"({"method":"elicitation/create"})", {"params"}, question);
    return Parked{token, mcp::resultReply(request.message.id,
                                          mcp::withValueAt(result, {"inputRequests", questionKey}, asking))};
}

bool ParkedCalls::isAnswer(const mcp::ClientMessage& request) {
    return isQuestionId(tokenIn(request));
}

std::optional<link::HoldEnd> ParkedCalls::resume(OpenRequest& retry) {
    const auto parked = m_requests.find(tokenIn(retry.message));
    if (parked == m_requests.end() || !repeats(retry.message, parked->second.message)) {
        return std::nullopt;
    }
    const Json* responses = findMember(*retry.message.params, "inputResponses");
    const link::HoldEnd end =
        endAfterElicitation(responses != nullptr ? findMember(*responses, questionKey) : nullptr);
    OpenRequest first = std::move(m_requests.extract(parked).mapped());
    mcp::ClientMessage& message = first.message;
    message.id = retry.message.id;
    message.progressToken = retry.message.progressToken;
    const QByteArrayView meta = mcp::valueAt(retry.message.bytes, {"params", "_meta"}).value_or("{}");
    message.bytes = mcp::withValueAt(mcp::withId(message.bytes, message.id), {"params", "_meta"}, meta);
    first.route = retry.route;
    retry = std::move(first);
    return end;
}

std::optional<OpenRequest> ParkedCalls::take(const QString& token) {
    auto parked = m_requests.extract(token);
    return parked ? std::optional(std::move(parked.mapped())) : std::nullopt;
}

std::vector<OpenRequest> ParkedCalls::takeAll() {
    std::vector<OpenRequest> all;
    for (auto& parked : std::exchange(m_requests, {})) {
        all.push_back(std::move(parked.second));
    }
    return all;
}

} // namespace toolsluice::gateway
