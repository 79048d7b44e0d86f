#include "core/sandbox/plan.h"

#include "core/platform/paths.h"
#include "core/sandbox/files/listed_folders.h"
#include "core/sandbox/network/proxy.h"
#include "core/sandbox/packages/package.h"
#include "core/sandbox/packages/package_folders.h"

#include <QDir>

namespace toolsluice::sandbox {

namespace {

Result<platform::Launch> launchToConfine(const Command& command, const Confinement& confinement) {
    return unconfinedLaunchOf(command).map(
        [&](const platform::Launch& launch) { return withoutNeedlessRunner(launch, confinement.home); });
}

void copyVariables(const QStringList& names, const QProcessEnvironment& from, QProcessEnvironment& to) {
    for (const QString& name : names) {
        if (from.contains(name)) {
            to.insert(name, from.value(name));
        }
    }
}

void useProxy(quint16 port, QProcessEnvironment& environment) {
    for (const QString& name : web::proxyVariables()) {
        if (name.startsWith(u"http", Qt::CaseInsensitive)) {
            environment.insert(name, "http://127.0.0.1:" + QString::number(port));
        } else {
            environment.remove(name);
        }
    }
}

bool listsAllOfLoopback(const HostFilter& filter) {
    return std::ranges::any_of(filter.entries(),
                               [](const Endpoint& entry) {
                                   const policy::SandboxHosts hosts({entry.host});
                                   return entry.port == 0 &&
                                          (hosts.lists({"localhost"}) || hosts.lists({"127.0.0.1"}));
                               }) ||
           filter.isForFetching();
}

void usePackage(const Package& package, const QString& folder, Plan& plan) {
    const QString inside = platform::sandboxOwnFolder() + "/package";
    plan.request.ownMounts.push_back({platform::Mount::Kind::Writable, inside, folder});
    for (const auto& [name, value] : package.variables.asKeyValueRange()) {
        plan.launch.environment.insert(name, value);
    }
    for (const auto& [name, subfolder] : package.folderVariables.asKeyValueRange()) {
        plan.launch.environment.insert(name, inside + '/' + subfolder);
    }
    for (const QString& file : package.files) {
        plan.request.runtime.files.push_back({file});
    }
}

/// All but the view. The server gets the basic variables, and `own` ones.
Plan startPlan(const Confinement& confinement, const platform::Launch& unconfined,
               const QProcessEnvironment& own, const HostFilter& filter) {
    const QString cache = platform::sandboxOwnFolder() + "/cache";
    const ListedFolders listed(confinement);
    const auto isWritable = [&](const QString& path) { return listed.accessTo(path) == Access::Write; };
    Plan plan{.confinement = confinement,
              .request = {.runtime = runtimeOf(unconfined, confinement.home, isWritable),
                          .workingFolder = unconfined.folder,
                          .ownMounts = {{platform::Mount::Kind::Writable, cache,
                                         confinement.privateFolder + "/cache"}},
                          .sharesNetwork = filter.reachesAll()},
              .launch = unconfined,
              .proxy = {filter, unconfined.environment}};
    QProcessEnvironment& environment = plan.launch.environment = platform::basicVariables();
    environment.insert(platform::homeVariable, confinement.home);
    environment.insert("XDG_CACHE_HOME", cache);
    environment.insert(own);
    copyVariables(web::proxyVariables() + web::certificateVariables() +
                      QStringList{platform::searchPathVariable},
                  unconfined.environment, environment);
    for (const QString& name : web::certificateVariables()) {
        for (const QString& path : environment.value(name).split(QDir::listSeparator(), Qt::SkipEmptyParts)) {
            plan.request.runtime.files.push_back({QDir(unconfined.folder).absoluteFilePath(path)});
        }
    }
    if (!filter.reachesAll()) {
        plan.network = networkFor(filter);
        useProxy(plan.network->ports.first(), environment);
        environment.insert("NODE_USE_ENV_PROXY", "1");
        // A server may talk to helpers of its own there. A listed port is reached without the proxy too.
        if (!listsAllOfLoopback(filter)) {
            for (const char* name : {"no_proxy", "NO_PROXY"}) {
                environment.insert(name, "localhost,127.0.0.1");
            }
        }
    }
    return plan;
}

Plan finishPlan(Plan plan) {
    plan.view = viewFor(plan.confinement, plan.request);
    plan.launch.folder = plan.view.workingFolder;
    return plan;
}

QString folderOf(const Package& package, const Confinement& confinement) {
    return packagesFolderIn(confinement.privateFolder) + '/' + package.key();
}

} // namespace

Result<Plan> planFor(const Confinement& confinement, const Command& command) {
    const Command plain = withoutEnvPrefix(command);
    return launchToConfine(plain, confinement).map([&](const platform::Launch& unconfined) {
        QProcessEnvironment own = plain.environment;
        copyVariables(confinement.entryVariables, unconfined.environment, own);
        Plan plan = startPlan(confinement, unconfined, own, HostFilter(confinement.layers));
        plan.request.runtime.files.push_back(projectPackagesOf(unconfined));
        if (const std::optional<Package> package = packageOf(unconfined, confinement.home)) {
            usePackage(*package, folderOf(*package, confinement), plan);
            plan.launch.arguments = package->runArguments;
        }
        return finishPlan(std::move(plan));
    });
}

std::optional<Download> downloadFor(const Confinement& confinement, const Command& command) {
    const Result<platform::Launch> unconfined = launchToConfine(withoutEnvPrefix(command), confinement);
    const std::optional<Package> package =
        unconfined ? packageOf(*unconfined, confinement.home) : std::nullopt;
    if (!package || QFileInfo::exists(folderOf(*package, confinement))) {
        return std::nullopt;
    }
    platform::Launch fetch{unconfined->program, package->fetchArguments, unconfined->environment,
                           confinement.home};
    if (!package->proxy.isEmpty()) {
        fetch.environment.insert("https_proxy", package->proxy);
        fetch.environment.insert("http_proxy", package->proxy);
    }
    const auto planIn = [fetch, package = *package, home = confinement.home,
                         ownFolders = confinement.ownFolders](const QString& scratch) {
        Plan plan = startPlan(
            {.layers = policy::Layers(), .home = home, .privateFolder = scratch, .ownFolders = ownFolders},
            fetch, QProcessEnvironment(), HostFilter::forFetching(package.registries));
        usePackage(package, scratch + "/package", plan);
        return finishPlan(std::move(plan));
    };
    return Download{package->name, folderOf(*package, confinement), planIn};
}

} // namespace toolsluice::sandbox
