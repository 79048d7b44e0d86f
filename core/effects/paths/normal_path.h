#pragma once

#include "core/base/system.h"

#include <QString>

// The one form in which paths are compared, on every system: segments between forward slashes. On Windows the
// first segment is the root, which is a drive or a whole share: "C:/Users" or "\\server\share/docs".
namespace toolsluice::effects {

/// The drive or the share with which a path in that form starts, if it does.
QStringView windowsRootOf(QStringView path);
/// Puts a path as Windows writes it into that form, and resolves nothing.
QString withWindowsRoot(QString path);
/// The same as a normal path. One that starts with a single slash is on the drive of `other`.
QString windowsFolderOf(const QString& path, const QString& other);

/// On any system, or on that one.
bool isAbsolute(QStringView path);
bool isAbsolute(QStringView path, System system);
bool isRoot(QStringView path);

/// Resolves `.`, `..` and doubled and final slashes without reading the disk.
QString lexicalPath(QStringView path);
/// The lexical path in NFC, so that both Unicode forms of a name compare equal.
QString normalPath(QStringView path);
/// The same for a path in that system's own style.
QString normalPath(const QString& path, System system);
/// Without letter case, as fully as a Mac's disk takes it out: "ß" is "ss".
QString foldedPath(const QString& path);
/// It is equal for two normal paths that the system's usual disk takes for one.
QString comparablePath(const QString& path, System system);

/// Whether a normal path is below one of the folders through which macOS reaches any file, as by its number.
bool isInMacAliasFolder(const QString& path);

/// Whether `path` is `folder` or below it. Both must be lexical paths.
bool isWithin(QStringView path, QStringView folder);

} // namespace toolsluice::effects
