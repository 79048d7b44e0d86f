#pragma once

#include <QByteArray>

namespace toolsluice {

/// The bytes come from the system's secure generator, so they are fit for tokens.
QByteArray randomBytes(qsizetype count);

} // namespace toolsluice
