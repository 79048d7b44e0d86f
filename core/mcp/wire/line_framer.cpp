#include "core/mcp/wire/line_framer.h"

#include <algorithm>
#include <utility>

namespace toolsluice::mcp {

namespace {

constexpr qsizetype keptOfEachEnd = 4096;

QByteArrayView endOf(QByteArrayView bytes) {
    return bytes.last(std::min(bytes.size(), keptOfEachEnd));
}

} // namespace

std::vector<Line> LineFramer::feed(QByteArrayView bytes) {
    std::vector<Line> lines;
    for (qsizetype end = bytes.indexOf('\n'); end >= 0; end = bytes.indexOf('\n')) {
        append(bytes.first(end));
        endLine(lines);
        bytes = bytes.sliced(end + 1);
    }
    append(bytes);
    return lines;
}

std::vector<Line> LineFramer::finish() {
    std::vector<Line> lines;
    endLine(lines);
    return lines;
}

void LineFramer::append(QByteArrayView part) {
    if (part.isEmpty()) {
        return;
    }
    // A final CR may turn out to belong to the line's ending.
    const qsizetype length = m_line.bytes.size() + part.size() - (part.endsWith('\r') ? 1 : 0);
    if (!m_line.isOversized && length > m_maxLineBytes) {
        m_line.isOversized = true;
        m_line.tail = endOf(m_line.bytes).toByteArray();
        QByteArray head(m_line.bytes.constData(), std::min(m_line.bytes.size(), keptOfEachEnd));
        m_line.bytes = head.append(part.first(std::min(part.size(), keptOfEachEnd - head.size())));
    }
    if (m_line.isOversized) {
        m_line.tail = endOf(m_line.tail.append(endOf(part))).toByteArray();
    } else {
        m_line.bytes.append(part);
    }
}

void LineFramer::endLine(std::vector<Line>& lines) {
    Line line = std::exchange(m_line, {});
    if (line.bytes.endsWith('\r')) {
        line.bytes.chop(1);
    }
    if (line.isOversized || !QByteArrayView(line.bytes).trimmed().isEmpty()) {
        lines.push_back(std::move(line));
    }
}

} // namespace toolsluice::mcp
