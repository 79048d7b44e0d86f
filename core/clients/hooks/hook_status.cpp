#include "core/clients/hooks/hook_status.h"

#include "core/clients/hooks/hook_file.h"
#include "core/clients/hooks/hook_records.h"
#include "core/clients/hooks/hook_trust.h"
#include "core/json/json.h"
#include "core/store/config/built_in_servers.h"

namespace toolsluice::clients {

namespace {

/// Why the client skips an installed hook.
struct HookHindrance {
    HookStatus status;
    QString toDo;
};

std::optional<HookHindrance> hindranceInSwitches(const Setting& setting, const HookSite& site,
                                                 PathFinder& paths, Documents& documents) {
    for (const HookSwitch& off : site.form().offSwitches) {
        const QString value = off.value == u"{hash}" ? copilotHashOf(hookHandler(setting, site)) : off.value;
        for (const QString& path : isOutsideHome(off.file) ? paths.find({off.file}, *site.client, {})
                                                           : paths.findBelow(site.folder, off.file)) {
            if (std::ranges::count(documents.valuesAt(path, off.key), value, &Node::text) > 0) {
                return HookHindrance{
                    HookStatus::SwitchedOff,
                    QString(R"(The setting "%1" in %2 switches the hook off. Change it, and restart %3.)")
                        .arg(off.key.join('.').remove(".*"), path, site.client->name)};
            }
        }
    }
    return std::nullopt;
}

std::optional<HookHindrance> hindranceInTrust(const Setting& setting, const HookSite& site,
                                              const HookEntry& entry, PathFinder& paths,
                                              Documents& documents) {
    const QString path = site.folder + '/' + site.form().trustFile;
    if (site.form().trustFile.isEmpty()) {
        return std::nullopt;
    }
    const bool isReadable = paths.exists(path) && documents.at(path);
    switch (isReadable ? codexTrustOf(documents.at(path).value(), setting, site, entry)
                       : CodexTrust::Untrusted) {
    case CodexTrust::Trusted:
        return std::nullopt;
    case CodexTrust::Disabled:
        return HookHindrance{HookStatus::SwitchedOff,
                             QString("The hook is switched off in %1. Switch it on under /hooks there.")
                                 .arg(site.client->name)};
    case CodexTrust::Untrusted:
        break;
    }
    return HookHindrance{
        HookStatus::NeedsTrust,
        QString(R"(Start %1 and trust the hook at its "Hooks need review" prompt. Until then %1 skips it.)")
            .arg(site.client->name)};
}

std::optional<HookHindrance> hindranceOf(const Setting& setting, const HookSite& site, const HookEntry& entry,
                                         PathFinder& paths) {
    if (!entry.isCurrent) {
        return HookHindrance{HookStatus::Outdated,
                             QString("The hook was edited, or is that of another copy of Toolsluice. Install "
                                     "it again, as with 'toolsluice clients protect --built-in %1'.")
                                 .arg(site.client->id)};
    }
    Documents documents;
    const std::optional<HookHindrance> off = hindranceInSwitches(setting, site, paths, documents);
    return off ? off : hindranceInTrust(setting, site, entry, paths, documents);
}

} // namespace

QString nameOf(HookStatus status) {
    switch (status) {
    case HookStatus::Installed:
        return "installed";
    case HookStatus::Outdated:
        return "outdated";
    case HookStatus::NeedsTrust:
        return "needs-trust";
    case HookStatus::SwitchedOff:
        return "switched-off";
    case HookStatus::NotInstalled:
        break;
    }
    return "not-installed";
}

FoundHook describeHook(const Setting& setting, const HookSite& site, const HookEntry& entry,
                       std::optional<Instant> lastRun, PathFinder& paths) {
    FoundHook found{.client = site.client, .path = site.path()};
    if (entry.text.isEmpty()) {
        return found;
    }
    const HookHindrance state =
        hindranceOf(setting, site, entry, paths)
            .value_or(HookHindrance{HookStatus::Installed,
                                    lastRun ? QString()
                                            : QString("Restart each running %1.").arg(site.client->name)});
    found.status = state.status;
    found.lastRun = lastRun;
    found.toDo = (state.toDo + ' ' + site.form().note).trimmed();
    return found;
}

FoundHook findHook(const Setting& setting, const store::Config& config, const Client& client,
                   const LookObserver& onLook) {
    PathFinder paths(setting.places.environment, onLook);
    const HookSite site = hookSiteOf(setting, config, client, paths);
    const Result<HookEntry> entry = paths.exists(site.path()) ? readHookFile(setting, site) : HookEntry();
    const bool hasStamp = paths.exists(store::hookStampPath(setting.home, client.id));
    FoundHook found =
        describeHook(setting, site, entry.value_or(HookEntry()),
                     hasStamp ? store::lastHookRun(setting.home, client.id) : std::nullopt, paths);
    found.problem = entry ? hookWriteObstacle(site) : entry.error();
    return found;
}

bool isOnMachine(const Setting& setting, const Client& client, const LookObserver& onLook) {
    PathFinder paths(setting.places.environment, onLook);
    return !paths.find(client.home, client, {}).isEmpty() ||
           std::ranges::any_of(client.locations, [&](const Location& location) {
               return location.origin == Origin::User && location.owner.isEmpty() &&
                      !paths.find(location.path, client, {}).isEmpty();
           });
}

std::vector<FoundHook> surveyHooks(const Setting& setting, const store::Config& config,
                                   const LookObserver& onLook) {
    std::vector<FoundHook> hooks;
    for (const Client& client : knownClients()) {
        if (!client.hook) {
            continue;
        }
        if (FoundHook hook = findHook(setting, config, client, onLook);
            hook.isInstalled() || isOnMachine(setting, client, onLook)) {
            hooks.push_back(std::move(hook));
        }
    }
    return hooks;
}

} // namespace toolsluice::clients
