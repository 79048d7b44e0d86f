#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <optional>

// Windows hands a program one line, and not a list of arguments. This is only text, so it is built and tested
// on every system.
namespace toolsluice::platform {

/// The line that a program's C library splits back into these arguments.
QString programCommandLine(const QString& program, const QStringList& arguments);

/// Only cmd.exe can run it.
bool isBatchFile(const QString& path);

/// Must be "%" in the environment of a batchCommandLine(), since no escape keeps that sign plain there.
constexpr QLatin1String percentVariable("TOOLSLUICE_PERCENT");

/// The line for cmd.exe with which a batch file gets each argument as text. Fails for what it cannot carry.
Result<QString> batchCommandLine(const QString& batchFile, const QStringList& arguments);

/// For the text of npx.cmd, npm.cmd or a `.cmd` file that npm wrote: the script that it only hands to Node,
/// from its own folder.
std::optional<QString> scriptOfNodeShim(const QString& text);

/// The files that may be meant by `path`, in order. Only endings that the system can start are tried.
QStringList programFileNames(const QString& path, const QString& pathExt);

} // namespace toolsluice::platform
