#pragma once

#include <QLayout>

namespace toolsluice::gui {

/// Sets items like the words of a sentence: left to right, wrapping, centred on each line.
class FlowLayout : public QLayout {
public:
    explicit FlowLayout(QWidget* parent = nullptr, int gap = 5);
    ~FlowLayout() override;
    Q_DISABLE_COPY_MOVE(FlowLayout)

    void insertWidget(int index, QWidget* widget);

    void addItem(QLayoutItem* item) override { m_items << item; }
    int count() const override { return static_cast<int>(m_items.size()); }
    QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override;
    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize minimumSize() const override;
    QSize sizeHint() const override;
    void setGeometry(const QRect& area) override;

private:
    struct Placement {
        QLayoutItem* item;
        QRect rect;
    };

    /// Places relative to the contents' top left, and the size that they cover with the margins.
    std::pair<QList<Placement>, QSize> arrange(int width) const;

    QList<QLayoutItem*> m_items;
    int m_gap;
};

} // namespace toolsluice::gui
