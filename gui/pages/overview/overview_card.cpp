#include "gui/pages/overview/overview_card.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"

#include <QVBoxLayout>

namespace toolsluice::gui {

OverviewCard::OverviewCard(const QString& objectName) {
    setObjectName(objectName);
    setProperty("surface", "card");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 0, 14, 0);
    column->setSpacing(0);
    column->addStretch();
}

void OverviewCard::showNote(const QString& text) {
    if (text == m_note) {
        return;
    }
    QLabel* note = paragraph(visibleText(text, LineBreaks::Keep), TextStyle::Muted);
    note->setContentsMargins(0, 13, 0, 13);
    note->setIndent(0);
    setContent(note);
    m_note = text;
}

void OverviewCard::setContent(QWidget* content) {
    m_note.clear();
    QWidget* old = std::exchange(m_content, content);
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, content);
    content->show();
    if (old == nullptr) {
        return;
    }
    if (QWidget* focused = window()->focusWidget(); old->isAncestorOf(focused)) {
        const QString name = focused->objectName();
        const QWidgetList before = old->findChildren<QWidget*>(name);
        const QWidgetList after = content->findChildren<QWidget*>(name);
        (before.size() == after.size() ? after.at(before.indexOf(focused)) : this)->setFocus();
    }
    layout()->removeWidget(old);
    old->hide();
    old->deleteLater();
}

} // namespace toolsluice::gui
