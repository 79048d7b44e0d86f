#pragma once

#include "core/effects/environment.h"
#include "core/effects/roles.h"
#include "core/risk/badge.h"
#include "core/tool/tool.h"

// What is known of agents' own tools. The data is in resources/built-in.
namespace toolsluice::effects {

struct BuiltInTool {
    QString name;
    risk::Category badge = risk::Category::Other;
    ToolRoles roles;
    /// Those of them that are a search's filter, which may name several files.
    ToolRoles filters;
    /// It brings in what others wrote, also when a call names no host.
    bool exposes = false;
    /// What reads its commands on Windows.
    ShellDialect windowsShell = ShellDialect::Cmd;
    /// Its entry in the data.
    SharedJson entry;
};

class BuiltInTools {
public:
    /// Empty for a client that has no hook. Valid for as long as the program runs, on any thread.
    static const BuiltInTools& of(const QString& client);

    const QString& client() const { return m_client; }
    /// Null for a tool that is new to Toolsluice.
    const BuiltInTool* find(const QString& name) const;
    /// The tool as a server would list it.
    Tool definitionOf(const BuiltInTool& tool) const;
    std::vector<Tool> definitions() const;

    explicit BuiltInTools(QString client);

private:
    QString m_client;
    std::vector<BuiltInTool> m_tools;
};

/// Null unless `tool` is a known one of a client's own.
const BuiltInTool* findBuiltInTool(const Tool& tool);
const BuiltInTool* findBuiltInTool(const QString& tool, const Environment& environment);

} // namespace toolsluice::effects
