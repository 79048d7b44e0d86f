#include "core/base/text.h"
#include "core/json/json.h"
#include "core/json/json_scanner.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/message.h"

#include <algorithm>
#include <array>

namespace toolsluice::mcp {

namespace {

using Names = std::initializer_list<std::string_view>;

constexpr qsizetype maxQuotedLength = 200;
constexpr std::size_t maxBatchItems = 1000;

/// The methods that policy judges or the log records, and the key of `params` that names their target.
struct TargetedMethod {
    std::string_view method;
    std::string_view key;
};

constexpr std::array<TargetedMethod, 3> targetedMethods{
    {{"tools/call", "name"}, {"prompts/get", "name"}, {"resources/read", "uri"}}};

/// What the most lenient reader makes of `text`: C stops at a NUL, and Go, Java and .NET can ignore case,
/// down to reading the long s as s, the Kelvin sign as k and the Turkish letters as i.
std::string lenientReading(std::string_view text) {
    // Unlike toQString(), this drops a leading U+FEFF, as such a reader may.
    QString reading =
        QString::fromUtf8(text.data(), qsizetype(std::min(text.find('\0'), text.size()))).trimmed();
    for (QChar& c : reading) {
        c = c == u'\u0130' ? QChar('i') : c.toUpper().toLower();
    }
    return reading.toStdString();
}

Result<> checkExactName(const std::string& text, Names names) {
    if (std::ranges::find(names, text) != names.end()) {
        return {};
    }
    const std::string reading = lenientReading(text);
    for (const std::string_view name : names) {
        if (reading.size() == name.size() && qstrnicmp(reading.data(), name.data(), name.size()) == 0) {
            return failure(QString("\"%1\" must be spelt \"%2\"")
                               .arg(visibleText(shortened(toQString(text), maxQuotedLength)),
                                    toQString(std::string(name))));
        }
    }
    return {};
}

Result<> checkKeys(const Json* object, Names names) {
    if (object && object->is_object()) {
        for (const auto& member : object->get_ref<const Json::object_t&>()) {
            if (Result<> checked = checkExactName(member.first, names); !checked) {
                return checked;
            }
        }
    }
    return {};
}

Result<> readResponse(const Json& root, ClientMessage& message) {
    const bool isError = findMember(root, "error");
    if (isError == bool(findMember(root, "result"))) {
        return failure("it must have a \"method\", a \"result\" or an \"error\", and only one of them");
    }
    if (message.id.isNull() && !isError) {
        return failure("its \"id\" must be a string or an integer");
    }
    message.kind = MessageKind::Response;
    return {};
}

Result<> readEnvelope(const Json& root, ClientMessage& message) {
    if (!root.is_object()) {
        return failure(root.is_array() ? "batches are not allowed here" : "it is not a JSON object");
    }
    if (Result<> checked = checkKeys(&root, {"jsonrpc", "id", "method", "params", "result", "error"});
        !checked) {
        return checked;
    }
    if (stringMember(root, "jsonrpc") != "2.0") {
        return failure(R"(its "jsonrpc" must be "2.0")");
    }
    const bool hasId = findMember(root, "id");
    message.id = idAt(message.bytes, {"id"}).value_or(RequestId());
    const Json* method = findMember(root, "method");
    if (!method) {
        return readResponse(root, message);
    }
    if (!method->is_string()) {
        return failure("its \"method\" must be a string");
    }
    if (findMember(root, "result") || findMember(root, "error")) {
        return failure("it is both a request and a response");
    }
    if (hasId && message.id.isNull()) {
        return failure("its \"id\" must be a string or an integer");
    }
    message.kind = hasId ? MessageKind::Request : MessageKind::Notification;
    message.method = method->get<QString>();
    return checkExactName(method->get_ref<const std::string&>(),
                          {"tools/call", "tools/list", "prompts/get", "resources/read", "initialize"});
}

Result<> readMeta(ClientMessage& message) {
    const Json* metadata = findMember(*message.params, "_meta");
    if (message.method == u"initialize") {
        message.protocolVersion = stringMember(*message.params, "protocolVersion").value_or(QString());
    } else if (metadata && findMember(*metadata, meta::protocolVersion)) {
        message.era = Era::Modern;
        message.protocolVersion = stringMember(*metadata, meta::protocolVersion).value_or(QString());
    }
    if (message.method == u"notifications/cancelled") {
        message.cancelledId = idAt(message.bytes, {"params", "requestId"});
    } else if (message.method == u"notifications/progress") {
        message.progressToken = idAt(message.bytes, {"params", "progressToken"});
    } else if (metadata && findMember(*metadata, "progressToken")) {
        message.progressToken = idAt(message.bytes, {"params", "_meta", "progressToken"});
    }
    return checkKeys(&*message.params, {"_meta"}).and_then([&] {
        return checkKeys(metadata, {"progressToken", meta::protocolVersion});
    });
}

Result<> readTarget(ClientMessage& message) {
    if (message.method.startsWith(u"tasks/")) {
        message.target = stringMember(*message.params, "taskId");
        return checkKeys(&*message.params, {"taskId"});
    }
    const auto* targeted =
        std::ranges::find(targetedMethods, message.method.toStdString(), &TargetedMethod::method);
    if (targeted == targetedMethods.end()) {
        return {};
    }
    if (Result<> checked = checkKeys(&*message.params,
                                     {targeted->key, "arguments", "task", "requestState", "inputResponses"});
        !checked) {
        return checked;
    }
    message.target = stringAt(message.bytes, {"params", targeted->key});
    if (!message.target || message.target->contains(QChar::Null)) {
        return failure(QString("its \"%1\" must be a string with no NUL in it").arg(targeted->key.data()));
    }
    return {};
}

Result<> readToolCall(ClientMessage& message) {
    if (message.method != u"tools/call") {
        return {};
    }
    if (message.kind != MessageKind::Request) {
        return failure("a tool call must have an \"id\"");
    }
    const Json* arguments = findMember(*message.params, "arguments");
    // Some clients write null for none, and no server reads that as anything else.
    const bool hasArguments = arguments && !arguments->is_null();
    if (hasArguments && !arguments->is_object()) {
        return failure("its \"arguments\" must be an object");
    }
    const Json* task = findMember(*message.params, "task");
    const auto text = hasArguments ? valueAt(message.bytes, {"params", "arguments"}) : std::nullopt;
    message.call = ToolCall{.name = message.target.value_or(QString()),
                            .arguments = hasArguments ? SharedJson(message.params, *arguments)
                                                      : SharedJson(Json::object()),
                            .argumentsJson = text.value_or("{}").toByteArray(),
                            .wantsTask = task && !task->is_null()};
    return {};
}

Refusal refusalOf(QByteArrayView text, ErrorCode code, const QString& problem) {
    Refusal refusal{.code = code, .message = "Toolsluice refused the message: " + problem + '.'};
    refusal.method = shortened(stringAt(text, {"method"}).value_or(QString()), maxQuotedLength);
    if (refusal.method == u"tools/call") {
        refusal.tool = shortened(stringAt(text, {"params", "name"}).value_or(QString()), maxQuotedLength);
    }
    // A response's id is the server's: an error under it would answer some other request of the client's.
    if (!refusal.method.isEmpty() || !(valueAt(text, {"result"}) || valueAt(text, {"error"}))) {
        refusal.id = idAt(text, {"id"}).value_or(RequestId());
    }
    // The id is echoed, so it must itself be valid JSON.
    if (!parseJson(refusal.id.json())) {
        refusal.id = {};
    }
    return refusal;
}

} // namespace

tl::expected<ClientMessage, Refusal> parseClientMessage(const QByteArray& bytes) {
    const QByteArray text = withoutBom(bytes);
    const auto refuse = [&](ErrorCode code, const Error& problem) {
        return tl::unexpected(refusalOf(text, code, problem.message));
    };
    if (text.size() > maxClientMessageBytes) {
        return tl::unexpected(refuseOversized(text));
    }
    // With its BOM, which the parser skips once, so that a second one is refused.
    auto root = parseJson(bytes, {.maxDepth = maxClientMessageDepth});
    if (!root) {
        return refuse(ErrorCode::ParseError, root.error());
    }
    ClientMessage message{.bytes = onOneLine(text)};
    if (const Result<> read = readEnvelope(*root, message); !read) {
        return refuse(ErrorCode::InvalidRequest, read.error());
    }
    if (const auto params = root->find("params"); params != root->end()) {
        message.params = SharedJson(std::move(*params));
    }
    for (const auto step : {readMeta, readTarget, readToolCall}) {
        if (const Result<> read = step(message); !read) {
            return refuse(ErrorCode::InvalidParams, read.error());
        }
    }
    return message;
}

Refusal refuseOversized(QByteArrayView head, QByteArrayView tail) {
    Refusal refusal =
        refusalOf(head, ErrorCode::InvalidRequest,
                  QString("it is larger than the limit of %1 MB").arg(maxClientMessageBytes >> 20));
    if (refusal.id.isNull() && !refusal.method.isEmpty()) {
        refusal.id = idOfCutMessage({}, tail).value_or(RequestId());
    }
    return refusal;
}

bool isBatch(QByteArrayView bytes) {
    return JsonScanner(withoutBom(bytes)).enterArray();
}

tl::expected<std::vector<QByteArray>, Refusal> splitBatch(const QByteArray& bytes) {
    const auto refuse = [](ErrorCode code, const QString& problem) {
        return tl::unexpected(refusalOf({}, code, problem));
    };
    if (bytes.size() > maxClientMessageBytes) {
        return tl::unexpected(refuseOversized({}));
    }
    const QByteArray text = withoutBom(bytes);
    JsonScanner scanner(text);
    std::vector<QByteArray> items;
    const bool isArray = scanner.enterArray();
    while (isArray && scanner.nextItem()) {
        if (items.size() == maxBatchItems) {
            return refuse(ErrorCode::InvalidRequest,
                          QString("a batch may hold %1 items at most").arg(maxBatchItems));
        }
        items.push_back(scanner.skipValue().toByteArray());
    }
    if (!isArray || !scanner.isComplete()) {
        return refuse(ErrorCode::ParseError, "the batch is not a well-formed array");
    }
    if (items.empty()) {
        return refuse(ErrorCode::InvalidRequest, "the batch is empty");
    }
    return items;
}

} // namespace toolsluice::mcp
