#include "core/clients/hooks/hook_dialects.h"

#include "core/json/json.h"

#include <array>

namespace toolsluice::clients {

namespace {

constexpr const char* claudeEvent = "PreToolUse";

Json permissionDenial(const QString& reason) {
    return {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}};
}

Json claudeDenial(const QString& reason) {
    Json output{{"hookEventName", claudeEvent}};
    output.update(permissionDenial(reason));
    return {{"hookSpecificOutput", output}};
}

Json decisionDenial(const QString& reason) {
    return {{"decision", "deny"}, {"reason", reason}};
}

Json cursorDenial(const QString& reason) {
    return {{"permission", "deny"}, {"user_message", reason}, {"agent_message", reason}};
}

constexpr HookShape claudeShape{.event = claudeEvent, .settings = {.matcher = "*"}, .denial = claudeDenial};

constexpr HookShape geminiShape{
    .event = "BeforeTool", .settings = {.matcher = ".*"}, .denial = decisionDenial};

constexpr HookShape copilotShape{
    .event = "preToolUse",
    .settings = {.commandKey = "bash", .powerShellKey = "powershell"},
    .input = {.session = "sessionId", .tool = "toolName", .arguments = "toolArgs", .takesText = true},
    .denial = permissionDenial,
    .showsStderr = false};

/// It has no settings: our plugin writes this input, and reads the denial.
constexpr HookShape opencodeShape{.event = "tool.execute.before",
                                  .input = {.session = "sessionID", .tool = "tool", .arguments = "args"},
                                  .denial = decisionDenial};

/// Cursor takes silence for a failure.
constexpr HookShape cursorShape{.event = "preToolUse",
                                .input = {.session = "conversation_id", .takesText = true},
                                .denial = cursorDenial,
                                .pass = R"({"permission":"allow"})",
                                .showsStderr = false};

} // namespace

const HookShape& shapeOf(HookDialect dialect) {
    // These are in the order of HookDialect.
    static constexpr std::array shapes{claudeShape, geminiShape, copilotShape, opencodeShape, cursorShape};
    return shapes.at(static_cast<std::size_t>(dialect));
}

} // namespace toolsluice::clients
