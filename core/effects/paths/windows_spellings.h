#pragma once

#include "core/effects/environment.h"

// Windows has many names for one file, and programs differ in which they take. So a text has several
// readings.
namespace toolsluice::effects {

struct Readings {
    QStringList paths;
    /// Why the text may mean something else still. Empty if it cannot.
    QString unclear;
    /// It names a disk in a way that may lead to any file of this computer.
    bool mayBeAnyFile = false;
};

/// Settles how a path starts. Each reading has forward slashes, and starts with a root or "~/", or is
/// relative. `folders` are those on whose drives a path that starts with one slash may be.
Readings readWindowsStart(const QString& text, const QStringList& folders);

/// Settles the names in one of those: streams, final dots and spaces, devices and short names. Each reading
/// is a normal path. Only an absolute one has its short names filled in.
Readings readWindowsNames(const QString& path, const PathResolver& resolve);

/// Both steps.
Readings readWindowsPath(const QString& text, const Environment& environment);

/// The computer that a share is on. Empty for any other path, and for WSL's files.
QString hostOfShare(const QString& text);

/// "C:/x" for "/c/x", as Git Bash, Cygwin and WSL write it.
std::optional<QString> fromPosixDrive(const QString& path);

} // namespace toolsluice::effects
