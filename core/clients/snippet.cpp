#include "core/clients/snippet.h"

#include "core/base/text.h"
#include "core/clients/entry.h"
#include "core/json/json.h"
#include "core/platform/paths.h"

#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

QString tomlValueOf(const Json& value) {
    QStringList parts;
    for (const auto& member : value.items()) {
        const QString literal = toQString(compactJson(member.value()));
        parts << (value.is_object() ? toQString(member.key()) + " = " + literal : literal);
    }
    return value.is_object()  ? "{ " + parts.join(", ") + " }"
           : value.is_array() ? arrayLiteral(parts)
                              : parts.first();
}

QString snippetOf(const Client& client, const QString& server, const Json& entry) {
    const QString table = client.tables.front().first();
    if (client.syntax == Syntax::Json) {
        Json snippet;
        snippet[table.toStdString()][server.toStdString()] = entry;
        return toQString(prettyJson(snippet));
    }
    QStringList lines{QString("[%1.%2]").arg(table, server.contains('.') ? stringLiteral(server) : server)};
    for (const auto& member : entry.items()) {
        lines << toQString(member.key()) + " = " + tomlValueOf(member.value());
    }
    return lines.join('\n');
}

/// Removes a code fence, and the comma that separated the entry from the next one.
QString snippetBody(QString text) {
    static const QRegularExpression margins(R"(\A\s*```\w*|,?\s*(```)?\s*\z)");
    return text.remove(QChar::ByteOrderMark).remove(margins).trimmed();
}

void findPastedEntries(const Document& document, const KeyPath& path, std::vector<Entry>& entries) {
    if (const Entry entry = readEntry(document, path); entry.source) {
        entries.push_back(entry);
        return;
    }
    for (const Node& child : document.find(path)->children) {
        if (child.hasMembers() && document.find(path + KeyPath{child.key}) == &child) {
            findPastedEntries(document, path + KeyPath{child.key}, entries);
        }
    }
}

} // namespace

QString stdioSnippet(const Client& client, const store::Home& home, const QString& server,
                     const QString& grant) {
    const Wrapping wrapping{platform::pathOf(platform::OwnProgram::Commands), server, grant,
                            home.clientArguments()};
    return snippetOf(client, server, {{"command", wrapping.program}, {"args", wrapping.arguments()}});
}

Result<QString> httpSnippet(const Client& client, const QString& server, const QUrl& endpoint,
                            const QString& token) {
    const RemoteForm& form = client.remote;
    if (form.urlKey.isEmpty()) {
        return failure(QString("%1 reads only stdio entries from its config.").arg(client.name));
    }
    Json entry = Json::object();
    if (!form.type.isEmpty()) {
        entry["type"] = form.type;
    }
    entry[form.urlKey.toStdString()] = endpoint.toString(QUrl::FullyEncoded);
    entry[form.headersKey.toStdString()]["Authorization"] = QString("Bearer " + token);
    return snippetOf(client, server, entry);
}

bool looksLikeSnippet(const QString& text) {
    static const QRegularExpression opening(R"(\A(\{|//|"[^"]*"\s*:|(#.*\s+)*\[mcp_servers))");
    return opening.match(snippetBody(text)).hasMatch();
}

Result<PastedServer> readSnippet(const QString& text) {
    static const QRegularExpression openingBrace(R"(\A(//.*\s+)*\{)");
    const QString body = snippetBody(text);
    const bool isToml = body.startsWith('[') || body.startsWith('#');
    const QString braced = openingBrace.match(body).hasMatch() ? body : '{' + body + "\n}";
    // The nameless member lets a bare entry be read like any other.
    const Result<Document> document =
        isToml ? Document::parse(body, Syntax::Toml)
               : Document::parse(braced, Syntax::Json).and_then([&](auto&&) {
                     return Document::parse("{\"\":" + braced + "\n}", Syntax::Json);
                 });
    if (!document) {
        return failure("The config snippet cannot be read. " + document.error().message);
    }
    std::vector<Entry> entries;
    for (const Node& child : document->root().children) {
        findPastedEntries(*document, {child.key}, entries);
    }
    if (entries.size() != 1) {
        return failure(
            entries.empty()
                ? QString(R"(The snippet has no "command" and no "url".)")
                : QString("The snippet holds %1 servers. Paste one at a time.").arg(entries.size()));
    }
    const Entry& entry = entries.front();
    return PastedServer{entry.name, entry.source.value()};
}

} // namespace toolsluice::clients
