#include "core/http/message.h"

namespace toolsluice::http {
namespace {

const char* reasonPhrase(Status status) {
    switch (status) {
    case Status::Ok:
        return "OK";
    case Status::Accepted:
        return "Accepted";
    case Status::BadRequest:
        return "Bad Request";
    case Status::Unauthorized:
        return "Unauthorized";
    case Status::Forbidden:
        return "Forbidden";
    case Status::NotFound:
        return "Not Found";
    case Status::MethodNotAllowed:
        return "Method Not Allowed";
    case Status::NotAcceptable:
        return "Not Acceptable";
    case Status::ContentTooLarge:
        return "Content Too Large";
    case Status::UnsupportedMediaType:
        return "Unsupported Media Type";
    case Status::HeadersTooLarge:
        return "Request Header Fields Too Large";
    case Status::Unavailable:
        break;
    }
    return "Service Unavailable";
}

} // namespace

QByteArray statusLine(Status status) {
    return "HTTP/1.1 " + QByteArray::number(static_cast<int>(status)) + ' ' + reasonPhrase(status) + "\r\n";
}

std::optional<QByteArray> Request::header(QByteArrayView name) const {
    std::optional<QByteArray> joined;
    for (const auto& [key, value] : headers) {
        if (equalsIgnoringCase(key, name)) {
            joined = joined ? *joined + ", " + value : value;
        }
    }
    return joined;
}

bool Request::acceptsEventStream() const {
    const QByteArray accepted = header("accept").value_or("*/*").toLower();
    return accepted.contains("text/event-stream") || accepted.contains("*/*") || accepted.contains("text/*");
}

bool equalsIgnoringCase(QByteArrayView left, QByteArrayView right) {
    return left.size() == right.size() && left.compare(right, Qt::CaseInsensitive) == 0;
}

} // namespace toolsluice::http
