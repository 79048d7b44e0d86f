#include "core/sandbox/plan.h"

#include "core/platform/paths.h"
#include "core/platform/program_search.h"
#include "core/sandbox/files/path_finder.h"
#include "core/sandbox/network/proxy.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::sandbox {

namespace {

/// The launch that the server would have without a sandbox.
Result<platform::Launch> unconfinedLaunchOf(const Command& command) {
    if (const std::optional<QString> obstacle = obstacleTo(command)) {
        return failure(*obstacle);
    }
    if (!QFileInfo(QDir(command.folder).absolutePath()).isDir()) {
        return failure(QString("The working folder %1 does not exist.").arg(command.folder));
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(command.environment);
    return platform::findProgram(command.program, environment, command.folder).map([&](const auto& found) {
        return found.launch(command.arguments, environment, QDir(command.folder).absolutePath());
    });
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
    Plan plan{.confinement = confinement,
              .request = {.runtime = runtimeOf(unconfined, confinement.home),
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

bool Plan::hasSameEffectAs(const Plan& other) const {
    return view.mounts == other.view.mounts && view.watched == other.view.watched &&
           network == other.network && proxy.filter == other.proxy.filter;
}

Command withoutEnvPrefix(Command command) {
    static const QRegularExpression assignment(R"(\A[A-Za-z_]\w*=)");
    const auto program = std::ranges::find_if_not(
        std::as_const(command.arguments), [](const QString& word) { return word.contains(assignment); });
    const qsizetype count = program - command.arguments.cbegin();
    if (fileNameOf(command.program) != u"env" || count == command.arguments.size() ||
        program->startsWith('-')) {
        return command;
    }
    for (const QString& word : command.arguments.first(count)) {
        command.environment.insert(word.section('=', 0, 0), word.section('=', 1));
    }
    command.program = command.arguments[count];
    command.arguments.remove(0, count + 1);
    return command;
}

std::optional<QString> obstacleTo(const Command& command) {
    static const QStringList engines{"docker", "docker-compose", "podman", "nerdctl", "finch"};
    const QString program = fileNameOf(withoutEnvPrefix(command).program);
    if (!engines.contains(program)) {
        return std::nullopt;
    }
    return QString(
               "A server that %1 starts cannot be confined: it runs outside any sandbox of ours, with what "
               "%1's own options give it. Limit it with those, and turn the sandbox off for it.")
        .arg(program);
}

Result<Plan> planFor(const Confinement& confinement, const Command& command) {
    const Command plain = withoutEnvPrefix(command);
    return unconfinedLaunchOf(plain).map([&](const platform::Launch& unconfined) {
        QProcessEnvironment own = plain.environment;
        copyVariables(confinement.entryVariables, unconfined.environment, own);
        Plan plan = startPlan(confinement, unconfined, own, HostFilter(confinement.layers));
        if (const std::optional<Package> package = packageOf(unconfined, confinement.home)) {
            usePackage(*package, folderOf(*package, confinement), plan);
            plan.launch.arguments = package->runArguments;
        }
        return finishPlan(std::move(plan));
    });
}

std::optional<Download> downloadFor(const Confinement& confinement, const Command& command) {
    const Result<platform::Launch> unconfined = unconfinedLaunchOf(withoutEnvPrefix(command));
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

QString packagesFolderIn(const QString& privateFolder) {
    return privateFolder + "/packages";
}

Result<> setPackagesAside(const QString& privateFolder) {
    const QString folder = packagesFolderIn(privateFolder);
    const QString aside = folder + ".old";
    if (!QDir(aside).removeRecursively() || !QDir().rename(folder, aside)) {
        return failure(QString("Cannot move %1 to %2.").arg(folder, aside));
    }
    return {};
}

} // namespace toolsluice::sandbox
