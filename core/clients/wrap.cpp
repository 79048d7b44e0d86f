#include "core/clients/wrap.h"

#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

using Members = QList<std::pair<QString, QString>>;

/// Edits the object that holds an entry's command or URL.
class EntryEdit {
public:
    EntryEdit(Document& document, KeyPath holder) : m_document(document), m_holder(std::move(holder)) {}

    Document& document() const { return m_document; }
    KeyPath at(const QString& key) const { return m_holder + KeyPath{key}; }
    const Node* find(const QString& key) const { return m_document.find(at(key)); }
    QString literal(const QString& key) const { return m_document.sourceOf(find(key)->span); }

    Members members(const QString& key) const {
        Members found;
        if (const Node* object = find(key); object != nullptr && object->hasMembers()) {
            for (const Node& child : object->children) {
                found.append({child.key, m_document.sourceOf(child.span)});
            }
        }
        return found;
    }

    /// Adds to the object at `key`, or makes it after `sibling`.
    void addMembers(const QString& key, const Members& added, const QString& sibling) const {
        if (added.isEmpty()) {
            return;
        }
        if (members(key).isEmpty()) {
            m_document.remove(at(key));
            m_document.insertAfter(at(sibling), key, m_document.objectLiteral(added));
            return;
        }
        for (const auto& [name, value] : added) {
            m_document.insertAfter(at(key) << members(key).last().first, name, value);
        }
    }

private:
    Document& m_document;
    KeyPath m_holder;
};

QStringList literalsOf(QStringList words) {
    std::ranges::transform(words, words.begin(), stringLiteral);
    return words;
}

QString headerVariable(const QString& header) {
    static const QRegularExpression other("[^A-Z0-9]");
    return "TOOLSLUICE_HEADER_" + header.toUpper().replace(other, "_");
}

void wrapCommand(const EntryEdit& edit, const Entry& entry, const Wrapping& wrapping) {
    const QStringList lead = literalsOf(wrapping.arguments() << "--") << edit.literal(entry.mainKey);
    edit.document().setValue(edit.at(entry.mainKey), stringLiteral(wrapping.program));
    if (edit.find("args") != nullptr) {
        edit.document().prependItems(edit.at("args"), lead);
    } else {
        edit.document().insertAfter(edit.at(entry.mainKey), "args", arrayLiteral(lead));
    }
}

void wrapRemote(const EntryEdit& edit, const Entry& entry, const Wrapping& wrapping) {
    QStringList arguments = literalsOf(wrapping.arguments() << "--url") << edit.literal(entry.mainKey);
    Members environment;
    for (const auto& [header, value] : edit.members("headers") + edit.members("http_headers")) {
        arguments << literalsOf({"--header-env", header + '=' + headerVariable(header)});
        environment.append({headerVariable(header), value});
    }
    // Codex passes on only the variables that an entry lists.
    QStringList passedOn;
    const auto& fromEnvironment = std::get<mcp::UrlSource>(*entry.source).headersFromEnvironment;
    for (auto header = fromEnvironment.begin(); header != fromEnvironment.end(); ++header) {
        arguments << literalsOf({"--header-env", header.key() + '=' + header.value()});
        passedOn << stringLiteral(header.value());
    }
    if (!entry.bearerVariable.isEmpty()) {
        passedOn << stringLiteral(entry.bearerVariable);
        arguments << stringLiteral("--bearer-env") << passedOn.last();
    }

    Document& document = edit.document();
    document.remove(edit.at("command"));
    document.setValue(edit.at(entry.mainKey), stringLiteral(wrapping.program));
    document.renameKey(edit.at(entry.mainKey), "command");
    for (const char* key : {"url", "serverUrl", "args", "transport", "headers", "http_headers",
                            "env_http_headers", "bearer_token_env_var"}) {
        document.remove(edit.at(key));
    }
    if (edit.find("type") != nullptr) {
        document.setValue(edit.at("type"), stringLiteral("stdio"));
    }
    document.insertAfter(edit.at("command"), "args", arrayLiteral(arguments));
    edit.addMembers("env", environment, "args");
    if (!passedOn.isEmpty()) {
        document.insertAfter(edit.at("args"), "env_vars", arrayLiteral(passedOn));
    }
}

/// How the entry was written before it was wrapped.
struct FormerForm {
    RemoteForm remote;
    bool hadArguments = true;
};

FormerForm formerFormOf(const Client& client, const KeyPath& path, const std::vector<Document>& originals) {
    FormerForm form{client.remote};
    for (const Document& original : originals) {
        const Entry entry = readEntry(original, path);
        if (!entry.source || entry.wrapping) {
            continue;
        }
        const Node& holder = *original.find(entry.holder);
        form.hadArguments = holder.member("args") != nullptr;
        if (std::holds_alternative<mcp::UrlSource>(*entry.source)) {
            form.remote.urlKey = entry.mainKey;
            form.remote.type = holder.member("type") != nullptr ? holder.member("type")->text : QString();
        }
        break;
    }
    return form;
}

void unwrapCommand(const EntryEdit& edit, const Entry& entry, const FormerForm& form) {
    Document& document = edit.document();
    const qsizetype programIndex = entry.wrapping->arguments().size() + 1;
    document.setValue(edit.at(entry.mainKey),
                      document.sourceOf(edit.find("args")->children.at(programIndex).span));
    document.dropFirstItems(edit.at("args"), programIndex + 1);
    if (!form.hadArguments && edit.find("args")->children.empty()) {
        document.remove(edit.at("args"));
    }
}

void unwrapRemote(const EntryEdit& edit, const Entry& entry, const RemoteForm& form) {
    Document& document = edit.document();
    const std::vector<Node> words = edit.find("args")->children;
    const std::size_t urlIndex = entry.wrapping->arguments().size() + 1;
    const QString url = document.sourceOf(words.at(urlIndex).span);
    Members headers;
    Members fromEnvironment;
    for (std::size_t at = urlIndex + 1; at + 1 < words.size(); at += 2) {
        const QString header = words[at + 1].text.section('=', 0, 0);
        const QString variable = words[at + 1].text.section('=', 1);
        if (words[at].text != "--header-env") {
            continue;
        }
        if (const Node* value = document.find(edit.at("env") << variable)) {
            headers.append({header, document.sourceOf(value->span)});
            document.remove(edit.at("env") << variable);
        } else {
            fromEnvironment.append({header, stringLiteral(variable)});
        }
    }
    if (edit.members("env").isEmpty()) {
        document.remove(edit.at("env"));
    }
    document.remove(edit.at("env_vars"));
    document.remove(edit.at("args"));
    const QString urlKey = form.urlKey.isEmpty() ? "url" : form.urlKey;
    document.setValue(edit.at(entry.mainKey), url);
    document.renameKey(edit.at(entry.mainKey), urlKey);
    if (form.type.isEmpty()) {
        document.remove(edit.at("type"));
    } else if (edit.find("type") != nullptr) {
        document.setValue(edit.at("type"), stringLiteral(form.type));
    } else {
        document.insertAfter(edit.at(urlKey), "type", stringLiteral(form.type));
    }
    edit.addMembers(form.headersKey, headers, urlKey);
    edit.addMembers("env_http_headers", fromEnvironment, urlKey);
    if (!entry.bearerVariable.isEmpty()) {
        document.insertAfter(edit.at(urlKey), "bearer_token_env_var", stringLiteral(entry.bearerVariable));
    }
}

/// The edited document, if its entry still names the server that it named `before`.
Result<Document> checked(Document document, const Entry& before, const std::optional<Wrapping>& wrapping) {
    if (document.problem()) {
        return failure(*document.problem());
    }
    const Entry after = readEntry(document, before.path);
    if (after.source != before.source || after.writtenUrl != before.writtenUrl ||
        after.bearerVariable != before.bearerVariable || after.wrapping != wrapping) {
        return failure("The entry would not mean the same after the edit, so it was left alone.");
    }
    return document;
}

std::optional<Document> exactOriginal(const Document& document, const Entry& entry,
                                      const Document& original) {
    if (const Entry former = readEntry(original, entry.path); !former.source || former.wrapping) {
        return std::nullopt;
    }
    Document restored = document;
    restored.replace(document.regionOf(*document.find(entry.path)),
                     original.sourceOf(original.regionOf(*original.find(entry.path))));
    const Result<Document> wrappedAgain = wrapEntry(restored, entry.path, *entry.wrapping);
    const bool isUnedited = wrappedAgain && wrappedAgain->text() == document.text();
    return isUnedited && !restored.problem() ? std::optional(restored) : std::nullopt;
}

} // namespace

Result<Document> wrapEntry(Document document, const KeyPath& path, const Wrapping& wrapping) {
    const Entry entry = readEntry(document, path);
    if (!entry.obstacle.isEmpty()) {
        return failure(entry.obstacle);
    }
    const EntryEdit edit(document, entry.holder);
    Wrapping expected = wrapping;
    if (entry.wrapping) {
        expected = *entry.wrapping;
        if (std::exchange(expected.program, wrapping.program) != wrapping.program) {
            document.setValue(edit.at(entry.mainKey), stringLiteral(wrapping.program));
        }
    } else if (std::holds_alternative<mcp::CommandSource>(*entry.source)) {
        wrapCommand(edit, entry, wrapping);
    } else {
        wrapRemote(edit, entry, wrapping);
    }
    return checked(std::move(document), entry, expected);
}

Result<Document> unwrapEntry(Document document, const KeyPath& path, const Client& client,
                             const std::vector<Document>& originals) {
    const Entry entry = readEntry(document, path);
    if (!entry.isRestorable) {
        return failure("The entry was not written by Toolsluice, so it has no original to go back to.");
    }
    for (const Document& original : originals) {
        if (std::optional<Document> restored = exactOriginal(document, entry, original)) {
            return std::move(*restored);
        }
    }
    const EntryEdit edit(document, entry.holder);
    const FormerForm form = formerFormOf(client, path, originals);
    if (std::holds_alternative<mcp::CommandSource>(*entry.source)) {
        unwrapCommand(edit, entry, form);
    } else {
        unwrapRemote(edit, entry, form.remote);
    }
    return checked(std::move(document), entry, std::nullopt);
}

} // namespace toolsluice::clients
