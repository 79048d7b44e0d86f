#pragma once

#include "core/base/result.h"

#include <QStringList>

// Starting the app at login, through an XDG entry, a LaunchAgent or the Run key.
namespace toolsluice::platform {

/// The option with which the app starts with its window closed.
constexpr QLatin1String trayOption("tray");

/// The file, or the key of the registry.
QString autostartPath();

/// False also if the desktop's own settings have switched the entry off.
bool startsAtLogin();

/// Writes or removes the entry. It starts this program in the tray; `arguments` are Home::clientArguments().
Result<> setStartsAtLogin(bool isWanted, const QStringList& arguments);

} // namespace toolsluice::platform
