#include "core/link/notices.h"

#include "core/base/text.h"
#include "core/json/json.h"

#include <array>

namespace toolsluice::link {

namespace {

constexpr std::array frontNames{"stdio", "http", "test-call", "hook"};
constexpr std::array serverStateNames{"running", "restarting", "failed", "stopped", "unreachable"};
constexpr std::array alertKindNames{
    "other",           "broken-config",   "broken-policy",  "policy-not-written",
    "log-not-written", "tools-not-saved", "tools-withheld", "policy-loosened"};
constexpr std::array harmNames{"destroys", "moves-money", "changes-access"};
constexpr std::array errorKindNames{"other", "corrupt-store"};

template <typename Enum, std::size_t count>
const char* nameIn(Enum value, const std::array<const char*, count>& names) {
    const auto index = static_cast<std::size_t>(value);
    return names.at(index < count ? index : 0);
}

QString textIn(const Json& object, std::string_view key) {
    return stringMember(object, key).value_or(QString());
}

qint64 integerIn(const Json& object, std::string_view key) {
    const Json* member = findMember(object, key);
    return member != nullptr && member->is_number_integer() ? member->get<qint64>() : 0;
}

/// A name that this version does not know is read as the first.
template <typename Enum, std::size_t count>
Enum enumIn(const Json& object, std::string_view key, const std::array<const char*, count>& names) {
    const auto found = std::find(names.begin(), names.end(), textIn(object, key));
    return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

Json sessionJson(const LiveSession& session) {
    return {{"id", session.id},
            {"server", session.server},
            {"grant", session.grant},
            {"front", nameIn(session.front, frontNames)}};
}

LiveSession sessionIn(const Json& object) {
    return {.id = textIn(object, "id"),
            .server = textIn(object, "server"),
            .grant = textIn(object, "grant"),
            .front = enumIn<Front>(object, "front", frontNames)};
}

ServerStatus serverStatusIn(const Json& notice) {
    return {.session = sessionIn(notice),
            .state = enumIn<ServerState>(notice, "state", serverStateNames),
            .cause = textIn(notice, "cause"),
            .recentStderr = textIn(notice, "stderr").toUtf8()};
}

Json flowJson(const FlowQuestion& flow) {
    Json destinations = Json::array();
    for (const effects::Destination& each : flow.destinations) {
        destinations.push_back({{"kind", static_cast<int>(each.kind)},
                                {"text", each.text},
                                {"argument", each.argument},
                                {"is_unclear", each.isUnclear}});
    }
    return {{"server", flow.reading.server},
            {"tool", flow.reading.tool},
            {"source", flow.reading.source},
            {"time", flow.reading.time.time_since_epoch().count()},
            {"destinations", std::move(destinations)},
            {"harm", flow.harm ? Json(nameIn(*flow.harm, harmNames)) : Json()},
            {"policies", flow.policyPaths}};
}

FlowQuestion flowIn(const Json& object) {
    FlowQuestion flow{.reading = {textIn(object, "server"), textIn(object, "tool"), textIn(object, "source"),
                                  Instant(Duration(integerIn(object, "time")))}};
    for (const Json& each : object.value("destinations", Json::array())) {
        const auto kind = static_cast<std::size_t>(integerIn(each, "kind"));
        flow.destinations.push_back(
            {effects::destinationKinds.at(kind < effects::destinationKinds.size() ? kind : 0),
             textIn(each, "text"), textIn(each, "argument"), boolMember(each, "is_unclear").value_or(true)});
    }
    if (stringMember(object, "harm")) {
        flow.harm = enumIn<policy::Harm>(object, "harm", harmNames);
    }
    for (const Json& path : object.value("policies", Json::array())) {
        if (path.is_string()) {
            flow.policyPaths << path.get<QString>();
        }
    }
    return flow;
}

struct NoticeEncoder {
    Json operator()(const LogChanged&) const { return {{"kind", "log"}}; }
    Json operator()(const RaiseWindow&) const { return {{"kind", "raise"}}; }

    Json operator()(const HoldEnded& end) const { return {{"kind", "hold-ended"}, {"row", end.logRowId}}; }

    Json operator()(const HoldAnswer& answer) const {
        return {{"kind", "answer"},
                {"row", answer.logRowId},
                {"answer", static_cast<int>(answer.answer)},
                {"reason", answer.reason}};
    }

    Json operator()(const HeldCall& call) const {
        return {{"kind", "held"},
                {"row", call.logRowId},
                {"server", call.server},
                {"grant", call.grant},
                {"tool", call.tool},
                {"category", risk::nameOf(call.category)},
                {"arguments", toQString(call.arguments)},
                {"rule", call.rule},
                {"reason", call.reason},
                {"policy", call.policyPath},
                {"deadline", call.deadline.time_since_epoch().count()},
                {"effect_kind", call.effect ? nameOf(call.effect->kind) : QString()},
                {"effect", call.effect ? call.effect->text : QString()},
                {"project", call.project},
                {"is_tool_call", call.isToolCall},
                {"argument", call.argument},
                {"pass", call.pass.join('\n')},
                {"flow", call.flow ? flowJson(*call.flow) : Json()}};
    }

    Json operator()(const Alert& alert) const {
        return {{"kind", "alert"},
                {"about", nameIn(alert.kind, alertKindNames)},
                {"server", alert.server},
                {"message", alert.message},
                {"cause", nameIn(alert.cause, errorKindNames)}};
    }

    Json operator()(const BlockedCall& call) const {
        return {{"kind", "blocked"},
                {"row", call.logRowId},
                {"server", call.server},
                {"grant", call.grant},
                {"tool", call.tool},
                {"message", call.message},
                {"front", nameIn(call.front, frontNames)},
                {"count", call.count},
                {"rule", call.rule}};
    }

    Json operator()(const ServerStatus& status) const {
        Json notice = sessionJson(status.session);
        notice["kind"] = "server";
        notice["state"] = nameOf(status.state);
        notice["cause"] = status.cause;
        notice["stderr"] = toQString(status.recentStderr);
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
    const std::optional<effects::EffectKind> effectKind =
        effects::parseEffectKind(textIn(notice, "effect_kind"));
    const Json* flow = findMember(notice, "flow");
    return {.logRowId = integerIn(notice, "row"),
            .server = textIn(notice, "server"),
            .grant = textIn(notice, "grant"),
            .tool = textIn(notice, "tool"),
            .category = risk::parseCategory(textIn(notice, "category")).value_or(risk::Category::Other),
            .arguments = textIn(notice, "arguments").toUtf8(),
            .rule = textIn(notice, "rule"),
            .reason = textIn(notice, "reason"),
            .policyPath = textIn(notice, "policy"),
            .deadline = Instant(Duration(integerIn(notice, "deadline"))),
            .effect = effectKind
                          ? std::optional(effects::EffectSummary{*effectKind, textIn(notice, "effect")})
                          : std::nullopt,
            .project = textIn(notice, "project"),
            .isToolCall = boolMember(notice, "is_tool_call").value_or(true),
            .argument = textIn(notice, "argument"),
            .pass = textIn(notice, "pass").split('\n', Qt::SkipEmptyParts),
            .flow = flow != nullptr && flow->is_object() ? std::optional(flowIn(*flow)) : std::nullopt};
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

QString nameOf(ServerState state) {
    return nameIn(state, serverStateNames);
}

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
        return HoldAnswer{integerIn(*notice, "row"), static_cast<Answer>(integerIn(*notice, "answer")),
                          textIn(*notice, "reason")};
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
        return Alert{.kind = enumIn<AlertKind>(*notice, "about", alertKindNames),
                     .server = textIn(*notice, "server"),
                     .message = textIn(*notice, "message"),
                     .cause = enumIn<ErrorKind>(*notice, "cause", errorKindNames)};
    }
    if (kind == "blocked") {
        return BlockedCall{.logRowId = integerIn(*notice, "row"),
                           .server = textIn(*notice, "server"),
                           .grant = textIn(*notice, "grant"),
                           .tool = textIn(*notice, "tool"),
                           .message = textIn(*notice, "message"),
                           .front = enumIn<Front>(*notice, "front", frontNames),
                           .count = static_cast<int>(integerIn(*notice, "count")),
                           .rule = textIn(*notice, "rule")};
    }
    return failure(QString("'%1' is not a known kind of notice.").arg(kind));
}

} // namespace toolsluice::link
