#pragma once

#include "core/risk/badge.h"

#include <QAbstractButton>

namespace toolsluice::gui {

/// A badge with a count, which switches a filter on and off.
class CategoryChip : public QAbstractButton {
    Q_OBJECT

public:
    explicit CategoryChip(risk::Category category, QWidget* parent = nullptr);

    risk::Category category() const { return m_category; }
    /// With none, the chip is off and hidden.
    void setCount(qsizetype count);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    risk::Category m_category;
};

} // namespace toolsluice::gui
