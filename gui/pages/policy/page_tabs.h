#pragma once

#include <QStackedWidget>

namespace toolsluice::gui {

class SegmentedControl;

/// A stack of views, with a strip for choosing one that stands elsewhere on the page.
class PageTabs : public QStackedWidget {
    Q_OBJECT

public:
    explicit PageTabs(QWidget* parent = nullptr);

    QWidget* strip() const { return m_strip; }
    void addTab(const QString& label, QWidget* view);

private:
    QStringList m_labels;
    QWidget* m_strip;
    SegmentedControl* m_segments = nullptr;
};

} // namespace toolsluice::gui
