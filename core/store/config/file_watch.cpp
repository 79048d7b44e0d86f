#include "core/store/config/file_watch.h"

#include "core/base/files.h"

#include <QFile>

namespace toolsluice::store {

namespace {

/// How far apart two edits can be and still get one timestamp. Some file systems keep whole seconds.
Duration timestampStep(Instant stamp) {
    const bool isCoarse = stamp == std::chrono::floor<std::chrono::seconds>(stamp);
    return std::chrono::milliseconds(isCoarse ? 2100 : 50);
}

} // namespace

FileWatch::FileWatch(QString path, qint64 maxBytes) : m_path(std::move(path)), m_maxBytes(maxBytes) {}

bool FileWatch::refresh() {
    const Instant now = systemTime();
    // A pipe can be read only once. Its status has no times, so it never counts as changed.
    const platform::FileStatus stamp = platform::fileStatus(m_path);
    if (m_isStampReliable && stamp == m_stamp) {
        return false;
    }
    const bool wasMissing = isMissing();
    const bool isFirstRead = !m_stamp;
    Result<QByteArray> content = readFile(m_path, m_maxBytes);
    m_stamp = stamp;
    // A second edit within the same tick would leave the stamp as it is, so a fresh file is read each time.
    m_isStampReliable = content.has_value() != isMissing() &&
                        std::chrono::abs(now - stamp.changed) > timestampStep(stamp.changed);
    const bool hasChanged = isFirstRead || wasMissing != isMissing() || content != m_content;
    m_content = std::move(content);
    return hasChanged;
}

} // namespace toolsluice::store
