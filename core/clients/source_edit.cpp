#include "core/clients/source_edit.h"

#include "core/clients/wrap.h"
#include "core/mcp/upstream/stored_secrets.h"

namespace toolsluice::clients {

namespace {

using NamedValues = QMap<QString, QString>;

/// Edits an entry that is not wrapped.
class PlainEntry {
public:
    PlainEntry(Document& document, const KeyPath& path)
        : m_document(document), m_entry(readEntry(document, path)) {}

    Result<> apply(const mcp::CommandSource& resolved, const mcp::CommandSource& before,
                   const mcp::CommandSource& after) {
        if (before.program != after.program) {
            set(m_entry.mainKey, stringLiteral(after.program));
        }
        if (before.arguments != after.arguments) {
            set("args", arrayLiteral(wordsFor(after.arguments, resolved.arguments)));
        }
        if (before.folder != after.folder && m_document.find(at("cwd")) != nullptr) {
            after.folder.isEmpty() ? m_document.remove(at("cwd")) : set("cwd", stringLiteral(after.folder));
        }
        return applyValues("env", before.environment, after.environment);
    }

    Result<> apply(const QString& headersKey, const mcp::UrlSource& before, const mcp::UrlSource& after) {
        if (before.headersFromEnvironment != after.headersFromEnvironment) {
            return failure(
                "A header that comes from a variable has to be changed in the client's own config.");
        }
        if (before.url != after.url) {
            set(m_entry.mainKey, stringLiteral(after.url.toString(QUrl::FullyEncoded)));
        }
        return applyValues(headersKey, before.headers, after.headers);
    }

private:
    KeyPath at(const QString& key) const { return m_entry.holder + KeyPath{key}; }

    void set(const QString& key, const QString& literal) {
        if (m_document.find(at(key)) != nullptr) {
            m_document.setValue(at(key), literal);
        } else {
            m_document.insertAfter(at(m_entry.mainKey), key, literal);
        }
    }

    /// A word that the entry has already keeps its form, which may hold a variable.
    QStringList wordsFor(const QStringList& wanted, const QStringList& resolved) const {
        const Node* written = m_document.find(at("args"));
        const bool linesUp = written != nullptr && std::ssize(written->children) == resolved.size();
        QStringList literals;
        for (const QString& word : wanted) {
            const qsizetype place = linesUp ? resolved.indexOf(word) : -1;
            literals << (place < 0 ? stringLiteral(word)
                                   : m_document.sourceOf(written->children.at(place).span));
        }
        return literals;
    }

    Result<> applyValues(const QString& key, const NamedValues& before, const NamedValues& after) {
        for (auto was = before.begin(); was != before.end(); ++was) {
            if (!after.contains(was.key())) {
                m_document.remove(at(key) << was.key());
            }
        }
        for (auto now = after.begin(); now != after.end(); ++now) {
            if (before.contains(now.key()) && before.value(now.key()) == now.value()) {
                continue;
            }
            if (mcp::SecretReference::parse(now.value())) {
                return failure(QString("The value of %1 is in the keychain. Type it again to pass it on.")
                                   .arg(now.key()));
            }
            setMember(key, now.key(), stringLiteral(now.value()));
        }
        return {};
    }

    void setMember(const QString& key, const QString& name, const QString& literal) {
        const Node* object = m_document.find(at(key));
        if (object == nullptr || object->children.empty()) {
            m_document.remove(at(key));
            set(key, m_document.objectLiteral({{name, literal}}));
        } else if (object->member(name) != nullptr) {
            m_document.setValue(at(key) << name, literal);
        } else {
            m_document.insertAfter(at(key) << object->children.back().key, name, literal);
        }
    }

    Document& m_document;
    Entry m_entry;
};

} // namespace

Result<Document> editEntrySource(const Document& document, const KeyPath& path, const Client& client,
                                 const mcp::ServerSource& resolved, const SourceEdit& edit) {
    if (edit.before.index() != edit.after.index() || resolved.index() != edit.after.index()) {
        return failure(
            "An entry cannot turn from a command into a URL, or back. Restore it, change it in the "
            "client, and protect it again.");
    }
    const Wrapping wrapping = readEntry(document, path).wrapping.value_or(Wrapping());
    return unwrapEntry(document, path, client, {}).and_then([&](Document plain) {
        PlainEntry entry(plain, path);
        using mcp::CommandSource;
        const Result<> applied =
            std::holds_alternative<CommandSource>(resolved)
                ? entry.apply(std::get<CommandSource>(resolved), std::get<CommandSource>(edit.before),
                              std::get<CommandSource>(edit.after))
                : entry.apply(client.remote.headersKey, std::get<mcp::UrlSource>(edit.before),
                              std::get<mcp::UrlSource>(edit.after));
        return applied.and_then([&] { return wrapEntry(plain, path, wrapping); });
    });
}

std::optional<SourceEdit> editToMatch(const mcp::ServerSource& entry, const mcp::ServerSource& server) {
    mcp::ServerSource wanted = entry;
    if (entry.index() != server.index()) {
        wanted = server;
    } else if (auto* command = std::get_if<mcp::CommandSource>(&wanted)) {
        command->program = std::get<mcp::CommandSource>(server).program;
        command->arguments = std::get<mcp::CommandSource>(server).arguments;
    } else {
        std::get<mcp::UrlSource>(wanted).url = std::get<mcp::UrlSource>(server).url;
    }
    return wanted == entry ? std::nullopt : std::optional(SourceEdit{entry, wanted});
}

} // namespace toolsluice::clients
