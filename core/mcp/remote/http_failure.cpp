#include "core/mcp/remote/http_failure.h"

#include "core/base/text.h"
#include "core/json/json_scanner.h"
#include "core/mcp/remote/http_client.h"
#include "core/mcp/wire/json_text.h"
#include "core/mcp/wire/replies.h"

namespace toolsluice::mcp {

namespace {

constexpr qsizetype maxQuotedReasonLength = 300;

bool hasCode(const std::optional<ServerMessage>& error, ErrorCode code) {
    return error && error->errorCode == static_cast<int>(code);
}

bool isModernRefusal(const std::optional<ServerMessage>& error) {
    return error && isModernError(error->errorCode.value_or(0));
}

QString reasonIn(const ServerMessage& error) {
    return stringAt(error.bytes, {"error", "message"}).value_or(QString());
}

/// The JSON-RPC error in a body, with any credential that it repeats masked.
std::optional<ServerMessage> errorInBody(const QByteArray& body, const HttpClient& client) {
    auto error = scanServerMessage(body);
    if (!error || !error->errorCode) {
        return std::nullopt;
    }
    const QString reason = reasonIn(*error);
    if (const QString all = toQString(error->bytes) + reason; client.withoutSecrets(all) == all) {
        return error;
    }
    return scanServerMessage(
        errorReply(error->id, static_cast<ErrorCode>(*error->errorCode), client.withoutSecrets(reason)));
}

QString adviceOnStatus(int status) {
    switch (status) {
    case 401:
        return " Sign in, or check the headers that hold its credentials.";
    case 404:
    case 405:
        return " Check its URL.";
    case 407:
        return " The proxy needs a user name and password.";
    default:
        return {};
    }
}

} // namespace

bool HttpFailure::isHeaderMismatch() const {
    return status == 400 && hasCode(error, ErrorCode::HeaderMismatch);
}

bool HttpFailure::suggestsOtherTransport() const {
    return (status == 400 || status == 404 || status == 405) && !isModernRefusal(error);
}

bool HttpFailure::meansSessionEnded() const {
    const bool blamesRequest =
        hasCode(error, ErrorCode::MethodNotFound) || hasCode(error, ErrorCode::InvalidParams);
    // Many servers, the reference server among them, say 400 for a session that they do not know.
    const bool blamesSession = error && reasonIn(*error).contains("session", Qt::CaseInsensitive);
    return !blamesRequest && (status == 404 || (status == 400 && blamesSession));
}

bool HttpFailure::isTransient() const {
    // 409: the server has not yet noticed that the last stream is gone.
    return code == ErrorCode::Unreachable && (status == 0 || status == 409 || status == 429 || status >= 500);
}

bool HttpFailure::meansNotRun() const {
    return !mayHaveRun &&
           (code == ErrorCode::SignInNeeded || (code == ErrorCode::Unreachable && status == 0));
}

HttpFailure refusalWithStatus(int status, const QString& reason, const QByteArray& body,
                              const HttpClient& client) {
    HttpFailure refusal{.code = status == 401 ? ErrorCode::SignInNeeded : ErrorCode::Unreachable,
                        .status = status,
                        .error = status == 401 ? std::nullopt : errorInBody(body, client),
                        .mayHaveRun = status >= 500};
    const QString detail = refusal.error ? reasonIn(*refusal.error) : client.withoutSecrets(reason);
    refusal.message = QString("The server answered with HTTP status %1").arg(status);
    if (!detail.isEmpty()) {
        refusal.message += " (" + visibleText(shortened(detail, maxQuotedReasonLength)) + ')';
    }
    refusal.message += '.' + adviceOnStatus(status);
    return refusal;
}

QByteArray failureReply(const ClientMessage& request, const HttpFailure& failure) {
    if (failure.error && (failure.error->id == request.id || isModernRefusal(failure.error))) {
        return withId(failure.error->bytes, request.id);
    }
    const bool mayBeOfOtherEra = failure.code == ErrorCode::Unreachable && failure.status >= 400 &&
                                 failure.status != 403 && failure.status != 407 && !failure.isTransient();
    if (request.method == u"server/discover" && mayBeOfOtherEra) {
        return errorReply(request.id, ErrorCode::MethodNotFound,
                          QString("The server does not speak revision %1; it may need a handshake. %2")
                              .arg(request.protocolVersion, failure.message));
    }
    const QString doubt =
        request.call && failure.mayHaveRun ? " The call may or may not have taken effect." : "";
    return errorReply(request.id, failure.code, failure.message + doubt);
}

QString supportedVersionsIn(const QByteArray& errorResponse) {
    QStringList versions;
    JsonScanner scanner(valueAt(errorResponse, {"error", "data", "supported"}).value_or("[]"));
    if (scanner.enterArray()) {
        while (scanner.nextItem()) {
            versions << decodeJsonString(scanner.skipValue()).value_or("?");
        }
    }
    return visibleText(shortened(versions.join(", "), maxQuotedReasonLength));
}

} // namespace toolsluice::mcp
