#pragma once

#include <QStringList>

class QLabel;

namespace toolsluice::gui {

/// Named "warning", and hidden while it has none.
QLabel* makeWarningLabel();
void showWarningsIn(QLabel* label, const QStringList& messages);

} // namespace toolsluice::gui
