#include "gui/pages/overview/action_list.h"

#include "core/base/text.h"
#include "gui/widgets/chip.h"

#include <QBoxLayout>
#include <QPainter>
#include <QTextLayout>
#include <QtMath>

namespace toolsluice::gui {

namespace {

QLabel* makeSeverityPill(risk::Severity severity) {
    const QString medium = ActionList::tr("▲ Medium");
    QLabel* pill = severity >= risk::Severity::High     ? makePill(ActionList::tr("■ High"), Tone::Danger)
                   : severity == risk::Severity::Medium ? makePill(medium, Tone::Warning)
                                                        : makePill(ActionList::tr("● Low"), Tone::Neutral);
    // The sentences line up if all pills are as wide as the widest.
    pill->setMinimumWidth(pill->fontMetrics().horizontalAdvance(medium) + 22);
    return pill;
}

/// Plain text that wraps, and starts in bold. A QLabel can do that only with markup.
class SentenceLabel : public QLabel {
public:
    SentenceLabel(const QString& name, const QString& whole)
        : m_boldLength(whole.startsWith(name) ? int(visibleText(name).size()) : 0) {
        constexpr qsizetype longestText = 600;
        setTextStyle(this, TextStyle::Body);
        setWordWrap(true);
        setMinimumWidth(1);
        setText(visibleText(shortened(whole, longestText)));
    }

    int heightForWidth(int width) const override {
        QTextLayout lines;
        return layOut(lines, width);
    }
    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance(text()), fontMetrics().height()};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QTextLayout lines;
        const int used = layOut(lines, width());
        QPainter painter(this);
        lines.draw(&painter, QPoint(0, (height() - used) / 2));
    }

private:
    /// Returns the height.
    int layOut(QTextLayout& lines, int width) const {
        QTextCharFormat bold;
        bold.setFontWeight(QFont::DemiBold);
        QTextOption option;
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        lines.setText(text());
        lines.setFont(font());
        lines.setTextOption(option);
        lines.setFormats({{0, m_boldLength, bold}});
        int top = 0;
        lines.beginLayout();
        for (QTextLine line = lines.createLine(); line.isValid(); line = lines.createLine()) {
            line.setLineWidth(width);
            line.setPosition(QPoint(0, top));
            top += qCeil(line.height());
        }
        lines.endLayout();
        return top;
    }

    int m_boldLength;
};

} // namespace

ActionList::ActionList(const QString& objectName, ButtonStyle buttonStyle)
    : OverviewCard(objectName), m_buttonStyle(buttonStyle) {}

void ActionList::setRows(std::vector<Row> rows) {
    if (rows != m_rows || showsNote()) {
        m_rows = std::move(rows);
        fill();
    }
}

void ActionList::fill() {
    constexpr std::size_t firstRows = 5;
    // The link would take the room of the one row that it hides.
    const bool isLong = m_rows.size() > firstRows + 1;
    const std::size_t shown = isLong && !m_showsAll ? firstRows : m_rows.size();
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, isLong ? 7 : 0);
    column->setSpacing(0);
    for (std::size_t index = 0; index < shown; ++index) {
        QFrame* row = makeRow(index);
        if (index + 1 < shown || isLong) {
            row->setProperty("surface", "row");
        }
        column->addWidget(row);
    }
    if (isLong) {
        QPushButton* toggle =
            makeButton(m_showsAll ? tr("Show fewer") : tr("Show all %L1").arg(m_rows.size()), "showAll",
                       ButtonStyle::Link);
        connect(toggle, &QPushButton::clicked, this, [this] {
            m_showsAll = !m_showsAll;
            fill();
        });
        column->addSpacing(7);
        column->addWidget(toggle);
    }
    setContent(content);
}

QFrame* ActionList::makeRow(std::size_t index) {
    const Row& row = m_rows.at(index);
    auto* sentence = new SentenceLabel(row.name, row.text);
    QPushButton* button =
        makeButton(withoutMnemonics(visibleText(row.buttonText)), row.buttonName, m_buttonStyle);
    button->setAccessibleDescription(sentence->text());
    connect(button, &QPushButton::clicked, this, [this, index] { emit activated(index); });

    auto* frame = new QFrame;
    auto* line = new QHBoxLayout(frame);
    const int margin = m_buttonStyle == ButtonStyle::Link ? 11 : 8;
    line->setContentsMargins(0, margin, 0, margin);
    line->setSpacing(10);
    if (row.severity) {
        line->addWidget(makeSeverityPill(*row.severity));
    }
    line->addWidget(sentence, 1);
    line->addWidget(button);
    return frame;
}

} // namespace toolsluice::gui
