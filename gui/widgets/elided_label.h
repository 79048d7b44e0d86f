#pragma once

#include "gui/widgets/controls.h"

namespace toolsluice::gui {

/// One line of plain text that gives way with an ellipsis, and then shows the whole as a tooltip.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(TextStyle style, Qt::TextElideMode mode = Qt::ElideRight, QWidget* parent = nullptr);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_mode;
};

} // namespace toolsluice::gui
