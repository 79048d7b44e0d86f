#pragma once

#include <QClipboard>

namespace toolsluice::gui {

bool isClipboardEmpty(QClipboard::Mode clipboard);

/// Qt 6.4 crashes when an empty clipboard is pasted into a text box. For as long as `owner` lives, such a
/// paste is dropped, whether by key or by the middle button.
void dropEmptyPastes(QObject* owner);

} // namespace toolsluice::gui
