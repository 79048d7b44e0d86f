#pragma once

#include "core/base/result.h"

#include <QByteArray>

namespace toolsluice {

/// The whole file, or an error that names it and the cause. A file over `maxBytes` is refused unread.
Result<QByteArray> readFile(const QString& path, qint64 maxBytes);
/// The same, decoded by decodeTextFile().
Result<QString> readTextFile(const QString& path, qint64 maxBytes);

enum class NewFileAccess { OwnerOnly, Usual };

/// Replaces the file all at once or not at all. A symlink is followed and an existing file keeps its mode.
Result<> writeFileAtomically(const QString& path, QByteArrayView content, NewFileAccess access);

} // namespace toolsluice
