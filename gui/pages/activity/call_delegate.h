#pragma once

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace toolsluice::gui {

/// Paints a cell of CallModel as one line, or two.
class CallDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static int rowHeight();
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    static constexpr int mostShapedLines = 500;

    void paintLine(QPainter& painter, const QRect& area, const QString& text, const QFont& font) const;

    /// Shaping text is most of the cost of a row, and most rows repeat the words of others.
    mutable QCache<QString, QStaticText> m_shapedLines{mostShapedLines};
};

} // namespace toolsluice::gui
