#pragma once

#include "core/base/result.h"
#include "core/platform/file_system.h"

#include <QByteArray>

#include <optional>

namespace toolsluice::store {

/// Caches one file's content. While the file is unchanged, each refresh costs one stat().
class FileWatch {
public:
    FileWatch(QString path, qint64 maxBytes);

    /// Checks the file again. Returns true the first time, and whenever content() or isMissing() has changed.
    bool refresh();

    const QString& path() const { return m_path; }
    const Result<QByteArray>& content() const { return m_content; }
    bool isMissing() const { return m_stamp && m_stamp->kind == platform::FileStatus::Kind::Missing; }

private:
    QString m_path;
    qint64 m_maxBytes;
    std::optional<platform::FileStatus> m_stamp;
    /// Whether any later edit is sure to change the stamp.
    bool m_isStampReliable = false;
    Result<QByteArray> m_content;
};

} // namespace toolsluice::store
