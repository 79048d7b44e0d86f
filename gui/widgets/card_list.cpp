#include "gui/widgets/card_list.h"

#include <QScrollArea>
#include <QVBoxLayout>

namespace toolsluice::gui {

QScrollArea* makeCardList(int margin) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(8);
    column->addStretch();

    auto* list = new QScrollArea;
    list->setWidget(content);
    list->setWidgetResizable(true);
    list->setFocusPolicy(Qt::NoFocus);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

void setCards(QScrollArea* list, const QList<QWidget*>& cards) {
    auto* column = static_cast<QVBoxLayout*>(list->widget()->layout());
    while (QWidget* card = column->itemAt(0)->widget()) {
        column->removeWidget(card);
        card->hide();
        card->deleteLater();
    }
    for (QWidget* card : cards) {
        column->insertWidget(column->count() - 1, card);
        card->show();
    }
}

} // namespace toolsluice::gui
