#pragma once

#include <QByteArray>

#include <vector>

namespace toolsluice::mcp {

struct Line {
    /// Without its LF or CRLF. Of an oversized line, only the first few kilobytes.
    QByteArray bytes;
    bool isOversized = false;
    /// The last few kilobytes of an oversized line, where many senders put the id.
    QByteArray tail;
};

/// Cuts a stream into lines in linear time, holding at most `maxLineBytes`. Blank lines are skipped.
class LineFramer {
public:
    explicit LineFramer(qsizetype maxLineBytes) : m_maxLineBytes(maxLineBytes) {}

    /// The lines that `bytes` completes.
    std::vector<Line> feed(QByteArrayView bytes);
    /// At the end of the stream: the last line, if no line feed ended it.
    std::vector<Line> finish();
    /// Adds to the unfinished line, line feeds and all.
    void append(QByteArrayView part);

private:
    void endLine(std::vector<Line>& lines);

    qsizetype m_maxLineBytes;
    Line m_line;
};

} // namespace toolsluice::mcp
