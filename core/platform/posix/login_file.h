#pragma once

#include "core/base/result.h"

// The file from which the desktop starts the app at login.
namespace toolsluice::platform {

Result<> writeLoginFile(const QString& path, QByteArrayView content);
Result<> removeLoginFile(const QString& path);

} // namespace toolsluice::platform
