#include "core/mcp/wire/line_framer.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

namespace {

std::vector<mcp::Line> framedInPieces(const QByteArray& stream, qsizetype pieceSize, qsizetype limit) {
    mcp::LineFramer framer(limit);
    std::vector<mcp::Line> lines;
    for (qsizetype at = 0; at < stream.size(); at += pieceSize) {
        std::ranges::move(framer.feed(stream.mid(at, pieceSize)), std::back_inserter(lines));
    }
    std::ranges::move(framer.finish(), std::back_inserter(lines));
    return lines;
}

} // namespace

class LineFramerTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheSameLinesWhereverTheStreamIsCut() {
        const QByteArray stream = "é€\r\n\n \t\r\n12345\r\n123456\nlast";
        for (qsizetype size = 1; size <= stream.size(); ++size) {
            QByteArrayList texts;
            for (const mcp::Line& line : framedInPieces(stream, size, 5)) {
                texts << (line.isOversized ? "oversized" : line.bytes);
            }
            QCOMPARE(texts, (QByteArrayList{"é€", "12345", "oversized", "last"}));
        }
    }

    // In this many pieces, anything quadratic would run into the suite's time limit.
    void takesALongLineInSmallPieces() {
        const QByteArray line(12 << 20, 'x');
        const auto lines = framedInPieces(line + '\n', 16, line.size());
        QCOMPARE(lines.size(), 1U);
        QVERIFY(lines[0].bytes == line);
    }

    void keepsOnlyTheEndsOfAnOversizedLine() {
        const auto lines = framedInPieces("head" + QByteArray(1 << 20, 'x') + "tail\nnext\n", 1000, 100'000);
        QCOMPARE(lines.size(), 2U);
        QVERIFY(lines[0].bytes.startsWith("head") && lines[0].tail.endsWith("tail"));
        QVERIFY(lines[0].bytes.capacity() + lines[0].tail.capacity() < 20'000);
        QCOMPARE(lines[1].bytes, "next");
    }
};

REGISTER_TEST(LineFramerTest)

} // namespace toolsluice::test

#include "line_framer_test.moc"
