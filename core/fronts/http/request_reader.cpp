#include "core/fronts/http/request_reader.h"

#include <QUrl>

#include <algorithm>
#include <charconv>
#include <limits>
#include <string_view>

namespace toolsluice::gateway::http {
namespace {

constexpr int maxHeaders = 90;

Refusal malformed(const char* reason) {
    return {Status::BadRequest, QString::fromLatin1(reason)};
}

bool isTokenCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("-!#$%&'*+.^_`|~").find(c) != std::string_view::npos;
}

bool isHeaderToken(QByteArrayView text) {
    return !text.isEmpty() && std::all_of(text.begin(), text.end(), isTokenCharacter);
}

bool isControlByte(char c) {
    return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7f';
}

Method methodNamed(QByteArrayView name) {
    if (name == QByteArrayView("POST")) {
        return Method::Post;
    }
    if (name == QByteArrayView("GET")) {
        return Method::Get;
    }
    return name == QByteArrayView("DELETE") ? Method::Delete : Method::Other;
}

/// Digits only. A number too large to hold is read as the largest.
std::optional<qint64> readSize(QByteArrayView text, int base) {
    qint64 size = std::numeric_limits<qint64>::max();
    if (text.isEmpty() || text.front() == '-' ||
        std::from_chars(text.begin(), text.end(), size, base).ptr != text.end()) {
        return std::nullopt;
    }
    return size;
}

} // namespace

RequestReader::RequestReader(const Limits& limits)
    : m_headBytesLeft(limits.headBytes), m_maxBodyBytes(limits.bodyBytes) {}

std::optional<Refusal> RequestReader::feed(QByteArrayView bytes) {
    while (!bytes.isEmpty() && !isComplete()) {
        if (m_stage == Stage::Body || m_stage == Stage::ChunkData) {
            bytes = bytes.sliced(readData(bytes));
            continue;
        }
        const qsizetype lineBreak = bytes.indexOf('\n');
        const QByteArrayView piece = lineBreak < 0 ? bytes : bytes.first(lineBreak + 1);
        bytes = bytes.sliced(piece.size());
        if (auto refusal = countFraming(piece.size())) {
            return refusal;
        }
        m_partialLine.append(piece);
        if (lineBreak >= 0) {
            if (auto refusal = readLine(m_partialLine)) {
                return refusal;
            }
            m_partialLine.resize(0);
        }
    }
    m_wantsClose = m_wantsClose || !bytes.trimmed().isEmpty();
    return std::nullopt;
}

bool RequestReader::takeContinueRequest() {
    return !isInHead() && !isComplete() && std::exchange(m_expectsContinue, false);
}

qsizetype RequestReader::readData(QByteArrayView bytes) {
    const qint64 taken = std::min<qint64>(bytes.size(), m_dataLeft);
    m_request.body.append(bytes.first(taken));
    m_dataLeft -= taken;
    if (m_dataLeft == 0) {
        m_stage = m_stage == Stage::Body ? Stage::Complete : Stage::ChunkEnd;
    }
    return taken;
}

std::optional<Refusal> RequestReader::countFraming(qsizetype size) {
    if (isInHead()) {
        m_headBytesLeft -= size;
        if (m_headBytesLeft < 0) {
            return Refusal{Status::HeadersTooLarge, "The request's headers are too large."};
        }
        return std::nullopt;
    }
    m_chunkFramingBytes += size;
    if (m_chunkFramingBytes > m_maxBodyBytes) {
        return Refusal{Status::ContentTooLarge, "The request's chunk framing is too large."};
    }
    return std::nullopt;
}

std::optional<Refusal> RequestReader::readLine(QByteArrayView line) {
    if (!line.endsWith("\r\n") || std::any_of(line.begin(), line.end() - 2, isControlByte)) {
        return malformed("Each line of a request must end in CRLF and hold no control character.");
    }
    line.chop(2);
    switch (m_stage) {
    case Stage::RequestLine:
        return readRequestLine(line);
    case Stage::Header:
        return readHeader(line);
    case Stage::ChunkSize:
        return readChunkSize(line);
    default:
        if (!line.isEmpty()) {
            return malformed("A chunk is longer than its size says, or is followed by a trailer.");
        }
        m_stage = m_stage == Stage::ChunkEnd ? Stage::ChunkSize : Stage::Complete;
        return std::nullopt;
    }
}

std::optional<Refusal> RequestReader::readRequestLine(QByteArrayView line) {
    if (line.isEmpty()) {
        return std::nullopt;
    }
    m_wantsClose = line.endsWith(" HTTP/1.0");
    const qsizetype space = line.indexOf(' ');
    if (line.count(' ') != 2 || !isHeaderToken(line.first(space)) || line[space + 1] != '/' ||
        !(m_wantsClose || line.endsWith(" HTTP/1.1"))) {
        return malformed("The request does not start with a method, a path and HTTP/1.1.");
    }
    m_request.method = methodNamed(line.first(space));
    const QByteArray target = line.first(line.lastIndexOf(' ')).sliced(space + 1).toByteArray();
    m_request.path = QUrl::fromEncoded(target).path(QUrl::FullyEncoded);
    m_stage = Stage::Header;
    return std::nullopt;
}

std::optional<Refusal> RequestReader::readHeader(QByteArrayView line) {
    if (line.isEmpty()) {
        return endHead();
    }
    if (m_request.headers.size() == maxHeaders) {
        return Refusal{Status::HeadersTooLarge, "The request has too many headers."};
    }
    const qsizetype colon = line.indexOf(':');
    if (colon < 0 || !isHeaderToken(line.first(colon))) {
        return malformed("A header's name is not valid.");
    }
    const QByteArrayView name = line.first(colon);
    const QByteArrayView value = line.sliced(colon + 1).trimmed();
    m_request.headers.emplace_back(name.toByteArray(), value.toByteArray());
    const bool isChunked = equalsIgnoringCase(name, "transfer-encoding");
    if (isChunked || equalsIgnoringCase(name, "content-length")) {
        return readBodyFraming(isChunked, value);
    }
    if (equalsIgnoringCase(name, "upgrade") && value.toByteArray().toLower().contains("websocket")) {
        return malformed("WebSocket is not an MCP transport. Use Streamable HTTP.");
    }
    if (equalsIgnoringCase(name, "connection") && value.toByteArray().toLower().contains("close")) {
        m_wantsClose = true;
    }
    if (equalsIgnoringCase(name, "expect") && equalsIgnoringCase(value, "100-continue")) {
        m_expectsContinue = true;
    }
    return std::nullopt;
}

std::optional<Refusal> RequestReader::endHead() {
    m_stage = m_stageAfterHead.value_or(Stage::Complete);
    return expectData(m_contentLength);
}

std::optional<Refusal> RequestReader::readBodyFraming(bool isChunked, QByteArrayView value) {
    if (m_stageAfterHead) {
        return malformed("A request may have one Content-Length or one Transfer-Encoding.");
    }
    if (isChunked) {
        if (!equalsIgnoringCase(value, "chunked")) {
            return malformed("The only Transfer-Encoding accepted is chunked.");
        }
        m_stageAfterHead = Stage::ChunkSize;
        return std::nullopt;
    }
    const auto size = readSize(value, 10);
    if (!size) {
        return malformed("Content-Length is not a number.");
    }
    m_stageAfterHead = *size == 0 ? Stage::Complete : Stage::Body;
    m_contentLength = *size;
    return std::nullopt;
}

std::optional<Refusal> RequestReader::readChunkSize(QByteArrayView line) {
    const qsizetype extension = line.indexOf(';');
    const auto size = readSize(extension < 0 ? line : line.first(extension), 16);
    if (!size) {
        return malformed("A chunk's size is not a number.");
    }
    m_stage = *size == 0 ? Stage::LastChunkEnd : Stage::ChunkData;
    return expectData(*size);
}

std::optional<Refusal> RequestReader::expectData(qint64 size) {
    if (size > m_maxBodyBytes - m_bodyBytes) {
        return Refusal{Status::ContentTooLarge,
                       QString("The request's body is over the limit of %1 bytes.").arg(m_maxBodyBytes)};
    }
    m_bodyBytes += size;
    m_dataLeft = size;
    return std::nullopt;
}

} // namespace toolsluice::gateway::http
