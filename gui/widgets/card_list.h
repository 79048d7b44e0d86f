#pragma once

#include <QList>

class QScrollArea;
class QWidget;

namespace toolsluice::gui {

/// A column of cards that scrolls.
QScrollArea* makeCardList(int margin = 18);

/// Replaces the list's cards. Safe to call from a slot of one of them.
void setCards(QScrollArea* list, const QList<QWidget*>& cards);

} // namespace toolsluice::gui
