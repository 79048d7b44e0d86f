#include "core/effects/built_in_tools.h"

#include "core/base/files.h"
#include "core/effects/commands/command_line.h"
#include "core/json/json.h"

#include <map>
#include <mutex>

namespace toolsluice::effects {

namespace {

bool isFilterArgument(const Json& argument) {
    return argument.get_ref<const std::string&>() == "filter";
}

std::optional<Role> roleOfArgument(const Json& argument) {
    if (isFilterArgument(argument)) {
        return Role::Read;
    }
    const QString kind = argument.get<QString>();
    const auto* found = std::ranges::find_if(allRoles, [&](Role role) { return nameOf(role) == kind; });
    return found == allRoles.end() ? std::nullopt : std::optional(*found);
}

Json schemaOfArgument(const Json& argument) {
    if (argument.is_array()) {
        return {{"type", "array"}, {"items", schemaOfArgument(argument.at(0))}};
    }
    if (!argument.is_object()) {
        return {{"type", roleOfArgument(argument) ? Json("string") : argument}};
    }
    Json properties = Json::object();
    for (const auto& member : argument.items()) {
        properties[member.key()] = schemaOfArgument(member.value());
    }
    return {{"type", "object"}, {"properties", properties}};
}

void addRolesOfArgument(const Json& argument, const QStringList& path, BuiltInTool& tool) {
    if (argument.is_array()) {
        addRolesOfArgument(argument.at(0), path, tool);
    } else if (argument.is_object()) {
        for (const auto& member : argument.items()) {
            addRolesOfArgument(member.value(), path + QStringList{toQString(member.key())}, tool);
        }
    } else if (argument == "object") {
        // It is content: the `file` of a review's finding is not written to.
        tool.roles.push_back({path + QStringList{"**"}, Role::None});
    } else if (const std::optional<Role> role = roleOfArgument(argument)) {
        tool.roles.push_back({path, *role});
        if (isFilterArgument(argument)) {
            tool.filters.push_back(tool.roles.back());
        }
    }
}

BuiltInTool readBuiltInTool(const QString& name, const Json& entry) {
    BuiltInTool tool{.name = name,
                     .badge = risk::parseCategory(entry.at("badge").get<QString>()).value(),
                     .exposes = boolMember(entry, "exposes").value_or(false),
                     .windowsShell =
                         dialectOfShell(stringMember(entry, "windows_shell").value_or("cmd")).value(),
                     .entry = SharedJson(entry)};
    addRolesOfArgument(entry.at("arguments"), {}, tool);
    return tool;
}

} // namespace

BuiltInTools::BuiltInTools(QString client) : m_client(std::move(client)) {
    constexpr qint64 maxFileBytes = 1'000'000;
    const Json table =
        parseJson(readFile(":/built-in/" + m_client + ".json", maxFileBytes).value_or("{}")).value();
    for (const auto& tool : table.items()) {
        m_tools.push_back(readBuiltInTool(toQString(tool.key()), tool.value()));
    }
}

const BuiltInTools& BuiltInTools::of(const QString& client) {
    static std::mutex mutex;
    static std::map<QString, BuiltInTools> read;
    const std::scoped_lock lock(mutex);
    return read.try_emplace(client, client).first->second;
}

const BuiltInTool* BuiltInTools::find(const QString& name) const {
    const auto found = std::ranges::find(m_tools, name, &BuiltInTool::name);
    return found == m_tools.end() ? nullptr : &*found;
}

Tool BuiltInTools::definitionOf(const BuiltInTool& tool) const {
    Tool definition = readTool({{"name", tool.name},
                                {"description", tool.entry->at("does")},
                                {"inputSchema", schemaOfArgument(tool.entry->at("arguments"))}})
                          .value();
    definition.builtInOf = m_client;
    return definition;
}

std::vector<Tool> BuiltInTools::definitions() const {
    std::vector<Tool> all;
    all.reserve(m_tools.size());
    for (const BuiltInTool& tool : m_tools) {
        all.push_back(definitionOf(tool));
    }
    return all;
}

const BuiltInTool* findBuiltInTool(const Tool& tool) {
    return tool.builtInOf.isEmpty() ? nullptr : BuiltInTools::of(tool.builtInOf).find(tool.name);
}

const BuiltInTool* findBuiltInTool(const QString& tool, const Environment& environment) {
    return environment.builtInTools != nullptr ? environment.builtInTools->find(tool) : nullptr;
}

} // namespace toolsluice::effects
