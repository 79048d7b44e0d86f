#pragma once

#include <QScrollArea>

class QVBoxLayout;

namespace toolsluice::gui {

/// A column that is as high as what it holds, up to a bound past which it scrolls.
class FittedScroll : public QScrollArea {
    Q_OBJECT

public:
    explicit FittedScroll(int mostHeight);

    QVBoxLayout* column() const { return m_column; }
    /// Safe to call from a slot of what it holds.
    void clear();

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    int m_mostHeight;
    QVBoxLayout* m_column = nullptr;
};

} // namespace toolsluice::gui
