#include "core/clients/text/outline.h"

#include "core/base/text.h"
#include "core/clients/text/yaml_outline.h"

#include <QSet>

#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>

namespace toolsluice::clients {

namespace {

class TomlWalker {
public:
    explicit TomlWalker(const QString& text)
        : m_text(text),
          m_hasPairs(std::ranges::any_of(text, [](QChar unit) { return unit.isHighSurrogate(); })) {
        m_lineStarts.push_back(text.startsWith(QChar::ByteOrderMark) ? 1 : 0);
        for (qsizetype at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            m_lineStarts.push_back(at + 1);
        }
    }

    bool isTooDeep() const { return m_isTooDeep; }

    Node read(const toml::node& value, int depth) {
        Node node{.span = spanOf(value.source())};
        if (depth > maxOutlineDepth) {
            m_isTooDeep = true;
        } else if (const toml::table* table = value.as_table()) {
            node.kind = table->is_inline() ? Node::Kind::Object : Node::Kind::Table;
            for (const auto& [key, member] : *table) {
                Node& child = node.children.emplace_back(read(member, depth + 1));
                child.key = toQString(QByteArrayView(key.data(), static_cast<qsizetype>(key.length())));
                child.keySpan = spanOf(key.source());
            }
            std::ranges::sort(node.children, {}, [](const Node& child) { return child.keySpan.begin; });
        } else if (const toml::array* array = value.as_array()) {
            node.kind = Node::Kind::Array;
            for (const toml::node& item : *array) {
                node.children.push_back(read(item, depth + 1));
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
        if (!m_hasPairs) {
            return std::min(at + std::max<qsizetype>(position.column, 1) - 1, m_text.size());
        }
        for (toml::source_index column = 1; column < position.column && at < m_text.size(); ++column) {
            at += m_text[at].isHighSurrogate() ? 2 : 1;
        }
        return at;
    }

    Span spanOf(const toml::source_region& region) const {
        return {offsetOf(region.begin), offsetOf(region.end)};
    }

    const QString& m_text;
    bool m_hasPairs;
    std::vector<qsizetype> m_lineStarts;
    bool m_isTooDeep = false;
};

/// toml++ bounds the nesting of values, but overflows its stack on a key of very many parts.
bool hasDeepKey(const std::string& toml) {
    // The pattern takes longer to compile than a usual file takes to read.
    int dotsInLine = 0;
    const auto isOneTooMany = [&](char unit) {
        dotsInLine = unit == '\n' ? 0 : dotsInLine + (unit == '.' ? 1 : 0);
        return dotsInLine >= maxOutlineDepth;
    };
    if (std::ranges::none_of(toml, isOneTooMany)) {
        return false;
    }
    static const RE2 deepKey(R"((?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){)" +
                             std::to_string(maxOutlineDepth) + R"(}[=\]])");
    return RE2::PartialMatch(toml, deepKey);
}

Result<Outline> outlineToml(const QString& text) {
    const auto tooDeep = failure(QString("It is nested more than %1 levels deep.").arg(maxOutlineDepth));
    // The added line end gives a value at the very end of the text the same kind of span as any other.
    const std::string utf8 = (text + '\n').toStdString();
    if (hasDeepKey(utf8)) {
        return tooDeep;
    }
    try {
        TomlWalker walker(text);
        Node root = walker.read(toml::parse(utf8), 0);
        return walker.isTooDeep() ? tooDeep : Result<Outline>(Outline{std::move(root), text});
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

void giveItemsKeys(Node& node) {
    QSet<QString> taken;
    for (Node& child : node.children) {
        giveItemsKeys(child);
        if (node.kind == Node::Kind::Array && child.hasMembers()) {
            const Node* name = child.member("name");
            child.key = name != nullptr ? name->text : QString();
            if (child.key.isEmpty() || taken.contains(child.key)) {
                child.key += '#' + QString::number(taken.size() + 1);
            }
            child.keySpan = {child.span.begin, child.span.begin};
            taken << child.key;
        }
    }
}

} // namespace

Result<Outline> outlineOf(const QString& text, Syntax syntax) {
    Result<Outline> outline = syntax == Syntax::Json   ? outlineJson(text)
                              : syntax == Syntax::Toml ? outlineToml(text)
                                                       : outlineYaml(text);
    if (outline) {
        giveItemsKeys(outline->root);
    }
    return outline;
}

Syntax syntaxOf(const QString& path) {
    const QString ending = path.section('.', -1).toLower();
    return ending == u"toml"                       ? Syntax::Toml
           : ending == u"yaml" || ending == u"yml" ? Syntax::Yaml
                                                   : Syntax::Json;
}

} // namespace toolsluice::clients
