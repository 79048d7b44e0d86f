#include "core/clients/hooks/hook_file.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/platform/file_system.h"

#include <QDir>

namespace toolsluice::clients {

namespace {

constexpr qint64 maxHookFileBytes = qint64{64} * 1024 * 1024;

bool isThere(const QString& path) {
    const QFileInfo file(path);
    return file.exists() || file.isSymLink();
}

Document blankSettings() {
    return Document::parse({}, Syntax::Json).value();
}

Result<Document> hookSettingsAt(const HookSite& site) {
    return isThere(site.path()) ? readDocument(site.path()) : blankSettings();
}

Result<HookEntry> readPlugin(const Setting& setting, const HookSite& site) {
    return readFile(site.path(), maxHookFileBytes)
        .and_then([&](const QByteArray& content) -> Result<HookEntry> {
            if (!isOurPlugin(content)) {
                return failure(QString("%1 was not written by Toolsluice. Give it another name first.")
                                   .arg(site.path()));
            }
            return HookEntry{.text = toQString(content), .isCurrent = content == hookPlugin(setting, site)};
        });
}

Result<> backUpHookFile(const Setting& setting, const HookSite& site) {
    return readFile(site.path(), maxHookFileBytes).and_then([&](const QByteArray& content) {
        return backUp(setting.home, site.path(), content);
    });
}

/// The settings as they were before the hook went in, if a backup has them.
std::optional<Document> settingsBeforeHook(const Setting& setting, const HookSite& site) {
    for (Document& backup : readBackups(setting.home, site.path())) {
        if (const Result<HookEntry> entry = readHookEntry(backup, setting, site);
            entry && entry->text.isEmpty()) {
            return std::move(backup);
        }
    }
    return std::nullopt;
}

Result<> deleteHookFile(const HookSite& site, const QString& created) {
    if (QFile file(site.path()); !file.remove()) {
        return failure(QString("Cannot delete %1: %2.").arg(site.path(), file.errorString()));
    }
    QString folder = QFileInfo(site.path()).path();
    while (!created.isEmpty() && (folder + '/').startsWith(created + '/') && QDir().rmdir(folder)) {
        folder = QFileInfo(folder).path();
    }
    return {};
}

} // namespace

Result<HookEntry> readHookFile(const Setting& setting, const HookSite& site) {
    if (site.isPlugin()) {
        return isThere(site.path()) ? readPlugin(setting, site) : HookEntry();
    }
    return hookSettingsAt(site).and_then(
        [&](const Document& document) { return readHookEntry(document, setting, site); });
}

bool mayHoldOurHook(const HookSite& site) {
    const Result<QByteArray> content = readFile(site.path(), maxHookFileBytes);
    return content && !site.isPlugin() &&
           runsOurHook(decodeTextFile(*content).value_or(toQString(*content)), *site.client);
}

std::optional<Error> hookWriteObstacle(const HookSite& site) {
    const QString missing = outermostMissing(site);
    if (missing.isEmpty()) {
        return writeObstacle(site.path());
    }
    const QString parent = QFileInfo(missing).path();
    const std::optional<Error> obstacle =
        QFileInfo(parent).isDir() ? writeObstacle(parent) : Error{parent + " is not a folder."};
    return obstacle
               ? std::optional(Error{QString("%1 cannot be made. %2").arg(site.path(), obstacle->message)})
               : std::nullopt;
}

Result<HookEntry> plannedHookEntry(const Setting& setting, const HookSite& site) {
    if (site.isPlugin()) {
        return HookEntry{.text = toQString(hookPlugin(setting, site)), .isCurrent = true};
    }
    return hookSettingsAt(site)
        .and_then([&](const Document& document) { return putHookEntry(document, setting, site); })
        .and_then([&](const Document& document) { return readHookEntry(document, setting, site); });
}

Result<> writeHookFile(const Setting& setting, const HookSite& site) {
    const auto change = [&](const Document& document) {
        return putHookEntry(document, setting, site).map([](const Document& edited) {
            return edited.text();
        });
    };
    const bool exists = isThere(site.path());
    if (exists && !site.isPlugin()) {
        return rewriteFile(setting.home, site.path(), change);
    }
    const QByteArray content =
        site.isPlugin() ? hookPlugin(setting, site) : change(blankSettings()).value().toUtf8();
    return (exists ? backUpHookFile(setting, site)
                   : platform::makePrivateFolder(QFileInfo(site.path()).path()))
        .and_then([&] { return writeFileAtomically(site.path(), content, NewFileAccess::OwnerOnly); });
}

QString outermostMissing(const HookSite& site) {
    QString missing;
    for (QString path = site.path(); !isThere(path) && path != missing; path = QFileInfo(path).path()) {
        missing = path;
    }
    return missing;
}

Result<> clearHookFile(const Setting& setting, const HookSite& site, const QString& created) {
    const auto deleteFile = [&] {
        return backUpHookFile(setting, site).and_then([&] { return deleteHookFile(site, created); });
    };
    if (site.isPlugin()) {
        return deleteFile();
    }
    // A link is the user's work, and the file that it leads to must stay valid.
    const bool mayGo = !created.isEmpty() && !QFileInfo(site.path()).isSymLink();
    const std::optional<Document> former = created.isEmpty() ? settingsBeforeHook(setting, site)
                                           : mayGo           ? std::optional(blankSettings())
                                                             : std::nullopt;
    const auto change = [&](const Document& document) {
        return takeOutHookEntry(document, site, former ? &*former : nullptr).map([](const Document& edited) {
            return edited.text();
        });
    };
    if (mayGo && readDocument(site.path()).and_then(change) == QString()) {
        return deleteFile();
    }
    return rewriteFile(setting.home, site.path(), change);
}

} // namespace toolsluice::clients
