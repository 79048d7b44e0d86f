#include "core/clients/outline.h"
#include "core/json/json.h"
#include "core/policy/format/scanner.h"

namespace toolsluice::clients {

namespace {

/// Walks text that is known to be strict JSON of bounded depth.
class JsonWalker {
public:
    explicit JsonWalker(QStringView json) : m_json(json) {}

    Node readValue() {
        skipSeparators();
        Node node{.span = {m_at, m_at}};
        if (m_json[m_at] == '{' || m_json[m_at] == '[') {
            readChildren(node);
        } else if (m_json[m_at] == '"') {
            node.kind = Node::Kind::String;
            node.text = readString();
        } else {
            while (m_at < m_json.size() && !QStringView(u" \n,]}").contains(m_json[m_at])) {
                node.text += m_json[m_at++];
            }
        }
        node.span.end = m_at;
        return node;
    }

private:
    void skipSeparators() {
        while (QStringView(u" \n,:").contains(m_json[m_at])) {
            ++m_at;
        }
    }

    void readChildren(Node& node) {
        node.kind = m_json[m_at++] == '{' ? Node::Kind::Object : Node::Kind::Array;
        for (skipSeparators(); m_json[m_at] != '}' && m_json[m_at] != ']'; skipSeparators()) {
            const qsizetype keyBegin = m_at;
            const QString key = node.hasMembers() ? readString() : QString();
            const Span keySpan{keyBegin, m_at};
            Node& child = node.children.emplace_back(readValue());
            child.key = key;
            child.keySpan = keySpan;
        }
        ++m_at;
    }

    QString readString() {
        const qsizetype begin = m_at++;
        while (m_json[m_at] != '"') {
            m_at += m_json[m_at] == '\\' ? 2 : 1;
        }
        const QStringView quoted = m_json.sliced(begin, ++m_at - begin);
        return quoted.contains('\\') ? parseJson(quoted.toUtf8()).value_or(Json("")).get<QString>()
                                     : quoted.sliced(1).chopped(1).toString();
    }

    QStringView m_json;
    qsizetype m_at = 0;
};

} // namespace

Result<Outline> outlineJson(const QString& text) {
    const policy::ScannedText scanned = policy::scanText(text);
    if (scanned.json.trimmed().isEmpty()) {
        return Outline{{.kind = Node::Kind::Object}, scanned.json};
    }
    if (scanned.syntaxError) {
        const policy::TextPosition place = policy::LineIndex(text).positionOf(scanned.syntaxError->span);
        return failure(QString("Line %1, column %2: %3")
                           .arg(QString::number(place.line), QString::number(place.column),
                                scanned.syntaxError->message));
    }
    return Outline{JsonWalker(scanned.json).readValue(), scanned.json};
}

} // namespace toolsluice::clients
