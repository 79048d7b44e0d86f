#include "gui/pages/activity/filter_bar.h"

#include "core/base/text.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/segmented_control.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

#include <array>

namespace toolsluice::gui {

namespace {

constexpr std::array resultSegments{store::ResultFilter::All, store::ResultFilter::Blocked,
                                    store::ResultFilter::Waiting, store::ResultFilter::Allowed};
constexpr int searchDelayMs = 150;
constexpr qsizetype longestFilterName = 60;

std::optional<QString> chosenName(const QComboBox* menu) {
    return menu->currentIndex() > 0 ? std::optional(menu->currentData().toString()) : std::nullopt;
}

void fitPopupToItems(QComboBox* menu) {
    menu->view()->setMinimumWidth(menu->view()->sizeHintForColumn(0) + 3 * menu->fontMetrics().height());
}

void fillNameMenu(QComboBox* menu, QStringList names) {
    const std::optional<QString> chosen = chosenName(menu);
    names.removeAll(QString());
    if (chosen && !names.contains(*chosen)) {
        names.append(*chosen);
    }
    if (menu->property("names") == names || menu->view()->isVisible()) {
        return;
    }
    const QSignalBlocker sameChoice(menu);
    menu->setProperty("names", names);
    menu->model()->removeRows(1, menu->count() - 1);
    for (const QString& name : names) {
        menu->addItem(shortened(visibleText(name), longestFilterName), name);
    }
    menu->setCurrentIndex(chosen ? int(names.indexOf(*chosen)) + 1 : 0);
    fitPopupToItems(menu);
}

} // namespace

FilterBar::FilterBar(QWidget* parent)
    : QWidget(parent),
      m_result(new SegmentedControl({tr("All"), tr("Blocked"), tr("Waiting"), tr("Allowed")})) {
    auto* flow = new FlowLayout(this, 8);
    flow->setContentsMargins(0, 0, 0, 0);
    m_result->setObjectName("resultFilter");
    m_result->setAccessibleName(tr("Result"));
    flow->addWidget(m_result);
    m_server = addMenu("serverFilter", tr("Server"), tr("All servers"));
    m_client = addMenu("clientFilter", tr("Client"), tr("All clients"));
    m_tool = addMenu("toolFilter", tr("Tool"), tr("All tools"));
    m_time = addMenu("timeFilter", tr("Time"), tr("Any time"));
    for (const TimeSpan& choice : timeSpans()) {
        m_time->addItem(choice.label);
    }
    m_time->setFixedWidth(m_time->sizeHint().width());
    fitPopupToItems(m_time);

    m_search = new QLineEdit;
    m_search->setObjectName("callSearch");
    m_search->setPlaceholderText(tr("Search arguments"));
    m_search->setAccessibleName(tr("Search tools and arguments"));
    m_search->setClearButtonEnabled(true);
    m_search->findChild<QToolButton*>()->setAccessibleName(tr("Clear the search"));
    m_search->setFixedWidth(fontMetrics().horizontalAdvance(m_search->placeholderText()) +
                            3 * fontMetrics().height());
    flow->addWidget(m_search);

    m_searchDelay.setSingleShot(true);
    m_searchDelay.setInterval(searchDelayMs);
    connect(m_search, &QLineEdit::textChanged, &m_searchDelay, qOverload<>(&QTimer::start));
    connect(&m_searchDelay, &QTimer::timeout, this, &FilterBar::changed);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        if (m_searchDelay.isActive()) {
            m_searchDelay.stop();
            emit changed();
        }
    });
    connect(m_result, &SegmentedControl::activated, this, &FilterBar::changed);
    connect(m_time, &QComboBox::currentIndexChanged, this, &FilterBar::spanChanged);
    for (const QComboBox* menu : {m_server, m_client, m_tool, m_time}) {
        connect(menu, &QComboBox::currentIndexChanged, this, &FilterBar::changed);
    }
}

QComboBox* FilterBar::addMenu(const QString& objectName, const QString& accessibleName,
                              const QString& anyLabel) {
    auto* menu = new QComboBox;
    menu->setObjectName(objectName);
    menu->setAccessibleName(accessibleName);
    menu->addItem(anyLabel);
    menu->setMaxVisibleItems(20);
    menu->setFixedWidth(fontMetrics().horizontalAdvance(anyLabel) + 3 * fontMetrics().height());
    layout()->addWidget(menu);
    return menu;
}

store::LogFilter FilterBar::filter(Instant now) const {
    const std::optional<TimeSpan> chosen = span();
    return {.result = resultSegments.at(m_result->currentIndex()),
            .server = chosenName(m_server),
            .grant = chosenName(m_client),
            .tool = chosenName(m_tool),
            .since = chosen ? std::optional(chosen->start(now)) : std::nullopt,
            .text = m_search->text().trimmed()};
}

std::optional<TimeSpan> FilterBar::span() const {
    const int index = m_time->currentIndex();
    return index > 0 ? std::optional(timeSpans().at(index - 1)) : std::nullopt;
}

void FilterBar::setNames(const store::LoggedNames& names) {
    fillNameMenu(m_server, names.servers);
    fillNameMenu(m_client, names.grants);
    fillNameMenu(m_tool, names.tools);
}

void FilterBar::reset() {
    const QSignalBlocker quiet(this);
    m_result->setCurrentIndex(0);
    for (QComboBox* menu : {m_server, m_client, m_tool, m_time}) {
        menu->setCurrentIndex(0);
    }
    m_search->clear();
    m_searchDelay.stop();
}

void FilterBar::focusSearch() {
    m_search->setFocus(Qt::ShortcutFocusReason);
    m_search->selectAll();
}

} // namespace toolsluice::gui
