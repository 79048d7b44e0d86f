#pragma once

#include "core/fronts/http/http_limits.h"
#include "core/fronts/http/http_message.h"

namespace toolsluice::gateway::http {

/// Reads one HTTP/1.1 request as its bytes arrive, and refuses any framing that is ambiguous or too large.
/// QHttpServer will not do: it sets no size limits, and after a malformed head it runs the body as a request.
class RequestReader {
public:
    explicit RequestReader(const Limits& limits);

    std::optional<Refusal> feed(QByteArrayView bytes);

    bool isComplete() const { return m_stage == Stage::Complete; }
    /// Also when another request follows unasked: closing tells the client that it was not served.
    bool wantsClose() const { return m_wantsClose; }
    /// What has been announced of the body so far, with its chunk framing.
    qint64 bodyBytes() const { return isInHead() ? 0 : m_bodyBytes + m_chunkFramingBytes; }
    /// Null until all headers have been read. Its body is whole once isComplete().
    const Request* request() const { return isInHead() ? nullptr : &m_request; }
    /// True once, when the head has ended and asked for "100 Continue".
    bool takeContinueRequest();

private:
    enum class Stage { RequestLine, Header, Body, ChunkSize, ChunkData, ChunkEnd, LastChunkEnd, Complete };

    qsizetype readData(QByteArrayView bytes);
    std::optional<Refusal> countFraming(qsizetype size);
    std::optional<Refusal> readLine(QByteArrayView line);
    std::optional<Refusal> readRequestLine(QByteArrayView line);
    std::optional<Refusal> readHeader(QByteArrayView line);
    std::optional<Refusal> endHead();
    std::optional<Refusal> readBodyFraming(bool isChunked, QByteArrayView value);
    std::optional<Refusal> readChunkSize(QByteArrayView line);
    std::optional<Refusal> expectData(qint64 size);
    bool isInHead() const { return m_stage == Stage::RequestLine || m_stage == Stage::Header; }

    qsizetype m_headBytesLeft;
    qint64 m_maxBodyBytes;
    Stage m_stage = Stage::RequestLine;
    std::optional<Stage> m_stageAfterHead;
    QByteArray m_partialLine;
    Request m_request;
    qint64 m_contentLength = 0;
    qint64 m_bodyBytes = 0;
    qint64 m_chunkFramingBytes = 0;
    qint64 m_dataLeft = 0;
    bool m_wantsClose = false;
    bool m_expectsContinue = false;
};

} // namespace toolsluice::gateway::http
