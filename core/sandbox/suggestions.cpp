#include "core/sandbox/suggestions.h"

#include "core/effects/hosts.h"
#include "core/platform/paths.h"
#include "core/sandbox/files/path_names.h"
#include "core/web/address_scope.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::sandbox {

namespace {

/// An argument or a variable.
struct NamedValue {
    QString name;
    QString value;
};

std::vector<NamedValue> valuesIn(const Command& command) {
    static const QRegularExpression assignment(R"(\A([-\w.]+)=(.*)\z)");
    std::vector<NamedValue> values;
    for (const QString& word : command.arguments) {
        const QRegularExpressionMatch match = assignment.match(word);
        values.push_back(match.hasMatch() ? NamedValue{match.captured(1), match.captured(2)}
                                          : NamedValue{{}, word});
    }
    for (const QString& name : command.environment.keys()) {
        values.push_back({name, command.environment.value(name)});
    }
    return values;
}

/// Empty for a word that is no path, or whose folder is not known.
QString pathIn(const NamedValue& named, const Command& command, const QString& home) {
    const QString& word = named.value;
    const QString first = word.section('/', 0, 0);
    if (first == u"~") {
        return QDir::cleanPath(home + word.sliced(1));
    }
    const bool isPath = word.startsWith('/') || (first == u"." && !command.folder.isEmpty());
    return isPath && !word.contains(':') && named.name != platform::searchPathVariable
               ? QDir::cleanPath(QDir(command.folder).absoluteFilePath(word))
               : QString();
}

/// A public site is listed for all ports. On this machine or its network, another port is another service.
QString entryFor(const Endpoint& endpoint) {
    const QHostAddress address(endpoint.host);
    const bool isLocal =
        address.isNull() ? endpoint.host == u"localhost" : web::scopeOf(address) != web::AddressScope::Public;
    return !isLocal && (endpoint.port == 80 || endpoint.port == 443) ? endpoint.host : endpoint.toString();
}

std::vector<Endpoint> endpointsIn(const Command& command) {
    static const QRegularExpression url(
        R"(\A([a-z]+)[\w+.-]*://(?:\S*@)?(\[[0-9a-fA-F:]+\]|[\w.-]+)(?::([0-9]+))?(?:[/?]|\z))");
    static const QHash<QString, quint16> usualPorts{
        {"http", 80},    {"ws", 80},      {"https", 443},   {"wss", 443},         {"postgres", 5432},
        {"mysql", 3306}, {"redis", 6379}, {"rediss", 6379}, {"postgresql", 5432}, {"mongodb", 27017}};
    std::vector<Endpoint> endpoints;
    for (const auto& [name, value] : valuesIn(command)) {
        const QRegularExpressionMatch match = url.match(value);
        const quint16 port =
            match.hasCaptured(3) ? match.captured(3).toUShort() : usualPorts.value(match.captured(1));
        const auto host = effects::canonicalHost(match.captured(2));
        if (host && port != 0 && !web::proxyVariables().contains(name)) {
            endpoints.push_back({*host, port});
        }
    }
    return endpoints;
}

class Suggester {
public:
    Suggester(const Command& command, const policy::Layers& layers, QString home)
        : m_command(command), m_layers(layers), m_home(std::move(home)) {}

    policy::SandboxRules run(ToolNeeds needs) && {
        const Runtime runtime = runtimeOf(m_command, m_home, [](const QString&) { return false; });
        for (const NamedValue& each : valuesIn(m_command)) {
            addNamedPath(each, runtime);
        }
        for (const Endpoint& endpoint : endpointsIn(m_command)) {
            m_rules.hosts << entryFor(endpoint);
        }
        if (needs.takesFiles) {
            addAllowedFolders();
        }
        addProjectOfEnvironment();
        if (needs.takesHosts) {
            m_rules.hosts << allowedBy(policy::GuardrailKind::Hosts);
        }
        for (QStringList* list : {&m_rules.read, &m_rules.write, &m_rules.hosts}) {
            list->removeDuplicates();
        }
        m_rules.read.removeIf([this](const QString& entry) { return m_rules.write.contains(entry); });
        return std::move(m_rules);
    }

private:
    QStringList allowedBy(policy::GuardrailKind kind) const {
        QStringList entries;
        for (const policy::Layer& layer : m_layers.all()) {
            const policy::Guardrail& guardrail = layer.policy.policy().guardrails[kind];
            entries << guardrail.entries(policy::Answer::Allow);
            for (const auto& [tool, more] : guardrail.allowedFor) {
                entries << more;
            }
        }
        return entries;
    }

    /// Where a guardrail denies all other writes, only what it allows is to be written.
    QStringList& listForData() {
        const bool limitsWrites = std::ranges::any_of(m_layers.all(), [](const policy::Layer& layer) {
            return layer.policy.policy().guardrails[policy::GuardrailKind::Writes].otherwise ==
                   policy::Answer::Deny;
        });
        return limitsWrites ? m_rules.read : m_rules.write;
    }

    void addAllowedFolders() {
        for (const policy::GuardrailKind kind :
             {policy::GuardrailKind::Files, policy::GuardrailKind::Writes}) {
            for (const QString& text : allowedBy(kind)) {
                const auto entry = policy::PathEntry::parse(text, {});
                if (entry && !entry->anchor().isEmpty()) {
                    (kind == policy::GuardrailKind::Writes ? m_rules.write : listForData())
                        << entry->anchorEntry();
                }
            }
        }
        if (m_rules.read.isEmpty() && m_rules.write.isEmpty()) {
            listForData() << "${project}";
        }
    }

    void addNamedPath(const NamedValue& named, const Runtime& runtime) {
        static const QRegularExpression store(R"(\.(?:db|sqlite3?|duckdb|jsonl|log)\z)");
        static const QRegularExpression namesCode(R"((?:\A|[A-Z])PATH\z|\ANODE_PATH\z|_HOME\z)");
        const QString& word = named.value;
        const QString first = word.section('/', 0, 0);
        if (first == u"${workspaceFolder}" || (first == u"." && m_command.folder.isEmpty())) {
            static const QRegularExpression fileName(R"(\w\.\w+\z)");
            if (!word.contains(fileName)) {
                listForData() << "${project}" + detect::escapedGlob(word.sliced(first.size()));
            }
            return;
        }
        const QString path = pathIn(named, m_command, m_home);
        const QFileInfo file(path);
        const auto isScript = [&](const QStringList& group) { return group.contains(path); };
        if (path.isEmpty()) {
            return;
        }
        if (std::ranges::any_of(runtime.files, isScript)) {
            addFolderOfScript(path, runtime);
            return;
        }
        // A file that is written is often replaced, or has a journal beside it.
        const bool isStore =
            !file.isDir() && (path.contains(store) || !file.exists() || named.name.contains(u"MEMORY"));
        if (file.isDir()) {
            (named.name.contains(namesCode) ? m_rules.read : listForData())
                << policy::entryForPath(path, m_home);
        } else if (isStore && QFileInfo(parentOf(path)).isDir() &&
                   !effects::isWithin(m_home, parentOf(path))) {
            m_rules.write << policy::entryForPath(parentOf(path), m_home);
        } else if (file.exists() && !isStore) {
            m_rules.read << policy::entryForPath(path, m_home);
        }
    }

    /// A script with no manifest may load the scripts beside it.
    void addFolderOfScript(const QString& script, const Runtime& runtime) {
        const QString folder = parentOf(script);
        const auto showsFolder = [&](const QString& path) { return effects::isWithin(folder, path); };
        const bool isShown = std::ranges::any_of(
            runtime.files, [&](const QStringList& group) { return std::ranges::any_of(group, showsFolder); });
        if (!isShown && !effects::isWithin(m_home, folder) &&
            QDir(folder).entryList({"*." + QFileInfo(script).suffix()}, QDir::Files).size() > 1) {
            m_rules.read << policy::entryForPath(folder, m_home);
        }
    }

    /// A virtual environment in a project may have that project installed in place.
    void addProjectOfEnvironment() {
        const QString environment = parentOf(parentOf(m_command.program));
        const QString project = parentOf(environment);
        if (QFileInfo::exists(environment + "/pyvenv.cfg") &&
            QFileInfo::exists(project + "/pyproject.toml") && !effects::isWithin(m_home, project)) {
            m_rules.read << policy::entryForPath(project, m_home);
        }
    }

    const Command& m_command;
    const policy::Layers& m_layers;
    QString m_home;
    policy::SandboxRules m_rules;
};

} // namespace

policy::SandboxRules suggestedRules(const Command& command, const policy::Layers& layers, ToolNeeds needs,
                                    const QString& home) {
    return Suggester(withoutEnvPrefix(command), layers, home).run(needs);
}

QStringList pathsNamedBy(const Command& command, const QString& home) {
    const Command plain = withoutEnvPrefix(command);
    QStringList paths;
    for (const NamedValue& named : valuesIn(plain)) {
        paths << pathIn(named, plain, home);
    }
    paths.removeAll(QString());
    return paths;
}

QStringList entriesToAllow(const Refusal& refusal, const QStringList& hosts, const Command& command) {
    Endpoint endpoint = refusal.endpoint;
    if (refusal.needsPort) {
        return hosts.contains(endpoint.toString()) ? QStringList() : QStringList{endpoint.toString()};
    }
    for (const Endpoint& named : endpointsIn(command)) {
        endpoint.port = endpoint.port == 0 && named.host == endpoint.host ? named.port : endpoint.port;
    }
    const policy::SandboxHosts listed(hosts);
    QStringList entries;
    for (const Endpoint& needed : {endpoint, Endpoint{refusal.address, endpoint.port}}) {
        if (!needed.host.isEmpty() && !listed.lists(needed)) {
            entries << entryFor(needed);
        }
    }
    entries.removeDuplicates();
    return entries;
}

} // namespace toolsluice::sandbox
