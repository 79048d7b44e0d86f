#pragma once

#include "core/base/system.h"

#include <QtGlobal>

namespace toolsluice::platform {

#if defined(Q_OS_WIN)
constexpr System thisSystem = System::Windows;
#elif defined(Q_OS_MACOS)
constexpr System thisSystem = System::MacOs;
#else
constexpr System thisSystem = System::Linux;
#endif

} // namespace toolsluice::platform
