#pragma once

#include "core/policy/model/edit.h"

#include <QWidget>

class QLabel;

namespace toolsluice::gui {

class FlowLayout;

/// Sets the state or the rate limit of several tools at once.
class BulkBar : public QWidget {
    Q_OBJECT

public:
    explicit BulkBar(QWidget* parent = nullptr);

    /// Shown for two or more.
    void setCount(qsizetype count);

signals:
    void stateChosen(policy::ToolState state);
    /// Nothing removes the limit.
    void rateChosen(std::optional<policy::Rate> rate);

private:
    FlowLayout* makeStateLine();
    FlowLayout* makeRateLine();

    QLabel* m_count;
};

} // namespace toolsluice::gui
