#include "core/link/notices.h"

#include "core/json/json.h"

#include <array>

namespace toolsluice::gateway {

namespace {

constexpr std::array frontNames{"stdio", "http", "test-call"};
constexpr std::array serverStateNames{"running", "restarting", "failed", "stopped", "unreachable"};

const char* nameOfFront(Front front) {
    return frontNames.at(static_cast<std::size_t>(front));
}

QString textIn(const Json& object, std::string_view key) {
    return stringMember(object, key).value_or(QString());
}

qint64 integerIn(const Json& object, std::string_view key) {
    const Json* member = findMember(object, key);
    return member != nullptr && member->is_number_integer() ? member->get<qint64>() : 0;
}

Front frontIn(const Json& object) {
    const QString name = textIn(object, "front");
    for (const Front front : {Front::Http, Front::TestCall}) {
        if (name == nameOfFront(front)) {
            return front;
        }
    }
    return Front::Stdio;
}

Json sessionJson(const LiveSession& session) {
    return {{"id", session.id},
            {"server", session.server},
            {"grant", session.grant},
            {"front", nameOfFront(session.front)}};
}

LiveSession sessionIn(const Json& object) {
    return {.id = textIn(object, "id"),
            .server = textIn(object, "server"),
            .grant = textIn(object, "grant"),
            .front = frontIn(object)};
}

ServerStatus serverStatusIn(const Json& notice) {
    ServerStatus status{.session = sessionIn(notice),
                        .cause = textIn(notice, "cause"),
                        .recentStderr = textIn(notice, "stderr").toUtf8()};
    for (std::size_t index = 0; index < serverStateNames.size(); ++index) {
        if (textIn(notice, "state") == serverStateNames.at(index)) {
            status.state = static_cast<ServerState>(index);
        }
    }
    return status;
}

struct NoticeEncoder {
    Json operator()(const LogChanged&) const { return {{"kind", "log"}}; }
    Json operator()(const RaiseWindow&) const { return {{"kind", "raise"}}; }

    Json operator()(const HoldEnded& end) const { return {{"kind", "hold-ended"}, {"row", end.logRowId}}; }

    Json operator()(const HoldAnswer& answer) const {
        return {{"kind", "answer"}, {"row", answer.logRowId}, {"answer", static_cast<int>(answer.answer)}};
    }

    Json operator()(const HeldCall& call) const {
        return {{"kind", "held"},
                {"row", call.logRowId},
                {"server", call.server},
                {"grant", call.grant},
                {"tool", call.tool},
                {"category", risk::nameOf(call.category)},
                {"arguments", QString::fromUtf8(call.arguments)},
                {"rule", call.rule},
                {"reason", call.reason},
                {"policy", call.policyPath},
                {"deadline", call.deadline.time_since_epoch().count()}};
    }

    Json operator()(const Alert& alert) const {
        return {{"kind", "alert"}, {"server", alert.server}, {"message", alert.message}};
    }

    Json operator()(const BlockedCall& call) const {
        return {{"kind", "blocked"},
                {"row", call.logRowId},
                {"server", call.server},
                {"grant", call.grant},
                {"tool", call.tool},
                {"message", call.message},
                {"front", nameOfFront(call.front)},
                {"count", call.count}};
    }

    Json operator()(const ServerStatus& status) const {
        Json notice = sessionJson(status.session);
        notice["kind"] = "server";
        notice["state"] = serverStateNames.at(static_cast<std::size_t>(status.state));
        notice["cause"] = status.cause;
        notice["stderr"] = QString::fromUtf8(status.recentStderr);
        return notice;
    }

    Json operator()(const SessionList& list) const {
        Json sessions = Json::array();
        for (const LiveSession& session : list.sessions) {
            sessions.push_back(sessionJson(session));
        }
        return {{"kind", "sessions"}, {"sessions", std::move(sessions)}};
    }
};

HeldCall heldCallIn(const Json& notice) {
    return {.logRowId = integerIn(notice, "row"),
            .server = textIn(notice, "server"),
            .grant = textIn(notice, "grant"),
            .tool = textIn(notice, "tool"),
            .category = risk::parseCategory(textIn(notice, "category")).value_or(risk::Category::Other),
            .arguments = textIn(notice, "arguments").toUtf8(),
            .rule = textIn(notice, "rule"),
            .reason = textIn(notice, "reason"),
            .policyPath = textIn(notice, "policy"),
            .deadline = Instant(Duration(integerIn(notice, "deadline")))};
}

SessionList sessionListIn(const Json& notice) {
    SessionList list;
    if (const Json* sessions = findMember(notice, "sessions")) {
        for (const Json& session : *sessions) {
            list.sessions.push_back(sessionIn(session));
        }
    }
    return list;
}

} // namespace

QByteArray encodeNotice(const Notice& notice) {
    return compactJson(std::visit(NoticeEncoder(), notice)) + '\n';
}

Result<Notice> decodeNotice(QByteArrayView line) {
    const auto notice = parseJson(line);
    if (!notice) {
        return failure(notice.error());
    }
    const QString kind = textIn(*notice, "kind");
    if (kind == "log") {
        return LogChanged();
    }
    if (kind == "held") {
        return heldCallIn(*notice);
    }
    if (kind == "hold-ended") {
        return HoldEnded{integerIn(*notice, "row")};
    }
    if (kind == "answer") {
        return HoldAnswer{integerIn(*notice, "row"), static_cast<Answer>(integerIn(*notice, "answer"))};
    }
    if (kind == "raise") {
        return RaiseWindow();
    }
    if (kind == "sessions") {
        return sessionListIn(*notice);
    }
    if (kind == "server") {
        return serverStatusIn(*notice);
    }
    if (kind == "alert") {
        return Alert{.server = textIn(*notice, "server"), .message = textIn(*notice, "message")};
    }
    if (kind == "blocked") {
        return BlockedCall{.logRowId = integerIn(*notice, "row"),
                           .server = textIn(*notice, "server"),
                           .grant = textIn(*notice, "grant"),
                           .tool = textIn(*notice, "tool"),
                           .message = textIn(*notice, "message"),
                           .front = frontIn(*notice),
                           .count = static_cast<int>(integerIn(*notice, "count"))};
    }
    return failure(QString("'%1' is not a known kind of notice.").arg(kind));
}

} // namespace toolsluice::gateway
