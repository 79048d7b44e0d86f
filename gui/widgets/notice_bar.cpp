#include "gui/widgets/notice_bar.h"

#include "gui/widgets/banner.h"
#include "gui/widgets/controls.h"

#include <QEvent>
#include <QVBoxLayout>

namespace toolsluice::gui {

NoticeBar::NoticeBar(QWidget* parent)
    : QWidget(parent), m_notices(new QWidget), m_line(makeSurface(Surface::Card)),
      m_text(new ElidedLabel(TextStyle::Body)), m_toggle(makeButton({}, "toggleNotices", ButtonStyle::Link)) {
    setObjectName("notices");
    m_text->setObjectName("firstNotice");
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(m_line);
    row->setContentsMargins(10, 3, 8, 3);
    row->addWidget(m_text, 1);
    row->addWidget(m_toggle);
    (new QVBoxLayout(m_notices))->setContentsMargins(0, 0, 0, 0);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_notices);
    column->addWidget(m_line);
    connect(m_toggle, &QPushButton::clicked, this, [this] {
        m_isOpen = !m_isOpen;
        refresh();
    });
    refresh();
}

void NoticeBar::addNotice(Banner* banner) {
    const bool wasHidden = banner->isHidden();
    m_notices->layout()->addWidget(banner);
    banner->setHidden(wasHidden);
    banner->installEventFilter(this);
    connect(banner, &Banner::messageChanged, this, &NoticeBar::refresh, Qt::UniqueConnection);
    refresh();
}

bool NoticeBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::ShowToParent || type == QEvent::HideToParent || type == QEvent::ParentChange) {
        refresh();
    }
    return false;
}

void NoticeBar::refresh() {
    QList<Banner*> shown = m_notices->findChildren<Banner*>(Qt::FindDirectChildrenOnly);
    shown.removeIf([](const Banner* banner) { return banner->isHidden(); });
    setHidden(shown.isEmpty());
    m_notices->setVisible(m_isOpen);
    if (shown.isEmpty()) {
        return;
    }
    const Banner* first = *std::ranges::max_element(shown, {}, &Banner::tone);
    const QString count = shown.size() == 1 ? tr("1 notice") : tr("%L1 notices").arg(shown.size());
    setTone(m_line, m_isOpen ? Tone::Neutral : first->tone());
    m_text->setText(m_isOpen ? count : first->text().simplified());
    m_toggle->setText(m_isOpen            ? tr("Hide")
                      : shown.size() == 1 ? tr("Show")
                                          : tr("Show all %L1").arg(shown.size()));
}

} // namespace toolsluice::gui
