#include "gui/approvals/countdown.h"

#include "gui/widgets/controls.h"

namespace toolsluice::gui {

Countdown::Countdown(Clock clock, QWidget* parent) : QLabel(parent), m_clock(std::move(clock)) {
    setObjectName("countdown");
    setTextStyle(this, TextStyle::Caption);
    m_tick.setInterval(std::chrono::milliseconds(250));
    connect(&m_tick, &QTimer::timeout, this, &Countdown::refresh);
}

void Countdown::setDeadline(Instant deadline) {
    m_deadline = deadline;
    refresh();
}

void Countdown::showEvent(QShowEvent* event) {
    QLabel::showEvent(event);
    refresh();
    m_tick.start();
}

void Countdown::hideEvent(QHideEvent* event) {
    QLabel::hideEvent(event);
    m_tick.stop();
}

void Countdown::refresh() {
    const auto left =
        std::chrono::ceil<std::chrono::seconds>(std::max(m_deadline - m_clock(), Duration::zero()));
    setText(tr("Denied in %L1 s without an answer").arg(left.count()));
}

} // namespace toolsluice::gui
