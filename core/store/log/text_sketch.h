#pragma once

#include <QByteArray>

namespace toolsluice::store {

/// A Bloom filter of every run of up to four bytes in some texts, with ASCII letters in one case.
/// It is stored, so its size and its hash belong to the database's format.
class TextSketch {
public:
    static constexpr qsizetype byteCount = 16384;

    TextSketch() = default;
    /// Bytes of the wrong length make a sketch that may contain anything.
    explicit TextSketch(QByteArray stored);

    void add(QByteArrayView text);
    /// False only if no added text has `part` in it.
    bool mayContain(QByteArrayView part) const;

    const QByteArray& bytes() const { return m_bytes; }

private:
    QByteArray m_bytes = QByteArray(byteCount, '\0');
};

} // namespace toolsluice::store
