#pragma once

#include "core/base/clock.h"

#include <QLabel>
#include <QTimer>

namespace toolsluice::gui {

/// "Denied in 41 s without an answer". It ticks only while it is shown.
class Countdown : public QLabel {
    Q_OBJECT

public:
    explicit Countdown(Clock clock, QWidget* parent = nullptr);

    void setDeadline(Instant deadline);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh();

    Clock m_clock;
    Instant m_deadline;
    QTimer m_tick;
};

} // namespace toolsluice::gui
