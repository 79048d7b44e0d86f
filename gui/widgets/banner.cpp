#include "gui/widgets/banner.h"

#include "core/base/text.h"

#include <QHBoxLayout>

namespace toolsluice::gui {

Banner::Banner(QWidget* parent) : QFrame(parent), m_row(new QHBoxLayout(this)), m_text(paragraph()) {
    setProperty("surface", "card");
    m_row->setContentsMargins(12, 9, 10, 9);
    m_row->setSpacing(8);
    m_row->addWidget(m_text, 1);
    hide();
}

void Banner::showMessage(Tone tone, const QString& text) {
    m_tone = tone;
    setTone(this, tone);
    m_text->setText(visibleText(text, LineBreaks::Keep));
    setAccessibleName(m_text->text());
    show();
    emit messageChanged();
}

QPushButton* Banner::addButton(const QString& text, const QString& objectName, ButtonStyle style) {
    QPushButton* button = makeButton(text, objectName, style);
    m_row->addWidget(button);
    return button;
}

} // namespace toolsluice::gui
