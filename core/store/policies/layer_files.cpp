#include "core/store/policies/layer_files.h"

#include "core/base/text.h"
#include "core/platform/file_system.h"
#include "core/platform/paths.h"
#include "core/store/config/grants.h"
#include "core/store/policies/policy_files.h"

#include <QDir>

namespace toolsluice::store {

namespace {

constexpr qsizetype maxExtendedFiles = 32;

QString realPathOf(const QString& path) {
    const QString real = QFileInfo(path).canonicalFilePath();
    return real.isEmpty() ? path : real;
}

/// Follows `extends` from one policy.
class ExtendsWalk {
public:
    ExtendsWalk(policy::LayerKind kind, QString prefix, const PolicyReader& read,
                std::vector<policy::Layer>& layers)
        : m_kind(kind), m_prefix(std::move(prefix)), m_read(read), m_layers(layers) {}

    /// `name` is the path of `holder` from the first policy.
    Result<> follow(const QString& path, const policy::Policy& holder, const QString& name = {}) {
        if (holder.extends.isEmpty()) {
            return {};
        }
        m_trail << realPathOf(path);
        for (const QString& entry : holder.extends) {
            const bool isRelative = QDir::isRelativePath(entry) && !entry.startsWith('~');
            const QString entryName =
                name.isEmpty() || !isRelative ? entry : QDir::cleanPath(name + "/../" + entry);
            if (Result<> added = add(extendedPath(path, entry), entryName); !added) {
                return added;
            }
        }
        m_trail.removeLast();
        return {};
    }

private:
    Result<> add(const QString& path, const QString& name) {
        const QString real = realPathOf(path);
        if (m_trail.contains(real)) {
            return failure(QString(R"("extends" leads in a circle: %1 extends %2.)")
                               .arg(m_trail.join(" extends "), real));
        }
        if (m_seen.contains(real)) {
            return {};
        }
        m_seen << real;
        if (m_seen.size() > maxExtendedFiles) {
            return failure(
                QString("%1 extends more than %2 files.").arg(m_trail.first()).arg(maxExtendedFiles));
        }
        const Result<policy::CompiledPolicy> policy = m_read(path);
        if (!policy) {
            return failure(QString("%1 extends a policy that cannot be read. %2")
                               .arg(m_trail.last(), policy.error().message));
        }
        // A file called "machine" must not pass for that layer.
        const bool isPlainWord = !name.contains('.') && !name.contains('/');
        m_layers.push_back({m_kind, m_prefix + (isPlainWord ? "./" : "") + name + ':', path, *policy});
        return follow(path, policy->policy(), name);
    }

    policy::LayerKind m_kind;
    QString m_prefix;
    const PolicyReader& m_read;
    std::vector<policy::Layer>& m_layers;
    /// Real paths: of the files that lead to the current one, and of all so far.
    QStringList m_trail;
    QStringList m_seen;
};

Result<> addLayerIfThere(policy::LayerKind kind, const QString& path, const PolicyReader& read,
                         std::vector<policy::Layer>& layers) {
    if (platform::isAbsent(path)) {
        return {};
    }
    const QString prefix = kind == policy::LayerKind::Managed ? "managed:" : "machine:";
    return read(path).and_then([&](const policy::CompiledPolicy& policy) {
        layers.push_back({kind, prefix, path, policy});
        return ExtendsWalk(kind, prefix, read, layers).follow(path, policy.policy());
    });
}

bool hasServerWithFlows(const Home& home) {
    const Config config = readConfig(home).value_or(Config());
    const auto hasFlows = [](const std::optional<QString>& path) {
        return path && loadPolicy(*path).value_or(policy::Policy()).flows.isActive();
    };
    return std::ranges::any_of(config.servers, hasFlows, &Server::policyPath) ||
           std::ranges::any_of(config.unregistered, hasFlows, &Server::policyPath) ||
           std::ranges::any_of(config.grants, hasFlows, &Grant::policyPath);
}

} // namespace

QStringList managedPolicyPaths() {
    QStringList paths{platform::managedPolicyPath()};
    if (const QString added = qEnvironmentVariable("TOOLSLUICE_MANAGED_POLICY"); !added.isEmpty()) {
        paths << absolutePath(added);
    }
    return paths;
}

QString extendedPath(const QString& holderPath, const QString& entry) {
    return absolutePath(entry, QFileInfo(realPathOf(holderPath)).absolutePath());
}

Result<policy::CompiledPolicy> loadCompiledPolicy(const QString& path) {
    return loadPolicy(path).map(
        [](policy::Policy policy) { return policy::CompiledPolicy(std::move(policy)); });
}

Result<> checkPolicyFile(const QString& path) {
    return loadPolicy(path)
        .and_then([&](const policy::Policy& policy) { return sharedLayersOf(path, policy); })
        .map([](const std::vector<policy::Layer>&) {});
}

Result<std::vector<policy::Layer>> sharedLayersOf(const QString& path, const policy::Policy& policy,
                                                  const PolicyReader& read) {
    std::vector<policy::Layer> layers;
    return ExtendsWalk(policy::LayerKind::Shared, {}, read, layers).follow(path, policy).map([&] {
        return layers;
    });
}

Result<policy::Layers> layersAround(const Home& home, const QString& path, const policy::CompiledPolicy& own,
                                    const PolicyReader& read) {
    std::vector<policy::Layer> layers;
    Result<> found;
    for (const QString& managed : managedPolicyPaths()) {
        found = found.and_then(
            [&] { return addLayerIfThere(policy::LayerKind::Managed, managed, read, layers); });
    }
    if (const QString machine = home.machinePolicyPath(); found && path != machine) {
        found = addLayerIfThere(policy::LayerKind::Machine, machine, read, layers);
    }
    return found
        .and_then([&] {
            return ExtendsWalk(policy::LayerKind::Shared, {}, read, layers).follow(path, own.policy());
        })
        .map([&] { return policy::Layers(own, std::move(layers)); });
}

QStringList layerPathsAround(const Home& home, const QStringList& paths, const PolicyReader& read) {
    const QStringList outer = managedPolicyPaths() << home.machinePolicyPath();
    QStringList found = outer;
    const PolicyReader noting = [&](const QString& path) {
        found << path;
        return read(path).value_or(policy::CompiledPolicy());
    };
    for (const QString& path : outer + paths) {
        if (const auto policy = platform::isAbsent(path) ? policy::CompiledPolicy() : read(path)) {
            std::ignore = sharedLayersOf(path, policy->policy(), noting);
        }
    }
    found.removeDuplicates();
    return found;
}

policy::Layers readableLayersFor(const Home& home, const Config& config, const QString& server,
                                 const QString& label) {
    const PolicyReader read = [](const QString& path) -> Result<policy::CompiledPolicy> {
        return loadCompiledPolicy(path).value_or(
            policy::CompiledPolicy({.unlisted = policy::Permission::Allow}));
    };
    const Server* seen = config.findUnregistered(server);
    const QString path = policyPathFor(config, server, label)
                             .value_or(seen != nullptr ? seen->policyPath.value_or(QString()) : QString());
    const policy::CompiledPolicy own = path.isEmpty() ? policy::CompiledPolicy() : read(path).value();
    return layersAround(home, path, own, read).value_or(policy::Layers(own));
}

policy::OtherGuardrails otherGuardrailsAmong(const std::vector<policy::Layer>& layers) {
    const auto poolsTrust = [](const policy::Layer& layer) {
        return layer.kind == policy::LayerKind::Machine && layer.policy.policy().flows.isActive();
    };
    const auto readsRoles = [](const policy::Layer& layer) {
        return layer.policy.hasGuardrails() || layer.policy.policy().flows.isActive();
    };
    if (std::ranges::any_of(layers, poolsTrust)) {
        return policy::OtherGuardrails::WithFlows;
    }
    return std::ranges::any_of(layers, readsRoles) ? policy::OtherGuardrails::Some
                                                   : policy::OtherGuardrails::None;
}

policy::OtherGuardrails otherGuardrailsAround(const Home& home, const QString& path) {
    if (path == home.machinePolicyPath() && hasServerWithFlows(home)) {
        return policy::OtherGuardrails::WithFlows;
    }
    const Result<policy::Layers> layers = layersAround(home, path, policy::CompiledPolicy());
    return layers ? otherGuardrailsAmong(layers->all()) : policy::OtherGuardrails::Some;
}

policy::Policy withExtendedPaths(policy::Policy policy, const QString& path) {
    for (QString& entry : policy.extends) {
        entry = extendedPath(path, entry);
    }
    return policy;
}

policy::Policy loadToCompare(const QString& path) {
    return withExtendedPaths(loadPolicy(path).value_or(policy::Policy()), path);
}

} // namespace toolsluice::store
