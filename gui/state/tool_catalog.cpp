#include "gui/state/tool_catalog.h"

#include "core/effects/built_in_tools.h"
#include "core/policy/presets/conduct.h"
#include "core/store/config/servers.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"
#include "core/tool/argument_schema.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

namespace {

std::vector<TextArgument> textArgumentsOf(const Tool& tool) {
    std::vector<TextArgument> found;
    const ArgumentSchema schema = readArgumentSchema(*tool.inputSchema);
    const effects::BuiltInTool* known = effects::findBuiltInTool(tool);
    const effects::ToolRoles knownRoles = known != nullptr ? known->roles : effects::ToolRoles();
    for (const Argument& argument : schema.arguments) {
        const bool isUntypedList =
            argument.accepts(ValueType::Array) && !schema.find(argument.path + QStringList{"*"});
        if (!argument.types.empty() && !argument.accepts(ValueType::String) && !isUntypedList) {
            continue;
        }
        // A role covers an argument together with its items.
        QStringList path = argument.path;
        while (path.endsWith("*")) {
            path.removeLast();
        }
        const std::optional<effects::Role> role = effects::roleAtCall(tool.name, path, knownRoles);
        if (!path.isEmpty() && (role || argument.choices.empty()) &&
            (found.empty() || found.back().path != path)) {
            found.push_back({path, role});
        }
    }
    return found;
}

} // namespace

struct ToolCatalog::Contents {
    std::vector<CatalogTool> tools;
    store::ToolChanges unreviewed;
};

/// A copy of what the background work needs to build the contents.
struct ToolCatalog::Reader {
    QString server;
    store::Config config;
    risk::BadgeOverrides overrides;
    std::vector<CatalogTool> known;
    QHash<QString, std::size_t> knownByName;

    CatalogTool assess(const Tool& tool, const policy::ToolReader& reader) const {
        const auto chosen = risk::chosenBadge(overrides, tool.name);
        const std::size_t place = knownByName.value(tool.name, known.size());
        if (place < known.size() && known[place].chosenBadge == chosen && known[place].reader == reader &&
            known[place].tool == tool) {
            return known[place];
        }
        const risk::Assessment assessment = reader.assess(tool, chosen);
        const policy::BadgedTool badged = reader.badge(tool, assessment.category);
        return {tool,
                assessment,
                chosen,
                risk::findPoison(tool),
                policy::dataFlowsOfTool(tool, assessment.category),
                badged.roles,
                badged.traits,
                textArgumentsOf(tool),
                reader};
    }

    Contents read(store::Database& database, const std::vector<Tool>& tools) const {
        Contents contents{.unreviewed =
                              store::loadToolChanges(database, server).value_or(store::ToolChanges())};
        QHash<QString, ToolMark> marks;
        for (const QString& name : std::as_const(contents.unreviewed.newTools)) {
            marks[name] = ToolMark::New;
        }
        for (const store::ToolChange& change : contents.unreviewed.changes) {
            marks[change.changed.name] =
                store::reasonToWithhold(config, server, change) ? ToolMark::Withheld : ToolMark::Changed;
        }
        contents.tools.reserve(tools.size());
        const policy::ToolReader reader(tools);
        for (const Tool& tool : tools) {
            contents.tools.push_back(assess(tool, reader));
            contents.tools.back().mark = marks.value(tool.name, ToolMark::None);
        }
        return contents;
    }
};

ToolCatalog::ToolCatalog(Workspace& workspace, QString server)
    : m_workspace(workspace), m_server(std::move(server)) {
    connect(&workspace, &Workspace::configChanged, this, [this] {
        const store::Server* stored = m_workspace.config().findServer(m_server);
        if (m_state == State::Scanning && (stored == nullptr || stored->source != m_scannedSource)) {
            cancelScan();
        }
        if (takeSettings()) {
            emit settingChanged();
            reload();
        }
    });
    takeSettings();
    reload();
}

const CatalogTool* ToolCatalog::find(const QString& name) const {
    const auto index = m_indexByName.find(name);
    return index == m_indexByName.end() ? nullptr : &m_tools[*index];
}

std::vector<policy::BadgedTool> ToolCatalog::badgedTools() const {
    std::vector<policy::BadgedTool> badged;
    badged.reserve(m_tools.size());
    for (const CatalogTool& entry : m_tools) {
        badged.push_back(entry.badged());
    }
    return badged;
}

ToolCatalog::Reader ToolCatalog::reader() const {
    return {m_server, m_workspace.config(), m_overrides, m_tools, m_indexByName};
}

void ToolCatalog::reload() {
    const auto load = [from = reader()](store::Database& database) {
        // The window reports a database that cannot be read; here it only means that a scan is needed.
        const auto snapshot = store::loadToolSnapshot(database, from.server).value_or(std::nullopt);
        return snapshot ? std::optional(from.read(database, snapshot->tools)) : std::nullopt;
    };
    const auto take = [this](const std::optional<Contents>& contents) {
        const State state = contents ? State::Ready : State::Unknown;
        setContents(contents.value_or(Contents()));
        m_stateBeforeScan = state;
        if (m_state == State::Loading || m_state == State::Unknown || m_state == State::Ready) {
            setState(state);
        }
    };
    m_workspace.queues().run(Queue::Store, load, Reply<std::optional<Contents>>{this, take});
}

void ToolCatalog::scan() {
    if (m_isBuiltIn) {
        reload();
        return;
    }
    const auto server = store::serverNamed(m_workspace.config(), m_server);
    if (!server) {
        m_failure = {server.error().message, {}};
        setState(State::Failed);
        return;
    }
    m_scannedSource = server->source;
    m_discovery = std::make_unique<mcp::Discovery>(m_workspace.servers().confined(m_server, server->source));
    connect(m_discovery.get(), &mcp::Discovery::finished, this, [this](const mcp::DiscoveryOutcome& outcome) {
        if (outcome) {
            recommendIfDue(outcome->tools);
            adopt(outcome->tools);
        } else {
            m_failure = outcome.error();
            setState(State::Failed);
        }
    });
    setState(State::Scanning);
    m_discovery->start();
}

void ToolCatalog::recommendIfDue(const std::vector<Tool>& tools) {
    const store::Server* server = m_workspace.config().findServer(m_server);
    if (tools.empty() || server == nullptr || !server->recommendsOnFirstContact) {
        return;
    }
    m_workspace.queues().edit(Queue::Store, [name = m_server, tools](const store::Home& home) {
        return store::ensureRecommendedPolicy(home, name, tools).map([](const QString& /*path*/) {});
    });
}

void ToolCatalog::cancelScan() {
    m_discovery.reset();
    if (m_state == State::Scanning) {
        setState(m_stateBeforeScan);
    }
}

void ToolCatalog::adopt(const std::vector<Tool>& tools) {
    using Adopted = std::pair<Contents, Result<>>;
    const auto save = [from = reader(),
                       snapshot = store::ToolSnapshot{m_workspace.now(), tools}](store::Database& database) {
        const Result<> saved = store::saveToolSnapshot(database, from.server, snapshot);
        return Adopted(from.read(database, snapshot.tools), saved);
    };
    const auto take = [this](const Adopted& adopted) {
        setContents(adopted.first);
        m_stateBeforeScan = State::Ready;
        setState(State::Ready);
        if (!adopted.second) {
            m_workspace.raiseAlert(adopted.second.error());
        }
    };
    m_workspace.queues().run(Queue::Store, save, Reply<Adopted>{this, take});
}

std::optional<QString> ToolCatalog::reasonToWithhold(const store::ToolChange& change) const {
    return store::reasonToWithhold(m_workspace.config(), m_server, change);
}

void ToolCatalog::accept(const store::ToolChanges& changes) {
    editStore([server = m_server, changes, now = m_workspace.now()](store::Database& database) {
        return store::acceptToolChanges(database, server, changes, now);
    });
}

void ToolCatalog::dismiss(const store::ToolChange& change) {
    editStore([server = m_server, changed = change.changed](store::Database& database) {
        return store::dismissToolChange(database, server, changed);
    });
}

void ToolCatalog::chooseBadge(const QString& tool, std::optional<risk::Category> category) {
    editSettings([tool, category](store::Server& server) {
        server.badgeOverrides.remove(tool);
        if (category) {
            server.badgeOverrides.insert(tool, *category);
        }
    });
}

void ToolCatalog::setWithholdsOnAnyChange(bool withholds) {
    editSettings([withholds](store::Server& server) { server.withholdsOnAnyChange = withholds; });
}

bool ToolCatalog::takeSettings() {
    const store::Server server = store::serverNamed(m_workspace.config(), m_server).value_or(store::Server());
    const bool isSame = server.badgeOverrides == m_overrides &&
                        server.withholdsOnAnyChange == m_withholdsOnAnyChange &&
                        server.builtIn.has_value() == m_isBuiltIn;
    m_isBuiltIn = server.builtIn.has_value();
    m_overrides = server.badgeOverrides;
    m_withholdsOnAnyChange = server.withholdsOnAnyChange;
    return !isSame;
}

void ToolCatalog::editSettings(const std::function<void(store::Server&)>& change) {
    const auto work = [name = m_server, change](const store::Home& home) {
        return store::updateServer(home, name, change);
    };
    const auto report = [this](const Result<>& edited) {
        if (!edited) {
            m_workspace.raiseAlert(edited.error());
            emit settingChanged();
        }
    };
    m_workspace.queues().edit(Queue::Config, work, Reply<>{this, report});
}

void ToolCatalog::editStore(std::function<Result<>(store::Database&)> change) {
    m_workspace.queues().edit(Queue::Store, std::move(change));
    reload();
}

void ToolCatalog::setState(State state) {
    if (std::exchange(m_state, state) != state || state == State::Failed) {
        emit stateChanged();
    }
}

void ToolCatalog::setContents(Contents contents) {
    if (contents.tools == m_tools && contents.unreviewed == m_unreviewed) {
        return;
    }
    m_tools = std::move(contents.tools);
    m_unreviewed = std::move(contents.unreviewed);
    m_indexByName.clear();
    for (std::size_t index = 0; index < m_tools.size(); ++index) {
        m_indexByName.insert(m_tools[index].tool.name, index);
    }
    emit toolsChanged();
}

} // namespace toolsluice::gui
