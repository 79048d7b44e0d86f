#pragma once

#include <QByteArray>
#include <QString>

#include <optional>
#include <string_view>

namespace toolsluice {

/// Walks JSON text once, without allocating or recursing. It checks the punctuation of the containers that it
/// enters; of a value that it skips, it only finds the end. Once it has failed, it finds nothing more.
class JsonScanner {
public:
    explicit JsonScanner(QByteArrayView text) : m_text(text) {}

    /// False, with nothing consumed, if the next value is of another type.
    bool enterObject() { return enter('{'); }
    bool enterArray() { return enter('['); }

    /// Moves to the next value, which must then be entered or skipped; or leaves the container.
    bool nextMember();
    bool nextItem() { return next(']'); }

    /// Compares the current member's key, after unescaping.
    bool keyIs(std::string_view name) const;

    /// The text of the value; empty on failure.
    QByteArrayView skipValue();

    bool hasFailed() const { return m_hasFailed; }
    /// Nothing failed, and only white space is left.
    bool isComplete();

private:
    char peek();
    bool enter(char opener);
    bool next(char closer);
    bool skipString();
    bool skipContainer();
    bool skipScalar();
    bool fail();

    QByteArrayView m_text;
    qsizetype m_at = 0;
    QByteArrayView m_key;
    bool m_isAtFirst = false;
    bool m_hasFailed = false;
};

/// Empty unless `json` is a string. Bad UTF-8 and lone surrogates are read as U+FFFD.
std::optional<QString> decodeJsonString(QByteArrayView json);

/// `Bytes` is QByteArray or QByteArrayView.
template <typename Bytes>
Bytes withoutBom(const Bytes& json) {
    return json.startsWith("\xEF\xBB\xBF") ? json.sliced(3) : json;
}

/// Line breaks become spaces. Valid JSON has them only between tokens, so its meaning stays.
QByteArray onOneLine(QByteArray json);

} // namespace toolsluice
