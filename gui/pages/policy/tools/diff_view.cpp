#include "gui/pages/policy/tools/diff_view.h"

#include "gui/widgets/theme.h"

#include <QEvent>
#include <QTextTable>

#include <algorithm>

namespace toolsluice::gui {

namespace {

/// How many characters two texts share at either end, in whole words.
struct SharedEnds {
    qsizetype head = 0;
    qsizetype tail = 0;
};

SharedEnds sharedEndsOf(const QString& before, const QString& after) {
    const auto isInWord = [](QChar character) {
        return character.isLetterOrNumber() || character.isSurrogate();
    };
    SharedEnds ends;
    ends.head =
        std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
    while (ends.head > 0 && isInWord(before[ends.head - 1])) {
        --ends.head;
    }
    ends.tail =
        std::mismatch(before.rbegin(), before.rend() - ends.head, after.rbegin(), after.rend() - ends.head)
            .first -
        before.rbegin();
    while (ends.tail > 0 && isInWord(before[before.size() - ends.tail])) {
        --ends.tail;
    }
    return ends;
}

QTextCharFormat diffFormat(const QFont& font, const QColor& color) {
    QTextCharFormat format;
    format.setFont(font);
    format.setForeground(color);
    return format;
}

QTextCharFormat changedWordsFormat(const ToneColors& colors) {
    QTextCharFormat format = diffFormat(QFont(), colors.text);
    format.setBackground(colors.fill);
    return format;
}

void fillDiffCell(const QTextTableCell& cell, const std::optional<QString>& text, SharedEnds ends,
                  const QTextCharFormat& changed) {
    QTextCursor cursor = cell.firstCursorPosition();
    if (!text) {
        cursor.insertText(DiffView::tr("not there"), diffFormat(smallFont(), theme().muted));
        return;
    }
    const QTextCharFormat same = diffFormat(QFont(), theme().text);
    cursor.insertText(text->first(ends.head), same);
    cursor.insertText(text->sliced(ends.head, text->size() - ends.head - ends.tail), changed);
    cursor.insertText(text->last(ends.tail), same);
}

} // namespace

DiffView::DiffView(QWidget* parent) : QTextEdit(parent) {
    setObjectName("toolDiff");
    setAccessibleName(tr("The accepted and the new definition"));
    setReadOnly(true);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
}

void DiffView::setDifferences(const std::vector<risk::Difference>& differences) {
    m_differences = differences;
    fill();
}

void DiffView::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        fill();
    }
}

void DiffView::fill() {
    QTextCharFormat gone = changedWordsFormat(theme().red);
    gone.setFontStrikeOut(true);
    QTextCharFormat come = changedWordsFormat(theme().green);
    come.setFontWeight(QFont::Bold);
    QTextTableFormat columns;
    columns.setBorder(0);
    columns.setCellSpacing(0);
    columns.setCellPadding(5);
    columns.setColumnWidthConstraints(QList<QTextLength>(2, QTextLength(QTextLength::PercentageLength, 50)));

    clear();
    QTextCursor cursor = textCursor();
    cursor.beginEditBlock();
    QTextTable* table = cursor.insertTable(1 + 2 * static_cast<int>(m_differences.size()), 2, columns);
    const QTextCharFormat heading = diffFormat(semibold(QFont()), theme().muted);
    table->cellAt(0, 0).firstCursorPosition().insertText(tr("Accepted"), heading);
    table->cellAt(0, 1).firstCursorPosition().insertText(tr("Now"), heading);
    QTextTableCellFormat band;
    band.setBackground(theme().raised);
    int row = 1;
    for (const risk::Difference& difference : m_differences) {
        table->mergeCells(row, 0, 1, 2);
        table->cellAt(row, 0).setFormat(band);
        table->cellAt(row, 0).firstCursorPosition().insertText(difference.place,
                                                               diffFormat(monoFont(), theme().text));
        const SharedEnds ends =
            sharedEndsOf(difference.before.value_or(QString()), difference.after.value_or(QString()));
        fillDiffCell(table->cellAt(row + 1, 0), difference.before, ends, gone);
        fillDiffCell(table->cellAt(row + 1, 1), difference.after, ends, come);
        row += 2;
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

} // namespace toolsluice::gui
