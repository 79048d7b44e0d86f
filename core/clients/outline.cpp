#include "core/clients/outline.h"

#include "core/base/text.h"

#include <toml++/toml.h>

#include <algorithm>

namespace toolsluice::clients {

namespace {

class TomlWalker {
public:
    explicit TomlWalker(const QString& text) : m_text(text) {
        m_lineStarts.push_back(text.startsWith(QChar::ByteOrderMark) ? 1 : 0);
        for (qsizetype at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            m_lineStarts.push_back(at + 1);
        }
    }

    Node read(const toml::node& value) const {
        Node node{.span = spanOf(value.source())};
        if (const toml::table* table = value.as_table()) {
            node.kind = table->is_inline() ? Node::Kind::Object : Node::Kind::Table;
            for (const auto& [key, member] : *table) {
                Node& child = node.children.emplace_back(read(member));
                child.key = toQString(QByteArrayView(key.data(), static_cast<qsizetype>(key.length())));
                child.keySpan = spanOf(key.source());
            }
            std::ranges::sort(node.children, {}, [](const Node& child) { return child.keySpan.begin; });
        } else if (const toml::array* array = value.as_array()) {
            node.kind = Node::Kind::Array;
            for (const toml::node& item : *array) {
                node.children.push_back(read(item));
            }
        } else if (const auto* string = value.as_string()) {
            node.kind = Node::Kind::String;
            node.text = toQString(string->get());
        } else {
            node.text = m_text.mid(node.span.begin, node.span.size());
        }
        return node;
    }

private:
    /// toml++ counts columns in code points.
    qsizetype offsetOf(const toml::source_position& position) const {
        if (position.line == 0 || position.line > m_lineStarts.size()) {
            return m_text.size();
        }
        qsizetype at = m_lineStarts[position.line - 1];
        for (toml::source_index column = 1; column < position.column && at < m_text.size(); ++column) {
            at += m_text[at].isHighSurrogate() ? 2 : 1;
        }
        return at;
    }

    Span spanOf(const toml::source_region& region) const {
        return {offsetOf(region.begin), offsetOf(region.end)};
    }

    const QString& m_text;
    std::vector<qsizetype> m_lineStarts;
};

Result<Outline> outlineToml(const QString& text) {
    try {
        // The added line end gives a value at the very end of the text the same kind of span as any other.
        return Outline{TomlWalker(text).read(toml::parse((text + '\n').toStdString())), text};
    } catch (const toml::parse_error& error) {
        return failure(QString("Line %1, column %2: %3.")
                           .arg(QString::number(error.source().begin.line),
                                QString::number(error.source().begin.column), toQString(error.what())));
    }
}

Result<Outline> outlineJson(const QString& text) {
    jsonc::ScannedText scanned = jsonc::scanText(text, jsonc::Nodes::Keep);
    if (scanned.json.trimmed().isEmpty()) {
        return Outline{{.kind = Node::Kind::Object}, scanned.json};
    }
    if (scanned.syntaxError) {
        const jsonc::TextPosition place = jsonc::LineIndex(text).positionOf(scanned.syntaxError->span);
        return failure(QString("Line %1, column %2: %3")
                           .arg(QString::number(place.line), QString::number(place.column),
                                scanned.syntaxError->message));
    }
    return Outline{std::move(scanned.root), scanned.json};
}

} // namespace

Result<Outline> outlineOf(const QString& text, Syntax syntax) {
    return syntax == Syntax::Json ? outlineJson(text) : outlineToml(text);
}

} // namespace toolsluice::clients
