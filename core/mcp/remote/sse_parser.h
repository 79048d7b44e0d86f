#pragma once

#include "core/mcp/wire/line_framer.h"

#include <chrono>
#include <optional>

namespace toolsluice::mcp {

struct SseEvent {
    QByteArray type = "message";
    /// Its data lines, joined by line feeds.
    Line data;
};

/// Reads server-sent events, split at any byte, in linear time and holding at most `maxDataBytes`.
class SseParser {
public:
    explicit SseParser(qsizetype maxDataBytes) : m_data(maxDataBytes) {}

    /// The events that `bytes` completes, except those whose data is blank.
    std::vector<SseEvent> feed(QByteArray bytes);
    /// For a new connection to the same stream: drops an unfinished event, and keeps the id and the delay.
    void restart();

    /// The id of the last finished event that had one.
    const QByteArray& lastEventId() const { return m_lastEventId; }
    /// How long the server asks us to wait before we connect again.
    std::optional<std::chrono::milliseconds> retryDelay() const { return m_retryDelay; }

private:
    enum class Place { Name, AfterColon, Value };

    void takeText(QByteArrayView text);
    void beginValue();
    void endLine(std::vector<SseEvent>& events);
    void endField();
    void endEvent(std::vector<SseEvent>& events);

    /// The stream's first bytes, while they may yet be a BOM.
    std::optional<QByteArray> m_opening = QByteArray();
    bool m_followsCarriageReturn = false;

    Place m_place = Place::Name;
    QByteArray m_name;
    QByteArray m_value;

    LineFramer m_data;
    bool m_hasData = false;
    QByteArray m_type;
    QByteArray m_id;

    QByteArray m_lastEventId;
    std::optional<std::chrono::milliseconds> m_retryDelay;
};

} // namespace toolsluice::mcp
