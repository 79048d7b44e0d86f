#pragma once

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

} // namespace toolsluice::gui
