#pragma once

#include "core/risk/badge.h"
#include "gui/widgets/theme.h"

#include <QWidget>

namespace toolsluice::gui {

Tone toneOf(risk::Category category);
/// "Execute"
QString categoryLabel(risk::Category category);
/// "Execute · High"
QString badgeLabel(risk::Category category);

/// For delegates: a pill with the category's shape and `text`, at the left of `area` and centred in its
/// height.
QSize badgeSize(const QString& text);
void paintBadge(QPainter& painter, const QRect& area, risk::Category category, const QString& text);

class RiskBadge : public QWidget {
    Q_OBJECT

public:
    explicit RiskBadge(QWidget* parent = nullptr);

    void setCategory(risk::Category category);
    risk::Category category() const { return m_category; }
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    risk::Category m_category = risk::Category::Other;
};

} // namespace toolsluice::gui
