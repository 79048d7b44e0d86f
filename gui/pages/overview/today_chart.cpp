#include "gui/pages/overview/today_chart.h"

#include "core/base/text.h"
#include "gui/widgets/call_bar.h"
#include "gui/widgets/controls.h"

#include <QDateTime>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace toolsluice::gui {

namespace {

constexpr int chartPadding = 15;

QString describeAllowedAndBlocked(const store::LogCounts& counts) {
    return TodayChart::tr("%L1 allowed, %L2 blocked").arg(counts.allowed()).arg(counts.blocked);
}

} // namespace

TodayChart::TodayChart() {
    setObjectName("todayChart");
    setAccessibleName(tr("Today's calls. Opens Activity."));
    setText(tr("Counting…"));
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void TodayChart::setCalls(const Result<Histogram>& calls) {
    m_calls = calls.value_or(Histogram());
    const store::LogCounts total = m_calls.total();
    if (!calls) {
        setText(tr("The log cannot be read"));
        m_note = tr("Open Activity to see why.");
    } else if (total.calls == 0) {
        setText(tr("No calls yet"));
        m_note = tr("The calls of protected servers and tools appear here.");
    } else {
        const qint64 decided = total.calls - total.waiting;
        setText(decided == 1 ? tr("1 call") : tr("%L1 calls").arg(decided));
        m_note.clear();
    }
    setAccessibleDescription(m_note.isEmpty() ? describeAllowedAndBlocked(total) : text());
    update();
}

QSize TodayChart::sizeHint() const {
    return QSize(20, 10) * fontMetrics().height();
}

QRect TodayChart::plotRect() const {
    const int line = fontMetrics().height();
    return rect().adjusted(chartPadding, chartPadding + line + 12, -chartPadding, -chartPadding - line - 2);
}

QRect TodayChart::barRect(int bar) const {
    const int places = placeCount();
    const QRect plot = plotRect();
    const int left = bar * plot.width() / places;
    return {plot.left() + left, plot.top(), (bar + 1) * plot.width() / places - left, plot.height()};
}

bool TodayChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractButton::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip = tr("Open Activity");
    for (int bar = 0; bar < barCount(); ++bar) {
        if (barRect(bar).contains(help->pos())) {
            tip = tr("From %1: %2")
                      .arg(localTime(m_calls.barStart(bar)).toString("HH:mm"),
                           describeAllowedAndBlocked(m_calls.bars.at(bar)));
        }
    }
    QToolTip::showText(help->globalPos(), tip, this);
    return true;
}

void TodayChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? theme().focus() : underMouse() ? theme().outline : theme().line);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintHeading(painter);
    paintAxis(painter);
    painter.drawText(plotRect(), Qt::AlignCenter | Qt::TextWordWrap, m_note);

    qint64 mostCalls = 1;
    for (const store::LogCounts& counts : m_calls.bars) {
        mostCalls = std::max(mostCalls, counts.calls);
    }
    for (int bar = 0; bar < barCount(); ++bar) {
        const store::LogCounts& counts = m_calls.bars.at(bar);
        paintCallBar(painter, barRect(bar).adjusted(0, 0, -3, 0), counts.allowed(), counts.blocked,
                     mostCalls);
    }
}

void TodayChart::paintHeading(QPainter& painter) const {
    const QRect line(chartPadding, chartPadding - 2, width() - 2 * chartPadding, fontMetrics().height());
    painter.setFont(semibold(font()));
    painter.setPen(theme().text);
    painter.drawText(line, Qt::AlignVCenter, text());
    painter.setFont(smallFont());
    painter.setPen(theme().muted);
    const store::LogCounts total = m_calls.total();
    if (total.calls == 0) {
        return;
    }
    paintCallLegend(painter, line, tr("%L1 allowed").arg(total.allowed()),
                    tr("%L1 blocked").arg(total.blocked));
}

void TodayChart::paintAxis(QPainter& painter) const {
    if (barCount() == 0) {
        return;
    }
    const QRect plot = plotRect();
    painter.fillRect(plot.left(), plot.bottom() + 1, plot.width(), 1, theme().outline);
    const QFontMetrics metrics = painter.fontMetrics();
    const int baseline = plot.bottom() + 6 + metrics.ascent();
    const int nowWidth = metrics.horizontalAdvance(tr("Now"));
    const int nowLeft = std::min(barRect(barCount() - 1).left(), plot.right() - nowWidth);
    painter.drawText(nowLeft, baseline, tr("Now"));
    const int labelRoom = metrics.horizontalAdvance("00:00") + 8;
    const int step = 3 * barRect(0).width() >= labelRoom ? 3 : 6;
    for (int bar = 0; bar < placeCount(); bar += step) {
        const int left = barRect(bar).left();
        if (left + labelRoom <= nowLeft || left > nowLeft + labelRoom) {
            painter.drawText(left, baseline, localTime(m_calls.barStart(bar)).toString("HH:mm"));
        }
    }
}

} // namespace toolsluice::gui
