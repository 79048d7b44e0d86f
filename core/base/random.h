#pragma once

#include <QByteArray>

namespace toolsluice {

/// From the system's secure generator, so fit for tokens.
QByteArray randomBytes(qsizetype count);

} // namespace toolsluice
