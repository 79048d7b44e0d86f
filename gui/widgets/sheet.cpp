#include "gui/widgets/sheet.h"

#include "core/base/text.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/tab_order.h"

#include <QBoxLayout>
#include <QEvent>
#include <QScreen>

namespace toolsluice::gui {

Sheet::Sheet(const QString& title, const QString& objectName, QWidget* parent, int width)
    : QDialog(parent), m_title(paragraph({}, TextStyle::Title)), m_body(new QVBoxLayout),
      m_buttons(new QHBoxLayout) {
    setObjectName(objectName);
    setTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(width);
    m_body->setSpacing(10);
    m_buttons->setSpacing(8);
    m_buttons->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(22, 20, 22, 18);
    column->setSpacing(14);
    column->addWidget(m_title);
    column->addLayout(m_body, 1);
    column->addLayout(m_buttons);
}

void Sheet::setTitle(const QString& title) {
    setWindowTitle(visibleText(title));
    m_title->setText(windowTitle());
}

QPushButton* Sheet::addLink(const QString& text, const QString& objectName) {
    QPushButton* link = makeButton(text, objectName, ButtonStyle::Link);
    m_buttons->insertWidget(0, link);
    return link;
}

QPushButton* Sheet::addButton(const QString& text, const QString& objectName, ButtonStyle style) {
    QPushButton* button = makeButton(text, objectName, style);
    m_buttons->addWidget(button);
    return button;
}

QPushButton* Sheet::addCancelButton(const QString& text) {
    QPushButton* button = addButton(text, "cancel");
    connect(button, &QPushButton::clicked, this, &QDialog::reject);
    return button;
}

void Sheet::beginCommand() {
    setAttribute(Qt::WA_DeleteOnClose, false);
    if (m_disabled.isEmpty()) {
        m_focusBeforeCommand = focusWidget();
    }
    for (QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (child->isEnabled() && !child->isWindow()) {
            child->setEnabled(false);
            m_disabled << child;
        }
    }
}

std::function<void(const Result<>&)> Sheet::beginSaving(Banner* problem) {
    beginCommand();
    return [this, problem](const Result<>& saved) {
        endCommand(saved.has_value());
        if (saved) {
            accept();
        } else {
            problem->showMessage(Tone::Danger, saved.error().message);
        }
    };
}

void Sheet::endCommand(bool hasSucceeded) {
    setAttribute(Qt::WA_DeleteOnClose);
    for (const QPointer<QWidget>& child : std::exchange(m_disabled, {})) {
        if (child) {
            child->setEnabled(true);
        }
    }
    if (m_focusBeforeCommand) {
        m_focusBeforeCommand->setFocus();
    }
    if (isHidden() && hasSucceeded) {
        deleteLater();
    } else if (isHidden()) {
        open();
    }
}

QSize Sheet::sizeHint() const {
    // Qt takes the first height from this width, and text wraps to more lines at a narrower one.
    return QDialog::sizeHint().expandedTo(minimumSize());
}

bool Sheet::event(QEvent* event) {
    const bool isHandled = QDialog::event(event);
    // A window does not grow by itself for text that wraps.
    if (event->type() == QEvent::LayoutRequest && isVisible()) {
        const int wanted =
            std::min(layout()->totalHeightForWidth(width()), screen()->availableSize().height());
        resize(width(), std::max(height(), wanted));
    }
    return isHandled;
}

bool Sheet::focusNextPrevChild(bool isForward) {
    return moveFocusInLayoutOrder(*this, isForward);
}

} // namespace toolsluice::gui
