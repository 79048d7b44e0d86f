#include "gui/pages/policy/json/json_editor.h"

#include "core/base/text.h"

#include <QMimeData>
#include <QPainter>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QTextBlock>

namespace toolsluice::gui {

namespace {

constexpr int insideBlockComment = 1;
constexpr qsizetype longestColouredLine = 10'000;

/// Colouring goes through the whole text at once, on the GUI thread.
constexpr qsizetype longestColouredText = 400'000;

} // namespace

void JsonHighlighter::highlightBlock(const QString& text) {
    static const QRegularExpression token(
        R"(("(?:[^"\\]|\\.)*+"?)(\s*:)?|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b|//.*|/\*)");
    setCurrentBlockState(0);
    qsizetype at = previousBlockState() == insideBlockComment ? markBlockComment(text, 0, 0) : 0;
    if (text.size() > longestColouredLine) {
        return;
    }
    for (auto match = token.match(text, at); match.hasMatch(); match = token.match(text, at)) {
        const qsizetype start = match.capturedStart();
        at = match.capturedEnd();
        if (text[start] == '"') {
            const bool isKey = match.capturedLength(2) > 0;
            mark(start, match.capturedEnd(1), isKey ? theme().blue.text : theme().green.text);
        } else if (match.capturedView() == u"/*") {
            at = markBlockComment(text, start, at);
        } else {
            mark(start, at, text[start] == '/' ? theme().muted : theme().orange.text);
        }
    }
}

qsizetype JsonHighlighter::markBlockComment(const QString& text, qsizetype start, qsizetype searchFrom) {
    const qsizetype closing = text.indexOf("*/", searchFrom);
    const qsizetype end = closing < 0 ? text.size() : closing + 2;
    setCurrentBlockState(closing < 0 ? insideBlockComment : 0);
    mark(start, end, theme().muted);
    return end;
}

void JsonHighlighter::mark(qsizetype start, qsizetype end, const QColor& color) {
    setFormat(static_cast<int>(start), static_cast<int>(end - start), color);
}

JsonEditor::JsonEditor() : m_highlighter(new JsonHighlighter(this)) {
    setObjectName("jsonText");
    setAccessibleName(tr("The policy as JSON"));
    setFont(monoFont());
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
    // Highlighting emits textChanged() too, so the receiver compares the text.
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!m_isShowing) {
            emit mayHaveBeenEdited();
        }
    });
}

QString JsonEditor::exactText() const {
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

QTextCursor JsonEditor::cursorOver(qsizetype start, qsizetype end) const {
    const qsizetype last = document()->characterCount() - 1;
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(std::clamp<qsizetype>(start, 0, last)));
    cursor.setPosition(static_cast<int>(std::clamp<qsizetype>(end, 0, last)), QTextCursor::KeepAnchor);
    return cursor;
}

void JsonEditor::fitHighlighter(qsizetype textSize) {
    QTextDocument* coloured = textSize <= longestColouredText ? document() : nullptr;
    if (m_highlighter->document() != coloured) {
        m_highlighter->setDocument(coloured);
    }
}

void JsonEditor::showText(const QString& text) {
    const QString old = exactText();
    if (old == text) {
        return;
    }
    const QScopedValueRollback showing(m_isShowing, true);
    fitHighlighter(text.size());
    const qsizetype head = std::ranges::mismatch(old, text).in1 - old.begin();
    const qsizetype tail =
        std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first -
        old.rbegin();
    cursorOver(head, old.size() - tail).insertText(text.mid(head, text.size() - head - tail));
    setTextCursor(cursorOver(head, head));
}

void JsonEditor::mark(const std::vector<policy::Diagnostic>& problems, Tone tone) {
    m_tone = tone;
    m_messagesByLine.clear();
    QList<QTextEdit::ExtraSelection> marks;
    for (const policy::Diagnostic& problem : problems) {
        const policy::TextPosition& place = problem.position;
        QTextCharFormat format;
        format.setBackground(theme().colors(tone).fill);
        format.setUnderlineColor(theme().colors(tone).text);
        format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        marks.append({cursorOver(place.offset, place.offset + std::max<qsizetype>(place.length, 1)), format});
        m_messagesByLine[place.line] += visibleText(problem.message) + ' ';
    }
    setExtraSelections(marks);
    viewport()->update();
}

void JsonEditor::goTo(qsizetype offset) {
    setTextCursor(cursorOver(offset, offset));
    centerCursor();
    setFocus();
}

void JsonEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        m_highlighter->rehighlight();
    }
}

void JsonEditor::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Undo)) {
        emit undoRequested();
    } else if (event->matches(QKeySequence::Redo)) {
        emit redoRequested();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void JsonEditor::paintEvent(QPaintEvent* event) {
    constexpr int gap = 24;
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(smallFont());
    painter.setPen(theme().colors(m_tone).text);
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        QRect area = cursorRect(cursorOver(block.position(), block.position() + block.length() - 1));
        if (area.top() > viewport()->height()) {
            break;
        }
        if (const auto message = m_messagesByLine.constFind(block.blockNumber() + 1);
            message != m_messagesByLine.cend()) {
            area.setLeft(area.left() + gap);
            area.setRight(viewport()->width());
            painter.drawText(area, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText("← " + *message, Qt::ElideRight, area.width()));
        }
    }
}

bool JsonEditor::canInsertFromMimeData(const QMimeData* source) const {
    // A dropped file is for the page, which opens it.
    return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

void JsonEditor::insertFromMimeData(const QMimeData* source) {
    const qsizetype size =
        document()->characterCount() - textCursor().selectedText().size() + source->text().size();
    if (size > policy::maxPolicyBytes) {
        emit pasteWasTooLarge();
        return;
    }
    fitHighlighter(size);
    QPlainTextEdit::insertFromMimeData(source);
}

} // namespace toolsluice::gui
