#include "core/mcp/demo/server.h"

#include "core/base/version.h"
#include "core/json/json.h"
#include "core/mcp/wire/replies.h"

#include <algorithm>

namespace toolsluice::mcp {

namespace {

Json demoIdentity() {
    return {{"name", "toolsluice-demo"}, {"title", "Demo sandbox"}, {"version", productVersion()}};
}

Json demoIntroduction() {
    return {{"capabilities", {{"tools", Json::object()}}},
            {"instructions",
             "This is Toolsluice's demo. Its containers are imaginary: nothing is run, no file is "
             "touched, and all is forgotten when it ends."}};
}

enum class Caching { NotApplicable, Never };

QByteArray demoResult(const ClientMessage& request, Json result, Caching caching = Caching::NotApplicable) {
    if (request.era == Era::Modern) {
        result["resultType"] = "complete";
        result["_meta"][std::string(meta::serverInfo)] = demoIdentity();
        if (caching == Caching::Never) {
            result["ttlMs"] = 0;
            result["cacheScope"] = "public";
        }
    }
    return resultReply(request.id, compactJson(result));
}

QByteArray answerInitialize(const ClientMessage& request) {
    const QStringList versions(handshakeVersions.begin(), handshakeVersions.end());
    Json result = demoIntroduction();
    result["protocolVersion"] =
        versions.contains(request.protocolVersion) ? request.protocolVersion : versions.last();
    result["serverInfo"] = demoIdentity();
    return demoResult(request, std::move(result));
}

QByteArray answerList(const ClientMessage& request, int pageSize) {
    const Json& tools = DemoSandbox::tools();
    bool isNumber = false;
    const qsizetype first = stringMember(*request.params, "cursor").value_or("0").toLongLong(&isNumber);
    if (!isNumber || first < 0 || first >= std::ssize(tools)) {
        return errorReply(request.id, ErrorCode::InvalidParams, "Unknown cursor.");
    }
    const qsizetype end = std::min<qsizetype>(first + pageSize, std::ssize(tools));
    Json result{{"tools", Json::array_t(tools.begin() + first, tools.begin() + end)}};
    if (end < std::ssize(tools)) {
        result["nextCursor"] = QString::number(end);
    }
    return demoResult(request, std::move(result), Caching::Never);
}

} // namespace

QByteArray DemoServer::replyTo(const Line& line) {
    if (line.isOversized) {
        return refusalReply(refuseOversized(line.bytes, line.tail));
    }
    const auto message = parseClientMessage(line.bytes);
    if (!message) {
        return refusalReply(message.error());
    }
    return message->kind == MessageKind::Request ? answer(*message) : QByteArray();
}

QByteArray DemoServer::answer(const ClientMessage& request) {
    const bool isModern = request.era == Era::Modern;
    if (isModern && request.protocolVersion != modernVersion) {
        const Json data{{"supported", Json::array({modernVersion})}, {"requested", request.protocolVersion}};
        return errorReply(request.id, ErrorCode::UnsupportedVersion, "Unsupported protocol version.",
                          compactJson(data));
    }
    if (request.call) {
        return answerCall(request, *request.call);
    }
    if (request.method == u"tools/list") {
        return answerList(request, m_pageSize);
    }
    if (request.method == u"initialize") {
        return answerInitialize(request);
    }
    if (request.method == u"ping" && !isModern) {
        return resultReply(request.id, "{}");
    }
    if (request.method == u"server/discover" && isModern) {
        Json result = demoIntroduction();
        result["supportedVersions"] = Json::array({modernVersion});
        return demoResult(request, std::move(result), Caching::Never);
    }
    return errorReply(request.id, ErrorCode::MethodNotFound, "Method not found: " + request.method);
}

QByteArray DemoServer::answerCall(const ClientMessage& request, const ToolCall& call) {
    const Json& tools = DemoSandbox::tools();
    const auto tool = std::find_if(tools.begin(), tools.end(), [&](const Json& entry) {
        return stringMember(entry, "name") == call.name;
    });
    if (tool == tools.end()) {
        return errorReply(request.id, ErrorCode::InvalidParams, "Unknown tool: " + call.name);
    }
    const Result<QString> text = m_sandbox.call(*tool, *call.arguments);
    const Json content{{"type", "text"},
                       {"text", QString("[demo] " + (text ? *text : text.error().message))}};
    Json result{{"content", Json::array({content})}};
    if (!text) {
        result["isError"] = true;
    }
    return demoResult(request, std::move(result));
}

} // namespace toolsluice::mcp
