#include "core/clients/protect.h"

#include "core/clients/config_file.h"
#include "core/clients/wrap.h"
#include "core/detect/masking.h"
#include "core/detect/secrets.h"
#include "core/json/json.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"

namespace toolsluice::clients {

namespace {

struct FileChange {
    QString text;
    std::vector<EntryChange> entries;
};

using Preparation = std::function<Result<>(const FoundServer&)>;

QStringList secretsOf(mcp::ServerSource source) {
    const QMap<QString, QString>& values = mcp::sensitiveValuesOf(source);
    Json named = Json::object();
    for (auto value = values.begin(); value != values.end(); ++value) {
        appendMember(named, value.key().toStdString(), *value);
    }
    QStringList secrets = detect::maskArguments(named).secrets;
    if (const auto* command = std::get_if<mcp::CommandSource>(&source)) {
        secrets << detect::maskArguments(Json(command->arguments)).secrets;
    } else {
        secrets << detect::possibleKeysIn(std::get<mcp::UrlSource>(source).url, values.values());
    }
    // A variable is no secret, and neither is the option that follows a flag.
    secrets.removeIf([](const QString& value) { return value.contains("${") || value.startsWith("--"); });
    return secrets;
}

QString entryText(const Document& document, const Entry& entry) {
    constexpr qsizetype maxShownLength = 20'000;
    const Node* node = document.find(entry.path);
    if (node == nullptr) {
        return {};
    }
    Span span = document.regionOf(*node);
    const QStringView lead = QStringView(document.text()).first(std::min(node->keySpan.begin, span.begin));
    const qsizetype lineStart = lead.lastIndexOf('\n') + 1;
    span.begin = lead.sliced(lineStart).trimmed().isEmpty() ? lineStart : lead.size();
    return detect::maskedText(document.sourceOf(span).remove('\r'), maxShownLength,
                              entry.source ? secretsOf(*entry.source) : QStringList());
}

Result<> registerServer(const store::Home& home, const FoundServer& found, const QString& grantLabel) {
    if (Result<> added = addFoundServer(home, found); !added) {
        return added;
    }
    return store::ensureGrant(home, found.server, grantLabel)
        .and_then([&](const store::Grant& grant) -> Result<> {
            if (grant.isRevoked) {
                return failure(
                    QString("The access of %1 to %2 was revoked. Remove that grant in the app first.")
                        .arg(grantLabel, found.server));
            }
            return {};
        });
}

/// The gateway denies calls that name such a file.
Result<> noteProtectedFile(const store::Home& home, const ConfigFile& file) {
    return readDocument(file.path).and_then([&](const Document& document) {
        const bool isProtected =
            std::ranges::any_of(readEntries(document, *file.client),
                                [](const Entry& entry) { return entry.wrapping.has_value(); });
        if (!isProtected && !QFileInfo::exists(home.configPath())) {
            return Result<>();
        }
        return store::editConfig(home, [&](store::Config& config) -> Result<> {
            QStringList& paths = config.settings.protectedFiles;
            if (!isProtected) {
                paths.removeAll(file.path);
            } else if (!paths.contains(file.path)) {
                paths << file.path;
            }
            return {};
        });
    });
}

FileChange changeEntries(Action action, const Setting& setting, const FoundFile& file, Document document,
                         const SourceEdit& edit, const Preparation& prepare) {
    const std::vector<Document> backups =
        action == Action::Restore ? readBackups(setting.home, file.file.path) : std::vector<Document>();
    const auto change = [&](const FoundServer& found) -> Result<Document> {
        const Entry now = readEntry(document, found.entry.path);
        if (now.source != found.entry.source || now.wrapping != found.entry.wrapping) {
            return failure("The entry has changed since it was listed. Look again.");
        }
        if (action == Action::Restore) {
            return unwrapEntry(document, now.path, *file.file.client, backups);
        }
        if (action == Action::Update) {
            return editEntrySource(document, now.path, *file.file.client, found.resolved.value().source,
                                   edit);
        }
        const Wrapping wrapping{setting.program, found.server, file.file.client->name,
                                setting.home.clientArguments()};
        return wrapEntry(document, now.path, wrapping).and_then([&](const Document& wrapped) {
            return (now.wrapping ? Result<>() : prepare(found)).map([&] { return wrapped; });
        });
    };

    std::vector<EntryChange> entries;
    for (const FoundServer& found : file.servers) {
        if (!applies(action, found)) {
            continue;
        }
        EntryChange& entry = entries.emplace_back(EntryChange{found, entryText(document, found.entry)});
        if (Result<Document> changed = change(found)) {
            document = std::move(*changed);
        } else {
            entry.problem = changed.error();
        }
        entry.after = entryText(document, found.entry);
    }
    return {document.text(), entries};
}

} // namespace

Result<> addFoundServer(const store::Home& home, const FoundServer& found) {
    return store::readConfig(home).and_then([&](const store::Config& config) -> Result<> {
        if (config.findServer(found.server) != nullptr || !found.resolved) {
            return {};
        }
        return store::addServer(
            home, {.name = found.server, .source = found.resolved->source, .recommendsOnFirstContact = true});
    });
}

bool applies(Action action, const FoundServer& server) {
    if (action == Action::Protect) {
        return server.status == Status::Unprotected || server.status == Status::Moved;
    }
    return server.entry.isRestorable && (action == Action::Restore || server.resolved);
}

Result<std::vector<EntryChange>> preview(Action action, const Setting& setting, const FoundFile& file,
                                         const SourceEdit& edit) {
    return readDocument(file.file.path).map([&](const Document& document) {
        return changeEntries(action, setting, file, document, edit,
                             [](const FoundServer&) { return Result<>(); })
            .entries;
    });
}

Result<std::vector<EntryChange>> perform(Action action, const Setting& setting, const FoundFile& file,
                                         const SourceEdit& edit) {
    // A server is added before its entry points at it, so that no client meets an unknown name.
    const auto prepare = [&](const FoundServer& found) -> Result<> {
        if (const std::optional<Error> obstacle = writeObstacle(file.file.path)) {
            return failure(*obstacle);
        }
        return registerServer(setting.home, found, file.file.client->name);
    };
    std::vector<EntryChange> entries;
    const auto change = [&](const Document& document) -> Result<QString> {
        FileChange changed = changeEntries(action, setting, file, document, edit, prepare);
        entries = std::move(changed.entries);
        return changed.text;
    };
    return rewriteFile(setting.home, file.file.path, change)
        .and_then([&] { return noteProtectedFile(setting.home, file.file); })
        .map([&] { return entries; });
}

} // namespace toolsluice::clients
