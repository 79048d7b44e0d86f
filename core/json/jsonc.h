#pragma once

#include "core/policy/format/reader.h"

// A pass over a policy's text as people type it, for what a JSON library cannot do: put up with comments,
// trailing commas and a code fence, find every duplicate key, and say where a pointer leads.
namespace toolsluice::policy {

struct TextSpan {
    qsizetype offset = 0;
    qsizetype length = 0;
};

struct TextProblem {
    TextSpan span;
    QString pointer;
    QString message;
};

struct ScannedText {
    /// Strict JSON, unless there is a syntax error.
    QString json;
    std::optional<TextProblem> syntaxError;
    std::vector<TextProblem> duplicateKeys;
};

ScannedText scanText(const QString& text);

/// One for each pointer; see locatePointers().
std::vector<TextSpan> findSpans(const QString& text, const QStringList& pointers);

/// Turns offsets into lines and columns.
class LineIndex {
public:
    explicit LineIndex(const QString& text);

    TextPosition positionOf(TextSpan span) const;

private:
    std::vector<qsizetype> m_lineStarts{0};
};

/// Keeps a hostile document from making more errors than memory holds.
class ErrorBudget {
public:
    void spend(const QString& pointer) {
        constexpr qsizetype messageSize = 200;
        m_left -= pointer.size() + messageSize;
    }
    bool isSpent() const { return m_left < 0; }

private:
    qsizetype m_left = maxPolicyBytes / 2;
};

} // namespace toolsluice::policy
