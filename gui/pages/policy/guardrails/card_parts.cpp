#include "gui/pages/policy/guardrails/card_parts.h"

#include "core/base/text.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

struct CardParts {
    Q_DECLARE_TR_FUNCTIONS(CardParts)
};

} // namespace

QString firstFew(const QStringList& names) {
    constexpr qsizetype mostNamed = 3;
    constexpr qsizetype longestName = 80;
    QStringList shown;
    for (const QString& name : names.mid(0, mostNamed)) {
        shown << visibleText(shortened(name, longestName));
    }
    if (names.size() > mostNamed) {
        shown << CardParts::tr("%L1 more").arg(names.size() - mostNamed);
    }
    return QLocale(QLocale::English).createSeparatedList(shown);
}

QLabel* makeOriginLabel(const QString& origin) {
    auto* label = new ElidedLabel(TextStyle::Caption, Qt::ElideMiddle);
    label->setText(CardParts::tr("from %1").arg(visibleText(origin)));
    label->setContentsMargins(0, 0, chipGap, 0);
    return label;
}

QBoxLayout* startTitledRow(QWidget* row, const QString& title) {
    QLabel* label = plainLabel(title);
    label->setObjectName("rowTitle");
    label->setMinimumHeight(chipLineHeight);
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(label, 0, Qt::AlignTop);
    return layout;
}

void alignRowTitles(const QWidgetList& rows) {
    QList<QLabel*> titles;
    int width = 0;
    for (const QWidget* row : rows) {
        titles << row->findChild<QLabel*>("rowTitle");
        width = std::max(width, titles.last()->fontMetrics().horizontalAdvance(titles.last()->text()) + 2);
    }
    for (QLabel* title : titles) {
        title->setFixedWidth(width);
    }
}

QScrollArea* makeColumnScroller(QWidget* column) {
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(column);
    return scroller;
}

QWidget* layOutCardsAndPanel(QWidget* tab, QScrollArea* cards, QWidget* panelColumn) {
    constexpr int narrowestCards = 440;
    constexpr int narrowestPanel = 280;
    constexpr int widestPanel = 420;
    cards->setMinimumWidth(narrowestCards);
    QFrame* panel = makeSurface(Surface::Panel);
    panel->setMinimumWidth(narrowestPanel);
    panel->setMaximumWidth(widestPanel);
    auto* frame = new QVBoxLayout(panel);
    frame->setContentsMargins(0, 0, 0, 0);
    frame->addWidget(makeColumnScroller(panelColumn));
    auto* row = new QHBoxLayout(tab);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(cards, 2);
    row->addWidget(panel, 1);
    return panel;
}

void showCardNote(QLabel* label, Tone tone, const QString& text) {
    setTone(label, tone);
    label->setText(visibleText(text, LineBreaks::Keep));
    label->setVisible(!text.isEmpty());
}

void showCardWarnings(QLabel* label, const QStringList& warnings) {
    constexpr qsizetype mostShown = 4;
    constexpr qsizetype longestShown = 400;
    QStringList lines;
    for (const QString& warning : warnings.mid(0, mostShown)) {
        lines << "▲ " + visibleText(shortened(warning, longestShown));
    }
    if (warnings.size() > mostShown) {
        lines << CardParts::tr("The JSON tab marks %L1 more.").arg(warnings.size() - mostShown);
    }
    showCardNote(label, Tone::Warning, lines.join('\n'));
}

} // namespace toolsluice::gui
