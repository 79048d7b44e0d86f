#pragma once

#include "core/policy/format/reader.h"
#include "gui/widgets/theme.h"

#include <QPlainTextEdit>
#include <QSyntaxHighlighter>

namespace toolsluice::gui {

/// Colours keys, strings, numbers, keywords and comments.
class JsonHighlighter : public QSyntaxHighlighter {
    Q_OBJECT

public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;

private:
    /// Returns where the comment ends, which may be past this line.
    qsizetype markBlockComment(const QString& text, qsizetype start, qsizetype searchFrom);
    void mark(qsizetype start, qsizetype end, const QColor& color);
};

/// A text box for a policy, which marks problems where they stand. It keeps no undo steps of its own.
class JsonEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    JsonEditor();

    /// Unlike toPlainText(), it keeps no-break spaces.
    QString exactText() const;
    /// Replaces only the part that differs, so that the view stays in place.
    void showText(const QString& text);
    /// Underlines each, and writes its message at the end of the line.
    void mark(const std::vector<policy::Diagnostic>& problems, Tone tone);
    void goTo(qsizetype offset);

signals:
    void mayHaveBeenEdited();
    void undoRequested();
    void redoRequested();
    void pasteWasTooLarge();

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* source) const override;
    void insertFromMimeData(const QMimeData* source) override;

private:
    void fitHighlighter(qsizetype textSize);
    QTextCursor cursorOver(qsizetype start, qsizetype end) const;

    JsonHighlighter* m_highlighter;
    QHash<int, QString> m_messagesByLine;
    Tone m_tone = Tone::Neutral;
    bool m_isShowing = false;
};

} // namespace toolsluice::gui
