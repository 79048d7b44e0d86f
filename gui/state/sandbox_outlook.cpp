#include "gui/state/sandbox_outlook.h"

#include "core/audit/sandbox_state.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/platform/followed_path.h"
#include "core/platform/paths.h"
#include "core/sandbox/files/exposed_files.h"
#include "core/sandbox/files/gaps.h"
#include "core/sandbox/packages/package_folders.h"
#include "gui/state/draft_layers.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::gui {

namespace {

const mcp::CommandSource* localCommandOf(const store::Server& server) {
    return server.builtIn ? nullptr : std::get_if<mcp::CommandSource>(&server.source);
}

/// What the servers have or would be suggested, together, so that a sandbox for all takes from none what it
/// needs.
policy::SandboxRules rulesForEveryServer(const store::Home& home, const store::Config& config) {
    policy::SandboxRules all{.write = {"${project}"}};
    for (const store::Server& server : config.servers) {
        if (const mcp::CommandSource* command = localCommandOf(server)) {
            const policy::Layers layers = store::readableLayersFor(home, config, server.name, {});
            const policy::SandboxRules own = layers.own().sandbox.value_or(
                sandbox::suggestedRules(mcp::launchOf(*command), layers, {}, platform::homeFolder()));
            all = {all.read + own.read, all.write + own.write, all.hosts + own.hosts,
                   all.reachesAllHosts || own.reachesAllHosts};
        }
    }
    for (QStringList* list : {&all.read, &all.write, &all.hosts}) {
        list->removeDuplicates();
    }
    all.hosts = all.reachesAllHosts ? QStringList() : all.hosts;
    return all;
}

QStringList warningsForEveryServer(const store::Config& config) {
    QStringList confined;
    QStringList stopped;
    for (const store::Server& server : config.servers) {
        if (const mcp::CommandSource* command = localCommandOf(server)) {
            (sandbox::obstacleTo(mcp::launchOf(*command)) ? stopped : confined) << server.name;
        }
    }
    QStringList warnings;
    if (!confined.isEmpty()) {
        warnings << SandboxOutlook::tr("These are confined without a trial: %1.").arg(confined.join(", "));
    }
    if (!stopped.isEmpty()) {
        warnings << SandboxOutlook::tr("These run in containers, and cannot start while it is on: %1.")
                        .arg(stopped.join(", "));
    }
    return warnings;
}

QStringList warningsFor(const sandbox::Plan& plan, const mcp::CommandSource& source,
                        sandbox::ToolNeeds needs) {
    QStringList unseen;
    for (const QString& path : sandbox::pathsNamedBy(mcp::launchOf(source), plan.confinement.home)) {
        const auto place = platform::resolvePath(path);
        if (place && effects::isWithin(path, plan.confinement.home) && !plan.view.shows(*place)) {
            unseen << withTilde(path);
        }
    }
    if (!unseen.isEmpty()) {
        return {SandboxOutlook::tr(
                    "Its command names %1, which it will not see. What it writes there stays in a home of "
                    "its own. Keep such a file in a folder, and list that.")
                    .arg(unseen.join(", "))};
    }
    const policy::SandboxRules& rules = plan.confinement.layers.own().sandbox.value();
    if (needs.takesFiles && rules.read.isEmpty() && rules.write.isEmpty()) {
        return {SandboxOutlook::tr("Its tools take files, but no folder is listed.")};
    }
    return {};
}

} // namespace

sandbox::Confinement SandboxQuestion::confinement(const store::Home& home,
                                                  const policy::SandboxRules& lists) const {
    policy::Policy own = layers.own();
    own.sandbox = lists;
    const policy::Layers all(policy::CompiledPolicy(std::move(own)),
                             {layers.all().begin(), layers.all().end() - 1});
    return engine::confinementOf(all, home, config, start);
}

std::optional<mcp::CommandSource> startableSource(const mcp::CommandSource& source, const QString& project) {
    static const QRegularExpression ofClient(R"(\$\{(?:workspace\w*|input:[^}]*)\})");
    mcp::ServerSource filled = source;
    bool isComplete = true;
    const auto fill = [&](const QString& /*name*/, QString& text) {
        text = project.isEmpty() ? text : text.replace("${workspaceFolder}", project);
        isComplete = isComplete && !text.contains(ofClient);
    };
    mcp::editTextsOf(filled, fill);
    auto& command = std::get<mcp::CommandSource>(filled);
    fill({}, command.program);
    fill({}, command.folder);
    command.folder = command.folder.isEmpty() ? project : command.folder;
    return isComplete ? std::optional(command) : std::nullopt;
}

SandboxOutlook SandboxOutlook::of(const store::Home& home, const SandboxQuestion& question) {
    const bool isForEveryServer = question.start.server.isEmpty();
    const mcp::CommandSource source = question.source.value_or(mcp::CommandSource());
    SandboxOutlook outlook;
    outlook.rules = question.rules     ? *question.rules
                    : isForEveryServer ? rulesForEveryServer(home, question.config)
                                       : sandbox::suggestedRules(mcp::launchOf(source), question.layers,
                                                                 question.needs, platform::homeFolder());
    const sandbox::Confinement confinement = question.confinement(home, outlook.rules);
    const std::optional<mcp::CommandSource> startable =
        question.source ? startableSource(source, question.start.project) : std::nullopt;
    const auto plan =
        startable ? sandbox::planFor(confinement, mcp::launchOf(*startable)) : failure(QString());
    outlook.obstacle = audit::sandboxObstacleOf(source);
    outlook.runtime = plan ? plan->view.runtime : QStringList();
    outlook.gaps = sandbox::describe(plan ? plan->view.gaps : sandbox::gapsOf(confinement));
    outlook.warnings = isForEveryServer ? warningsForEveryServer(question.config)
                       : plan           ? warningsFor(*plan, *startable, question.needs)
                                        : QStringList();
    outlook.exposed = sandbox::entriesForExposedFiles(confinement, outlook.runtime);
    outlook.hasPackages =
        !isForEveryServer && QFileInfo::exists(sandbox::packagesFolderIn(confinement.privateFolder));
    return outlook;
}

} // namespace toolsluice::gui
