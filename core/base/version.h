#pragma once

#include <QString>

namespace toolsluice {

QString productVersion();

} // namespace toolsluice
