#pragma once

#include <QString>

namespace toolsluice::platform {

/// The last few kilobytes that a child has printed.
class RecentOutput {
public:
    static constexpr qsizetype capacity = 8192;

    void append(const QByteArray& bytes) { m_bytes = (m_bytes + bytes.right(capacity)).right(capacity); }
    /// Without colours.
    QString text() const;

private:
    QByteArray m_bytes;
};

} // namespace toolsluice::platform
