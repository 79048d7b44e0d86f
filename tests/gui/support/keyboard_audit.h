#pragma once

#include <QStringList>

class QWidget;

namespace toolsluice::test {

/// Presses Tab through the whole of `window`. A line for each visible control that has no accessible name, is
/// not reached, or does not show that it has the focus.
QStringList keyboardFaultsOf(QWidget* window);

} // namespace toolsluice::test
