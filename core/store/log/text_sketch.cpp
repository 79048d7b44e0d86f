#include "core/store/log/text_sketch.h"

namespace toolsluice::store {

namespace {

constexpr int sketchBitsLog2 = 17;
static_assert(TextSketch::byteCount * 8 == 1 << sketchBitsLog2);

/// Calls `use(byteIndex, bitMask)` for each run of one to four bytes.
template <typename Use>
void forEachSketchBit(QByteArrayView text, Use use) {
    const auto useRun = [&](quint32 run) {
        const quint32 bit = (run * 0x9E3779B1U) >> (32 - sketchBitsLog2);
        use(bit / 8, static_cast<char>(1U << (bit % 8)));
    };
    quint32 lastFour = 0;
    for (const char character : text) {
        const bool isCapital = character >= 'A' && character <= 'Z';
        lastFour = lastFour << 8 | static_cast<quint8>(isCapital ? character - 'A' + 'a' : character);
        useRun(lastFour & 0xFFU);
        useRun(lastFour & 0xFFFFU);
        useRun(lastFour & 0xFFFFFFU);
        useRun(lastFour);
    }
}

} // namespace

TextSketch::TextSketch(QByteArray stored)
    : m_bytes(stored.size() == byteCount ? std::move(stored) : QByteArray(byteCount, '\xFF')) {}

void TextSketch::add(QByteArrayView text) {
    forEachSketchBit(text, [bytes = m_bytes.data()](quint32 index, char mask) {
        bytes[index] = static_cast<char>(bytes[index] | mask);
    });
}

bool TextSketch::mayContain(QByteArrayView part) const {
    bool hasAll = true;
    forEachSketchBit(part,
                     [&](quint32 index, char mask) { hasAll = hasAll && (m_bytes[index] & mask) != 0; });
    return hasAll;
}

} // namespace toolsluice::store
