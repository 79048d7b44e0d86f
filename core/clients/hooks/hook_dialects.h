#pragma once

#include "core/clients/known_clients.h"

// How each dialect keeps a hook in its settings, what it sends it, and what it takes for an answer.
namespace toolsluice::clients {

struct HookSettingsShape {
    const char* commandKey = "command";
    const char* powerShellKey = "command";
    /// That of a group for every tool. Null if hooks are not in groups; the file then has a "version".
    const char* matcher = nullptr;

    bool hasGroups() const { return matcher != nullptr; }
};

/// The keys of the input.
struct HookInputShape {
    const char* session = "session_id";
    const char* tool = "tool_name";
    const char* arguments = "tool_input";
    /// The arguments may come as a string: as JSON, or as the text of a tool that has no others.
    bool takesText = false;
};

struct HookShape {
    /// The event before a call.
    const char* event = nullptr;
    HookSettingsShape settings;
    HookInputShape input;
    Json (*denial)(const QString& reason) = nullptr;
    /// Leaves the call to the client's own permissions. Mostly empty, since "allow" would skip its prompt.
    const char* pass = "";
    /// The model reads why a hook failed. If not, a failure must be put as a denial.
    bool showsStderr = true;
};

const HookShape& shapeOf(HookDialect dialect);

} // namespace toolsluice::clients
