#pragma once

#include <QIcon>

namespace toolsluice::gui {

/// Every size of resources/icons/NAME-SIZE.png, so that none is blurred.
QIcon iconNamed(const QString& name);

} // namespace toolsluice::gui
