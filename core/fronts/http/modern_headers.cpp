#include "core/fronts/http/modern_headers.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/mcp/wire/replies.h"

#include <algorithm>

namespace toolsluice::gateway::streamable {
namespace {

mcp::Refusal headerMismatch(const mcp::ClientMessage& message, const QByteArray& header) {
    return refusalOf(
        message,
        QString("The %1 header is missing, malformed or differs from the body.").arg(toQString(header)),
        mcp::ErrorCode::HeaderMismatch);
}

/// The UTF-8 that a header carries, plainly or as =?base64?...?=. Empty if it is missing or malformed.
std::optional<QByteArray> decodedHeader(const Request& request, QByteArrayView name) {
    auto value = request.header(name);
    if (!value || std::ranges::any_of(*value, [](unsigned char c) { return c > '~'; })) {
        return std::nullopt;
    }
    const QByteArrayView prefix = "=?base64?";
    const QByteArrayView suffix = "?=";
    const qsizetype size = value->size() - prefix.size() - suffix.size();
    if (size < 0 || !value->startsWith(prefix) || !value->endsWith(suffix)) {
        return value;
    }
    const auto result = QByteArray::fromBase64Encoding(value->sliced(prefix.size(), size),
                                                       QByteArray::AbortOnBase64DecodingErrors);
    return result && size % 4 == 0 ? std::optional(result.decoded) : std::nullopt;
}

bool mirrors(const std::optional<QByteArray>& header, const Json& argument) {
    if (!header) {
        return false;
    }
    if (argument.is_string()) {
        return header->toStdString() == argument.get_ref<const std::string&>();
    }
    const auto value = parseJson(*header);
    return value && *value == argument;
}

} // namespace

mcp::HttpHeaders paramHeadersOf(const Request& request) {
    const QByteArrayView prefix = "mcp-param-";
    mcp::HttpHeaders headers;
    std::ranges::copy_if(request.headers, std::back_inserter(headers), [&](const auto& header) {
        return equalsIgnoringCase(header.first.left(prefix.size()), prefix);
    });
    return headers;
}

bool claimsModernVersion(const Request& request) {
    return request.header("mcp-protocol-version").value_or("") >= mcp::modernVersion;
}

std::optional<mcp::Refusal> checkModernMessage(const Request& request, const mcp::ClientMessage& message) {
    if (message.kind == mcp::MessageKind::Notification) {
        return std::nullopt;
    }
    if (message.kind == mcp::MessageKind::Response) {
        return refusalOf(message, "In this revision a client sends no responses.");
    }
    const Json* meta = findMember(*message.params, "_meta");
    const auto version = meta ? stringMember(*meta, mcp::meta::protocolVersion) : std::nullopt;
    const Json* capabilities = meta ? findMember(*meta, mcp::meta::clientCapabilities) : nullptr;
    if (!version || !capabilities || !capabilities->is_object()) {
        return refusalOf(message,
                         "params._meta must have io.modelcontextprotocol/protocolVersion and "
                         "io.modelcontextprotocol/clientCapabilities.",
                         mcp::ErrorCode::InvalidParams);
    }
    if (request.header("mcp-protocol-version") != version->toUtf8()) {
        return headerMismatch(message, "MCP-Protocol-Version");
    }
    if (request.header("mcp-method") != message.method.toUtf8()) {
        return headerMismatch(message, "Mcp-Method");
    }
    if (message.target && decodedHeader(request, "mcp-name") != message.target->toUtf8()) {
        return headerMismatch(message, "Mcp-Name");
    }
    // Forwarding it would switch the server, which all the grant's clients share, to a handshake revision.
    if (message.method == QLatin1String("initialize")) {
        return refusalOf(message, "This revision has no initialize request.", mcp::ErrorCode::MethodNotFound);
    }
    return std::nullopt;
}

void ParamHeaders::learn(const std::vector<Tool>& tools) {
    for (const Tool& tool : tools) {
        // A client cannot mirror an invalid annotation, so the tool then needs no headers.
        const auto params = mcp::mirroredArgumentsOf(*tool.inputSchema);
        if (!params || params->empty()) {
            m_paramsByTool.remove(tool.name);
        } else {
            m_paramsByTool.insert(tool.name, *params);
        }
    }
}

void ParamHeaders::learn(const QByteArray& response) {
    if (const auto tools =
            parseJson(response, {.duplicateKeys = DuplicateKeys::KeepLast}).and_then(readToolList)) {
        learn(*tools);
    }
}

std::optional<mcp::Refusal> ParamHeaders::check(const Request& request,
                                                const mcp::ClientMessage& message) const {
    const auto params = message.call ? m_paramsByTool.find(message.call->name) : m_paramsByTool.end();
    if (params == m_paramsByTool.end()) {
        return std::nullopt;
    }
    for (const mcp::MirroredArgument& param : *params) {
        const Json* argument = &*message.call->arguments;
        for (const std::string& key : param.path) {
            argument = argument ? findMember(*argument, key) : nullptr;
        }
        // An array or object cannot be mirrored; the server will refuse it against its schema.
        const bool isMirrored = argument && !argument->is_null() && !argument->is_structured();
        if (isMirrored ? !mirrors(decodedHeader(request, param.header), *argument)
                       : request.header(param.header).has_value()) {
            return headerMismatch(message, param.header);
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::gateway::streamable
