#include "core/platform/recent_output.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace toolsluice::platform {

QString RecentOutput::text() const {
    // Either end may fall inside a character: the start is skipped, and the decoder holds back the end.
    const auto* start =
        std::find_if(m_bytes.cbegin(), m_bytes.cend(), [](char c) { return (c & 0xC0) != 0x80; });
    QString text = QStringDecoder(QStringDecoder::Utf8).decode(QByteArrayView(start, m_bytes.cend()));
    static const QRegularExpression colours(R"(\x1B\[[0-9;]*m)");
    return text.remove(colours);
}

} // namespace toolsluice::platform
