#include "gui/widgets/fitted_scroll.h"

#include <QEvent>
#include <QVBoxLayout>

namespace toolsluice::gui {

FittedScroll::FittedScroll(int mostHeight) : m_mostHeight(mostHeight) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    clear();
}

void FittedScroll::clear() {
    if (QWidget* former = takeWidget()) {
        former->deleteLater();
    }
    auto* content = new QWidget;
    auto* outer = new QVBoxLayout(content);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->setSpacing(0);
    m_column = new QVBoxLayout;
    m_column->setSpacing(6);
    outer->addLayout(m_column);
    outer->addStretch();
    setWidget(content);
}

int FittedScroll::heightForWidth(int width) const {
    return std::min(m_mostHeight,
                    std::max(widget()->heightForWidth(width), widget()->minimumSizeHint().height()) + 2);
}

QSize FittedScroll::sizeHint() const {
    return {minimumSizeHint().width(), heightForWidth(width())};
}

QSize FittedScroll::minimumSizeHint() const {
    return {widget()->minimumSizeHint().width(), 0};
}

bool FittedScroll::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::LayoutRequest) {
        updateGeometry();
    }
    return QScrollArea::eventFilter(watched, event);
}

} // namespace toolsluice::gui
