#include "core/clients/git.h"
#include "core/clients/hooks/hook_file.h"
#include "core/clients/hooks/hook_records.h"
#include "core/clients/hooks/hook_status.h"
#include "core/store/config/built_in_servers.h"

#include <QFile>

namespace toolsluice::clients {

namespace {

/// Installs or removes one client's hook.
class HookChanger {
public:
    HookChanger(const Setting& setting, const store::Config& config, const Client& client)
        : m_setting(setting), m_client(client), m_paths(setting.places.environment, {}),
          m_site(hookSiteOf(setting, config, client, m_paths)),
          m_records(readHookRecords(setting.home, client)) {
        if (const store::Server* server = store::findBuiltInServer(config, client.id)) {
            m_hookedFolder = server->builtIn.value().hookedFolder;
        }
    }

    Result<HookChange> previewInstall() {
        const Result<HookEntry> now = readHookFile(m_setting, m_site);
        if (!now) {
            return failure(now.error());
        }
        if (now->isCurrent) {
            return HookChange{.hook = describeHook(m_setting, m_site, *now,
                                                   store::lastHookRun(m_setting.home, m_client.id), m_paths)};
        }
        if (const std::optional<Error> obstacle = hookWriteObstacle(m_site)) {
            return failure(*obstacle);
        }
        return plannedHookEntry(m_setting, m_site).map([&](const HookEntry& planned) {
            const bool moves = planned.group != now->group || planned.index != now->index;
            return HookChange{.before = now->text,
                              .after = planned.text,
                              .hook = describeHook(m_setting, m_site, planned, std::nullopt, m_paths),
                              .warning =
                                  (gitWarning() + ' ' + (moves ? shiftWarning(*now) : QString())).trimmed()};
        });
    }

    Result<> install(const HookChange& change) {
        // The server comes first, so that no call meets a hook without a policy.
        Result<> done = store::addBuiltInServer(m_setting.home, {m_client.id, m_site.folder}, m_client.name);
        if (!change.changesFile()) {
            return done;
        }
        if (change.before.isEmpty() || !m_records.contains(m_site.folder)) {
            m_records.insert(m_site.folder, outermostMissing(m_site));
        }
        done = done.and_then([&] { return writeHookRecords(m_setting.home, m_client, m_records); })
                   .and_then([&] { return writeHookFile(m_setting, m_site); });
        if (done) {
            // A run of the former hook says nothing of this one.
            QFile::remove(store::hookStampPath(m_setting.home, m_client.id));
        } else if (change.before.isEmpty()) {
            std::ignore =
                m_hookedFolder.isEmpty()
                    ? store::noteHookRemoved(m_setting.home, m_client.id)
                    : store::addBuiltInServer(m_setting.home, {m_client.id, m_hookedFolder}, m_client.name);
        }
        return done;
    }

    Result<HookChange> previewRemoval() {
        HookChange change{.hook = {.client = &m_client, .path = m_site.path()}};
        for (const HookSite& site : sites()) {
            const Result<HookEntry> entry = entryToRemove(site);
            if (!entry) {
                return failure(entry.error());
            }
            if (!entry->text.isEmpty() && change.before.isEmpty()) {
                change = {.before = entry->text,
                          .hook = {.client = &m_client, .path = site.path()},
                          .warning = shiftWarning(*entry)};
            } else if (!entry->text.isEmpty()) {
                change.warning =
                    QString("%1 Its hook in %2 goes too.").arg(change.warning, site.path()).trimmed();
            }
        }
        return change;
    }

    Result<> remove() {
        for (const HookSite& site : sites()) {
            if (Result<> removed = entryToRemove(site).and_then([&](const HookEntry& entry) {
                    return entry.text.isEmpty()
                               ? Result<>()
                               : clearHookFile(m_setting, site, m_records.value(site.folder));
                });
                !removed) {
                return removed;
            }
        }
        return writeHookRecords(m_setting.home, m_client, {}).and_then([&] {
            return m_hookedFolder.isEmpty() ? Result<>()
                                            : store::noteHookRemoved(m_setting.home, m_client.id);
        });
    }

private:
    /// A client may have several folders of its own, each chosen by a variable.
    std::vector<HookSite> sites() const {
        QStringList folders = QStringList{m_site.folder, m_hookedFolder} + m_records.keys();
        folders.removeAll(QString());
        folders.removeDuplicates();
        std::vector<HookSite> all;
        for (const QString& folder : std::as_const(folders)) {
            all.push_back({&m_client, folder});
        }
        return all;
    }

    /// A file that cannot be read is no failure unless the hook seems to be in it.
    Result<HookEntry> entryToRemove(const HookSite& site) const {
        Result<HookEntry> entry = readHookFile(m_setting, site);
        if (!entry) {
            const bool isUnseen =
                m_records.contains(site.folder) && !QFile(site.path()).open(QIODevice::ReadOnly);
            return isUnseen || mayHoldOurHook(site) ? entry : HookEntry();
        }
        const std::optional<Error> obstacle = entry->text.isEmpty() ? std::nullopt : hookWriteObstacle(site);
        return obstacle ? failure(*obstacle) : entry;
    }

    QString gitWarning() const {
        return isTrackedByGit(m_site.path())
                   ? QString("Git tracks %1. On a machine that lacks %2, the hook blocks every tool call.")
                         .arg(m_site.path(), m_setting.program)
                   : QString();
    }

    QString shiftWarning(const HookEntry& removed) const {
        return removed.isFollowed && !m_site.form().trustFile.isEmpty()
                   ? QString("%1 trusts a hook by its place in the list, and yours after this one move up. "
                             "It skips them until you trust them again.")
                         .arg(m_client.name)
                   : QString();
    }

    const Setting& m_setting;
    const Client& m_client;
    PathFinder m_paths;
    HookSite m_site;
    HookRecords m_records;
    QString m_hookedFolder;
};

Result<HookChange> changeHook(Action action, const Setting& setting, const Client& client, bool writes) {
    return store::readConfig(setting.home).and_then([&](const store::Config& config) {
        HookChanger changer(setting, config, client);
        const bool removes = action == Action::Restore;
        Result<HookChange> change = removes ? changer.previewRemoval() : changer.previewInstall();
        if (!change || !writes) {
            return change;
        }
        return (removes ? changer.remove() : changer.install(*change)).map([&] { return *change; });
    });
}

} // namespace

Result<HookChange> previewHook(Action action, const Setting& setting, const Client& client) {
    return changeHook(action, setting, client, false);
}

Result<HookChange> performHook(Action action, const Setting& setting, const Client& client) {
    return changeHook(action, setting, client, true);
}

} // namespace toolsluice::clients
