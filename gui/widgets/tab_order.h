#pragma once

class QWidget;

namespace toolsluice::gui {

/// For a window's focusNextPrevChild(). Tab then follows the layouts as they are now, where Qt follows the
/// order in which widgets were made. False if there is nothing to move to.
bool moveFocusInLayoutOrder(QWidget& window, bool isForward);

} // namespace toolsluice::gui
