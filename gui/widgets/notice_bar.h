#pragma once

#include <QWidget>

class QFrame;
class QLabel;
class QPushButton;

namespace toolsluice::gui {

class Banner;

/// Holds banners that would crowd a list. It shows the most urgent in one line, and opens to show them all.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    explicit NoticeBar(QWidget* parent);

    /// The banner goes on showing and hiding itself, and may be moved elsewhere.
    void addNotice(Banner* banner);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();

    QWidget* m_notices;
    QFrame* m_line;
    QLabel* m_text;
    QPushButton* m_toggle;
    bool m_isOpen = false;
};

} // namespace toolsluice::gui
