#include "gui/pages/activity/call_chart.h"

#include "gui/pages/activity/call_wording.h"
#include "gui/widgets/call_bar.h"
#include "gui/widgets/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace toolsluice::gui {

namespace {

constexpr int callChartHeight = 56;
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

QRect CallChart::barRect(int bar) const {
    const int left = bar * width() / barCount();
    return {left, 0, (bar + 1) * width() / barCount() - left, height() - 1};
}

int CallChart::barAt(QPoint point) const {
    return rect().contains(point) && barCount() > 0 ? ((point.x() + 1) * barCount() - 1) / width() : -1;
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
    painter.fillRect(0, height() - 1, width(), 1, hasFocus() ? theme().accent : theme().line);
    qint64 mostCalls = 1;
    for (const store::LogCounts& counts : m_histogram.bars) {
        mostCalls = std::max(mostCalls, counts.calls);
    }
    for (int bar = 0; bar < barCount(); ++bar) {
        paintBar(painter, bar, mostCalls);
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
    paintCallBar(painter, barRect(bar).adjusted(1, 0, -1, 0), counts.calls, counts.blocked, mostCalls);
}

} // namespace toolsluice::gui
