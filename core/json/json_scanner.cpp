#include "core/json/json_scanner.h"

#include "core/json/json.h"

namespace toolsluice {

namespace {

bool isJsonSpace(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

} // namespace

bool JsonScanner::nextMember() {
    if (!next('}')) {
        return false;
    }
    if (peek() != '"') {
        return fail();
    }
    m_key = skipValue();
    if (peek() != ':') {
        return fail();
    }
    ++m_at;
    return true;
}

bool JsonScanner::keyIs(std::string_view name) const {
    const std::string_view key(m_key.data() + 1, m_key.size() - 2);
    if (key.find('\\') == std::string_view::npos) {
        return key == name;
    }
    return decodeJsonString(m_key) == toQString(QByteArrayView(name.data(), std::ssize(name)));
}

QByteArrayView JsonScanner::skipValue() {
    const char first = peek();
    const qsizetype start = m_at;
    const bool isWhole = first == '"'                   ? skipString()
                         : first == '{' || first == '[' ? skipContainer()
                                                        : skipScalar();
    if (!isWhole) {
        fail();
        return {};
    }
    return m_text.sliced(start, m_at - start);
}

bool JsonScanner::isComplete() {
    peek();
    return !m_hasFailed && m_at == m_text.size();
}

char JsonScanner::peek() {
    while (m_at < m_text.size() && isJsonSpace(m_text[m_at])) {
        ++m_at;
    }
    return m_at < m_text.size() ? m_text[m_at] : '\0';
}

bool JsonScanner::enter(char opener) {
    if (peek() != opener) {
        return false;
    }
    ++m_at;
    m_isAtFirst = true;
    return true;
}

bool JsonScanner::next(char closer) {
    const bool isFirst = std::exchange(m_isAtFirst, false);
    const char c = peek();
    if (c == closer) {
        ++m_at;
        return false;
    }
    if (isFirst) {
        return true;
    }
    if (c != ',') {
        return fail();
    }
    ++m_at;
    return true;
}

bool JsonScanner::skipString() {
    const std::string_view text(m_text.data(), m_text.size());
    for (auto quote = text.find('"', m_at + 1); quote != std::string_view::npos;
         quote = text.find('"', quote + 1)) {
        std::size_t backslashes = 0;
        while (text[quote - 1 - backslashes] == '\\') {
            ++backslashes;
        }
        if (backslashes % 2 == 0) {
            m_at = static_cast<qsizetype>(quote) + 1;
            return true;
        }
    }
    return false;
}

bool JsonScanner::skipContainer() {
    qsizetype depth = 0;
    while (m_at < m_text.size()) {
        const char c = m_text[m_at];
        if (c == '"') {
            if (!skipString()) {
                return false;
            }
            continue;
        }
        ++m_at;
        if (c == '{' || c == '[') {
            ++depth;
        } else if ((c == '}' || c == ']') && --depth == 0) {
            return true;
        }
    }
    return false;
}

bool JsonScanner::skipScalar() {
    constexpr std::string_view punctuation = ",:[]{}\"";
    const qsizetype start = m_at;
    while (m_at < m_text.size() && !isJsonSpace(m_text[m_at]) &&
           punctuation.find(m_text[m_at]) == std::string_view::npos) {
        ++m_at;
    }
    // A number that runs to the end of the text may have been cut short.
    return m_at > start && m_at < m_text.size();
}

bool JsonScanner::fail() {
    m_hasFailed = true;
    m_at = m_text.size();
    return false;
}

std::optional<QString> decodeJsonString(QByteArrayView json) {
    if (json.size() < 2 || json.front() != '"' || json.back() != '"') {
        return std::nullopt;
    }
    if (!json.contains('\\')) {
        return toQString(json.sliced(1, json.size() - 2));
    }
    const auto parsed = parseJson(toQString(json).toUtf8());
    return parsed ? std::optional(parsed->get<QString>()) : std::nullopt;
}

QByteArray onOneLine(QByteArray json) {
    for (const char lineBreak : {'\n', '\r'}) {
        if (json.contains(lineBreak)) {
            json.replace(lineBreak, ' ');
        }
    }
    return json;
}

} // namespace toolsluice
