#include "gui/pages/policy/page_tabs.h"

#include "gui/widgets/segmented_control.h"

#include <QHBoxLayout>

namespace toolsluice::gui {

PageTabs::PageTabs(QWidget* parent) : QStackedWidget(parent), m_strip(new QWidget(this)) {
    (new QHBoxLayout(m_strip))->setContentsMargins(0, 0, 0, 0);
}

void PageTabs::addTab(const QString& label, QWidget* view) {
    m_labels << label;
    addWidget(view);
    delete m_segments;
    m_segments = new SegmentedControl(m_labels);
    m_segments->setObjectName("tabs");
    m_segments->setAccessibleName(tr("View"));
    m_segments->setCurrentIndex(currentIndex());
    m_strip->layout()->addWidget(m_segments);
    m_segments->show();
    connect(m_segments, &SegmentedControl::activated, this, &QStackedWidget::setCurrentIndex);
    connect(this, &QStackedWidget::currentChanged, m_segments, &SegmentedControl::setCurrentIndex);
}

} // namespace toolsluice::gui
