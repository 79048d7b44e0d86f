#include "gui/pages/activity/call_chart.h"

#include "gui/review/call_wording.h"
#include "gui/widgets/call_bar.h"
#include "gui/widgets/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr int callChartHeight = 84;
constexpr qreal unpickedBarOpacity = 0.35;

} // namespace

CallChart::CallChart(Clock clock, QWidget* parent) : QWidget(parent), m_clock(std::move(clock)) {
    setObjectName("callChart");
    setAccessibleName(tr("Calls over time"));
    setFixedHeight(callChartHeight);
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    pointAt(-1);
}

void CallChart::setHistogram(Histogram histogram) {
    m_histogram = std::move(histogram);
    pointAt(std::min(m_pointedBar, barCount() - 1));
}

void CallChart::clearPick() {
    m_picked.reset();
    update();
}

qint64 CallChart::mostCalls() const {
    return m_histogram.bars.empty()
               ? 1
               : std::max<qint64>(1, std::ranges::max(m_histogram.bars, {}, &store::LogCounts::calls).calls);
}

QRect CallChart::plotRect() const {
    const QFontMetrics metrics(smallFont());
    return rect().adjusted(metrics.horizontalAdvance(locale().toString(mostCalls())) + 6,
                           metrics.height() / 2, 0, -metrics.height() - 4);
}

QRect CallChart::barRect(int bar) const {
    const QRect plot = plotRect();
    const int left = bar * plot.width() / barCount();
    return {plot.left() + left, plot.top(), (bar + 1) * plot.width() / barCount() - left, plot.height()};
}

int CallChart::barAt(QPoint point) const {
    const QRect plot = plotRect();
    return plot.contains(point) && barCount() > 0
               ? ((point.x() - plot.left() + 1) * barCount() - 1) / plot.width()
               : -1;
}

TimeRange CallChart::rangeOf(int bar) const {
    return {m_histogram.barStart(bar), m_histogram.barStart(bar + 1)};
}

QString CallChart::describeBar(int bar) const {
    if (bar < 0) {
        return {};
    }
    const store::LogCounts& counts = m_histogram.bars.at(bar);
    return tr("%1: %2").arg(CallWording::timeRange(rangeOf(bar).since, rangeOf(bar).until, m_clock()),
                            CallWording::counts(counts.calls, counts.blocked));
}

void CallChart::pointAt(int bar) {
    m_pointedBar = bar;
    setAccessibleDescription(
        bar >= 0 ? describeBar(bar) : tr("The left and right keys choose a bar, and Space lists its calls."));
    setCursor(bar >= 0 && m_histogram.bars.at(bar).calls > 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void CallChart::togglePick(int bar) {
    const bool isNew = bar >= 0 && m_histogram.bars.at(bar).calls > 0 && m_picked != rangeOf(bar);
    if (isNew || m_picked) {
        m_picked = isNew ? std::optional(rangeOf(bar)) : std::nullopt;
        update();
        emit pickChanged();
    }
}

bool CallChart::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), describeBar(barAt(help->pos())), this);
        return true;
    }
    if (event->type() == QEvent::FocusIn) {
        pointAt(barCount() - 1);
    } else if (event->type() == QEvent::FocusOut || (event->type() == QEvent::Leave && !hasFocus())) {
        pointAt(-1);
    }
    return QWidget::event(event);
}

void CallChart::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        togglePick(barAt(event->pos()));
    }
}

void CallChart::mouseMoveEvent(QMouseEvent* event) {
    pointAt(barAt(event->pos()));
}

void CallChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QHash<int, int> barByKey{{Qt::Key_Left, m_pointedBar - 1},
                                   {Qt::Key_Right, m_pointedBar + 1},
                                   {Qt::Key_Home, 0},
                                   {Qt::Key_End, barCount() - 1}};
    if (barByKey.contains(key) && barCount() > 0) {
        pointAt(std::clamp(barByKey[key], 0, barCount() - 1));
        QToolTip::showText(mapToGlobal(barRect(m_pointedBar).bottomLeft()), describeBar(m_pointedBar), this);
    } else if (key == Qt::Key_Space || key == Qt::Key_Return || key == Qt::Key_Enter ||
               key == Qt::Key_Escape) {
        togglePick(key == Qt::Key_Escape ? -1 : m_pointedBar);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void CallChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintAxes(painter);
    for (int bar = 0; bar < barCount(); ++bar) {
        paintBar(painter, bar, mostCalls());
    }
}

void CallChart::paintAxes(QPainter& painter) const {
    const QRect plot = plotRect();
    painter.setFont(smallFont());
    painter.setPen(theme().muted);
    const int line = painter.fontMetrics().height();
    painter.fillRect(plot.left(), plot.top() + 2, plot.width(), 1, theme().line);
    painter.fillRect(plot.left(), plot.bottom() + 1, plot.width(), 1,
                     hasFocus() ? theme().accent : theme().outline);
    for (const auto& [count, y] :
         {std::pair(mostCalls(), plot.top() + 2), std::pair(qint64{0}, plot.bottom())}) {
        painter.drawText(QRect(0, y - line / 2, plot.left() - 5, line), Qt::AlignRight | Qt::AlignVCenter,
                         locale().toString(count));
    }
    const QRect below(plot.left(), plot.bottom() + 4, plot.width(), line);
    const int legendLeft = paintCallLegend(painter, below, tr("Allowed"), tr("Blocked"));
    const Duration length = m_histogram.span.barLength;
    const QString format = length < std::chrono::minutes(1)  ? "HH:mm:ss"
                           : length < std::chrono::hours(1)  ? "HH:mm"
                           : length < std::chrono::hours(12) ? tr("d MMM HH:mm")
                                                             : tr("d MMM");
    for (int bar = 0, free = 0; bar < barCount(); ++bar) {
        const QString label = locale().toString(localTime(m_histogram.barStart(bar)), format);
        const int left = barRect(bar).left();
        if (const int right = left + painter.fontMetrics().horizontalAdvance(label) + 3;
            left >= free && right < legendLeft - line) {
            painter.fillRect(left, plot.bottom() + 1, 1, 6, theme().outline);
            painter.drawText(below.adjusted(left - below.left() + 3, 0, 0, 0), Qt::AlignVCenter, label);
            free = right + 3 * line;
        }
    }
}

void CallChart::paintBar(QPainter& painter, int bar, qint64 mostCalls) const {
    const bool isPicked = m_picked == rangeOf(bar);
    painter.setOpacity(1);
    if (isPicked || bar == m_pointedBar) {
        painter.fillRect(barRect(bar), theme().selection);
    }
    painter.setOpacity(m_picked && !isPicked ? unpickedBarOpacity : 1);
    const store::LogCounts& counts = m_histogram.bars.at(bar);
    paintCallBar(painter, barRect(bar).adjusted(1, 0, -1, 0), counts.allowed(), counts.blocked, mostCalls);
}

} // namespace toolsluice::gui
