#include "core/mcp/remote/sse_parser.h"

#include "core/json/json_scanner.h"

#include <algorithm>
#include <utility>

namespace toolsluice::mcp {

namespace {

/// The limit on a field's name, and on every value but the data.
constexpr qsizetype maxFieldBytes = 4096;

/// Keeps one byte more than the limit, to show that it was passed.
void appendToField(QByteArray& field, QByteArrayView text) {
    field.append(text.first(std::min(text.size(), maxFieldBytes + 1 - field.size())));
}

} // namespace

std::vector<SseEvent> SseParser::feed(QByteArray bytes) {
    if (m_opening) {
        m_opening->append(bytes);
        if (QByteArrayView("\xEF\xBB").startsWith(*m_opening)) {
            return {};
        }
        bytes = withoutBom(*std::exchange(m_opening, std::nullopt));
    }
    if (bytes.isEmpty()) {
        return {};
    }
    if (std::exchange(m_followsCarriageReturn, bytes.endsWith('\r')) && bytes.startsWith('\n')) {
        bytes.remove(0, 1);
    }
    if (bytes.contains('\r')) {
        bytes.replace("\r\n", "\n").replace('\r', '\n');
    }

    std::vector<SseEvent> events;
    QByteArrayView rest = bytes;
    for (qsizetype end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        takeText(rest.first(end));
        endLine(events);
        rest = rest.sliced(end + 1);
    }
    takeText(rest);
    return events;
}

void SseParser::restart() {
    m_opening = QByteArray();
    m_followsCarriageReturn = false;
    m_place = Place::Name;
    m_name.clear();
    m_value.clear();
    m_data.finish();
    m_hasData = false;
    m_type.clear();
    m_id = m_lastEventId;
}

void SseParser::takeText(QByteArrayView text) {
    if (m_place == Place::Name) {
        const qsizetype colon = text.indexOf(':');
        appendToField(m_name, colon < 0 ? text : text.first(colon));
        if (colon < 0) {
            return;
        }
        beginValue();
        text = text.sliced(colon + 1);
    }
    if (text.isEmpty()) {
        return;
    }
    if (std::exchange(m_place, Place::Value) == Place::AfterColon && text.startsWith(' ')) {
        text = text.sliced(1);
    }
    if (m_name == "data") {
        m_data.append(text);
    } else {
        appendToField(m_value, text);
    }
}

void SseParser::beginValue() {
    m_place = Place::AfterColon;
    if (m_name == "data" && std::exchange(m_hasData, true)) {
        m_data.append("\n");
    }
}

void SseParser::endLine(std::vector<SseEvent>& events) {
    if (m_place == Place::Name && m_name.isEmpty()) {
        endEvent(events);
        return;
    }
    if (m_place == Place::Name) {
        beginValue();
    }
    endField();
}

void SseParser::endField() {
    const QByteArray name = std::exchange(m_name, {});
    const QByteArray value = std::exchange(m_value, {});
    m_place = Place::Name;
    if (name == "event") {
        m_type = value;
    } else if (name == "id" && !value.contains('\0')) {
        // Resuming from an earlier event would repeat messages, so an id that is too long leaves none.
        m_id = value.size() > maxFieldBytes ? QByteArray() : value;
    } else if (name == "retry") {
        bool isNumber = false;
        if (const uint delay = value.toUInt(&isNumber); isNumber) {
            m_retryDelay = std::chrono::milliseconds(delay);
        }
    }
}

void SseParser::endEvent(std::vector<SseEvent>& events) {
    m_lastEventId = m_id;
    m_hasData = false;
    const QByteArray type = std::exchange(m_type, {});
    for (Line& data : m_data.finish()) {
        events.push_back({.type = type.isEmpty() ? "message" : type, .data = std::move(data)});
    }
}

} // namespace toolsluice::mcp
