#include "gui/pages/activity/detail/wrapped_text.h"

#include "core/base/text.h"
#include "gui/widgets/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QTextBlockFormat>

#include <cmath>

namespace toolsluice::gui {

namespace {

constexpr int mostArgumentLines = 200;
constexpr qsizetype longestWrappedText = 4000;

} // namespace

WrappedText::WrappedText(const QString& objectName, const QString& accessibleName, QWidget* parent)
    : QTextEdit(parent) {
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    setStyleSheet("QTextEdit { border: none; padding: 0; background: transparent; }");
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(1);
    document()->setDocumentMargin(0);
    setFixedHeight(fontMetrics().height());
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { setFixedHeight(int(std::ceil(size.height()))); });
}

void WrappedText::showText(const QString& text) {
    m_arguments.reset();
    const QString shown = visibleText(shortened(text, longestWrappedText), LineBreaks::Keep);
    if (shown != toPlainText()) {
        setPlainText(shown);
    }
}

void WrappedText::showArguments(const std::vector<ArgumentLine>& lines) {
    m_arguments = lines;
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    QTextBlockFormat spaced;
    spaced.setTopMargin(4);
    QTextCharFormat note;
    note.setFont(smallFont());
    note.setForeground(theme().muted);
    int shown = 0;
    for (const ArgumentLine& line : lines) {
        if (shown >= mostArgumentLines * (line.isFailed ? 2 : 1)) {
            continue;
        }
        if (shown++ > 0) {
            cursor.insertBlock(spaced);
        }
        QTextCharFormat code;
        code.setFont(monoFont());
        code.setForeground(line.isFailed ? theme().red.text : theme().muted);
        code.setBackground(line.isFailed ? QBrush(theme().red.fill) : QBrush());
        cursor.insertText((line.isFailed ? "✕ " : "") + line.name + ' ', code);
        code.setForeground(theme().text);
        cursor.insertText(shortened(line.value, longestWrappedText), code);
        if (line.value.isEmpty() || line.isRedacted) {
            cursor.insertText(' ' + (line.isRedacted ? tr("(masked or cut)") : tr("(not given)")), note);
        }
    }
    if (lines.empty()) {
        cursor.insertText(tr("None"), note);
    } else if (shown < int(lines.size())) {
        cursor.insertBlock(spaced);
        cursor.insertText(tr("and %L1 more").arg(int(lines.size()) - shown), note);
    }
    cursor.endEditBlock();
}

void WrappedText::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && m_arguments) {
        showArguments(std::vector(*m_arguments));
    }
}

} // namespace toolsluice::gui
