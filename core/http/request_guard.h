#pragma once

#include "core/base/result.h"
#include "core/http/message.h"

namespace toolsluice::http {

/// Checks the size and the framing of one request before QtHttpServer sees its bytes, and finds where it
/// ends. Qt buffers a request of any size, and after a malformed head it runs the body as a second request.
class RequestGuard {
public:
    explicit RequestGuard(const Limits& limits);

    /// Checks the next bytes, and returns those that come after the end of the request.
    tl::expected<QByteArrayView, Refusal> scan(QByteArrayView bytes);

    bool hasStarted() const { return !m_lines.isEmpty(); }
    bool isComplete() const { return m_stage == Stage::Complete; }
    bool wantsClose() const { return m_wantsClose; }
    /// The size of the body as announced so far.
    qint64 bodyBytes() const { return m_bodyBytes; }
    qint64 chunkFramingBytes() const { return m_chunkFramingBytes; }
    /// Returns true once, when the head has ended and asked for "100 Continue".
    bool takeContinueRequest();
    /// The target and the headers, once the head has ended. Qt shows nothing of a request until it is whole,
    /// which is too late to refuse its body.
    std::optional<Request> head() const;

private:
    enum class Stage { RequestLine, Header, Body, ChunkSize, ChunkData, ChunkEnd, LastChunkEnd, Complete };

    bool isInHead() const { return m_stage == Stage::RequestLine || m_stage == Stage::Header; }
    qsizetype skipData(qsizetype available);
    std::optional<Refusal> addToLine(QByteArrayView piece);
    std::optional<Refusal> checkLine(QByteArrayView line);
    std::optional<Refusal> checkRequestLine(QByteArrayView line);
    std::optional<Refusal> checkHeader(QByteArrayView line);
    std::optional<Refusal> checkBodyFraming(bool isChunked, QByteArrayView value);
    std::optional<Refusal> checkChunkSize(QByteArrayView line);
    std::optional<Refusal> expectData(qint64 size);

    qsizetype m_maxHeadBytes;
    qint64 m_maxBodyBytes;
    Stage m_stage = Stage::RequestLine;
    std::optional<Stage> m_stageAfterHead;
    /// The head's finished lines, then from m_lineStart the line in progress.
    QByteArray m_lines;
    qsizetype m_lineStart = 0;
    int m_headerCount = 0;
    qint64 m_contentLength = 0;
    qint64 m_bodyBytes = 0;
    qint64 m_chunkFramingBytes = 0;
    qint64 m_dataLeft = 0;
    bool m_wantsClose = false;
    bool m_expectsContinue = false;
};

} // namespace toolsluice::http
