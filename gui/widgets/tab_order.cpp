#include "gui/widgets/tab_order.h"

#include "gui/widgets/theme.h"

#include <QAbstractScrollArea>
#include <QFocusEvent>
#include <QLayout>
#include <QPainter>
#include <QPlainTextEdit>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// Lies over a control that has no border to colour, until the focus leaves it.
class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget* control) : QWidget(control) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setGeometry(control->rect());
        control->installEventFilter(this);
        show();
    }

protected:
    bool eventFilter(QObject* /*control*/, QEvent* event) override {
        if (event->type() == QEvent::Resize) {
            setGeometry(parentWidget()->rect());
        } else if (event->type() == QEvent::FocusOut && window()->focusWidget() != parent()) {
            hide();
            deleteLater();
        }
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme().focus());
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
};

void listLaidOut(const QLayout* layout, QWidgetList& widgets) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QLayoutItem* item = layout->itemAt(index);
        if (item->widget() != nullptr) {
            widgets << item->widget();
        }
        listLaidOut(item->layout(), widgets);
    }
}

void listInLayoutOrder(QWidget* widget, QWidgetList& all) {
    all << widget;
    QWidgetList children;
    listLaidOut(widget->layout(), children);
    for (QWidget* child : widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (!child->isWindow() && !children.contains(child)) {
            children << child;
        }
    }
    for (QWidget* child : std::as_const(children)) {
        listInLayoutOrder(child, all);
    }
}

/// Lists, panes and flowing text need a focus ring. A text box has a border of its own.
bool needsRing(const QWidget* widget) {
    return qobject_cast<const QAbstractScrollArea*>(widget) != nullptr &&
           qobject_cast<const QPlainTextEdit*>(widget) == nullptr;
}

bool isTabStop(const QWidget* widget) {
    return widget->isVisible() && widget->isEnabled() && widget->focusProxy() == nullptr &&
           (widget->focusPolicy() & Qt::TabFocus) != 0;
}

} // namespace

bool moveFocusInLayoutOrder(QWidget& window, bool isForward) {
    QWidgetList all;
    listInLayoutOrder(&window, all);
    if (!isForward) {
        std::ranges::reverse(all);
    }
    std::rotate(all.begin(), all.begin() + all.indexOf(window.focusWidget()) + 1, all.end());
    const auto found = std::ranges::find_if(all, isTabStop);
    if (found == all.end()) {
        return false;
    }
    QWidget* next = *found;
    window.setAttribute(Qt::WA_KeyboardFocusChange);
    if (next != window.focusWidget() && needsRing(next)) {
        new FocusRing(next);
    }
    next->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace toolsluice::gui
