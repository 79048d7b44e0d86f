#include "core/engine/confinement.h"

#include "core/base/files.h"
#include "core/clients/entry_variables.h"
#include "core/platform/paths.h"
#include "core/policy/format/reader.h"
#include "core/store/config/grants.h"
#include "core/store/policies/policy_watch.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::engine {

namespace {

/// An empty path stands for no policy, around which the other layers hold all the same.
QStringList policiesFor(const Start& start, const store::Config& config) {
    const auto pathFor = [&](const QString& grant) {
        return store::policyPathFor(config, start.server, grant, start.policyPath).value_or(QString());
    };
    QStringList paths{pathFor(start.grant.value_or(QString()))};
    for (const store::Grant& grant :
         start.grant ? std::vector<store::Grant>() : config.grantsOf(start.server)) {
        if (!grant.isRevoked && !paths.contains(pathFor(grant.label))) {
            paths << pathFor(grant.label);
        }
    }
    if (const store::Server* seen = start.grant ? nullptr : config.findUnregistered(start.server);
        seen != nullptr && seen->policyPath) {
        paths << *seen->policyPath;
    }
    return paths;
}

/// For a policy that cannot be read.
bool mayAskForSandbox(const QString& path) {
    static const QRegularExpression key(R"(\b(?:sandbox|extends)["']?\s*:)",
                                        QRegularExpression::CaseInsensitiveOption);
    const Result<QString> text = readTextFile(path, policy::maxPolicyBytes);
    return text ? text->contains(key) : QFileInfo::exists(path);
}

Result<std::shared_ptr<const sandbox::Confinement>>
findConfinement(const store::Home& home, const Start& start, const store::PolicyReader& readStrictly) {
    // While a file cannot be read, every call is denied. A server that has never had a sandbox starts all the
    // same, so that its client stays connected until the file is corrected.
    const bool hasHadSandbox = QFileInfo::exists(home.sandboxFolder(start.server));
    const store::PolicyReader read = [&](const QString& path) {
        const Result<policy::CompiledPolicy> policy = readStrictly(path);
        return policy || hasHadSandbox || mayAskForSandbox(path) ? policy : policy::CompiledPolicy();
    };
    const Result<store::Config> stored = store::readConfig(home);
    if (!stored && hasHadSandbox) {
        return failure(stored.error());
    }
    const store::Config config = stored.value_or(store::Config());
    for (const QString& path : policiesFor(start, config)) {
        const Result<policy::Layers> layers = (path.isEmpty() ? policy::CompiledPolicy() : read(path))
                                                  .and_then([&](const policy::CompiledPolicy& own) {
                                                      return store::layersAround(home, path, own, read);
                                                  });
        if (!layers) {
            return failure(layers.error());
        }
        std::vector<policy::Layer> others = start.addedLayers;
        others.insert(others.end(), layers->all().begin(), layers->all().end() - 1);
        if (const policy::Layers all(layers->all().back().policy, others); sandbox::hasSandbox(all)) {
            return std::make_shared<const sandbox::Confinement>(confinementOf(all, home, config, start));
        }
    }
    return nullptr;
}

} // namespace

mcp::ServerSource confined(mcp::ServerSource source, const store::Home& home, const Start& start,
                           const store::PolicyReader& read) {
    if (auto* command = std::get_if<mcp::CommandSource>(&source)) {
        command->confinement = findConfinement(home, start, read).map_error([](const Error& error) {
            return Error{
                "The server was not started, since a file that may ask for a sandbox cannot be read. " +
                error.message};
        });
    }
    return source;
}

sandbox::Confinement confinementOf(const policy::Layers& layers, const store::Home& home,
                                   const store::Config& config, const Start& start) {
    const clients::EntryVariables variables = clients::entryVariablesOf(config, start.server, start.project);
    sandbox::Confinement confinement{.layers = layers,
                                     .home = platform::homeFolder(),
                                     .project = start.project,
                                     .privateFolder = home.sandboxFolder(start.server),
                                     .ownFolders = {home.configFolder(), home.dataFolder()},
                                     .ownFiles = store::policiesInUse(config).keys() +
                                                 config.settings.protectedFiles + variables.files,
                                     .entryVariables = start.keptVariables + variables.names};
    if (const Result<QString> socket = home.socketPath()) {
        confinement.ownFolders << QFileInfo(*socket).path();
    }
    // Either may be a link into a folder of dotfiles.
    confinement.ownFiles << home.configPath() << home.machinePolicyPath()
                         << start.policyPath.value_or(QString());
    for (const policy::Layer& layer : layers.all()) {
        confinement.ownFiles << layer.path;
    }
    for (const platform::OwnProgram program : platform::ownPrograms) {
        confinement.ownFiles << platform::pathOf(program);
    }
    confinement.ownFiles.removeAll(QString());
    return confinement;
}

} // namespace toolsluice::engine
