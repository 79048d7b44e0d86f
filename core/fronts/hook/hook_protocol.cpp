#include "core/fronts/hook/hook_protocol.h"

#include "core/json/json.h"
#include "core/mcp/wire/protocol.h"

namespace toolsluice::hook {

namespace {

using clients::HookDialect;

constexpr qsizetype maxSessionLength = 128;

/// The keys and the event's name in one dialect's input.
struct InputShape {
    const char* event;
    const char* session;
    const char* tool;
    const char* arguments;
    /// The arguments may come as a string: as JSON, or as the text of a tool that has no others.
    bool takesText = false;
};

const InputShape& shapeOf(HookDialect dialect) {
    static constexpr std::array<InputShape, 5> shapes{{
        {"PreToolUse", "session_id", "tool_name", "tool_input"},
        {"BeforeTool", "session_id", "tool_name", "tool_input"},
        {"preToolUse", "sessionId", "toolName", "toolArgs", true},
        {"tool.execute.before", "sessionID", "tool", "args"},
        {"preToolUse", "conversation_id", "tool_name", "tool_input", true},
    }};
    return shapes.at(static_cast<std::size_t>(dialect));
}

/// Copilot names no event.
bool followsCall(HookDialect dialect, const QString& eventName, const Json& input) {
    static const QStringList names{"PostToolUse", "PostToolUseFailure", "AfterTool"};
    return eventName.isEmpty() ? dialect == HookDialect::Copilot && input.contains("toolResult")
                               : names.contains(eventName, Qt::CaseInsensitive);
}

Result<Json> takeArguments(Json& input, const InputShape& shape) {
    const auto found = input.find(shape.arguments);
    if (found != input.end() && found->is_object()) {
        return std::move(*found);
    }
    if (found == input.end() || !found->is_string() || !shape.takesText) {
        return failure(QString(R"(It has no "%1" that is an object.)").arg(shape.arguments));
    }
    const auto& text = found->get_ref<const std::string&>();
    return QByteArrayView(text).trimmed().startsWith('{') ? parseJson(text)
                                                          : Json{{"input", std::move(*found)}};
}

QString firstWorkspaceOf(const Json& input) {
    const Json* roots = findMember(input, "workspace_roots");
    const bool hasOne =
        roots != nullptr && roots->is_array() && !roots->empty() && roots->front().is_string();
    return hasOne ? roots->front().get<QString>() : QString();
}

std::optional<clients::NamedServer> namedServerIn(const Json& input) {
    const auto textAt = [](const Json* object, const char* key) {
        return stringMember(*object, key).value_or(QString());
    };
    if (const Json* server = findMember(input, "mcp_server")) {
        return clients::NamedServer{.name = textAt(server, "name"),
                                    .scope = clients::parseServerScope(textAt(server, "source"))};
    }
    const Json* context = findMember(input, "mcp_context");
    if (context == nullptr) {
        return std::nullopt;
    }
    return clients::NamedServer{.name = textAt(context, "server_name"),
                                .tool = textAt(context, "tool_name"),
                                .launch = context->contains("url") ? textAt(context, "url")
                                                                   : textAt(context, "command")};
}

Result<std::optional<Event>> eventIn(Json input, HookDialect dialect) {
    if (!input.is_object()) {
        return failure("It is not a JSON object.");
    }
    // Cursor runs Claude Code's hooks too.
    const bool isFromCursor = dialect == HookDialect::Cursor ||
                              (dialect == HookDialect::Claude && input.contains("cursor_version"));
    const InputShape& shape = shapeOf(isFromCursor ? HookDialect::Cursor : dialect);
    const QString name = stringMember(input, "hook_event_name").value_or(QString());
    if (followsCall(dialect, name, input)) {
        return std::nullopt;
    }
    if (input.contains("hook_event_name") && name.compare(shape.event, Qt::CaseInsensitive) != 0) {
        return failure(QString("Its event is '%1', and not %2.").arg(shortened(name, 80), shape.event));
    }
    const QString tool = stringMember(input, shape.tool).value_or(QString());
    if (tool.isEmpty()) {
        return failure(QString(R"(It has no "%1" that names a tool.)").arg(shape.tool));
    }
    return takeArguments(input, shape).map([&](Json arguments) {
        return std::optional(
            Event{.session = stringMember(input, shape.session).value_or(QString()).left(maxSessionLength),
                  .folder = stringMember(input, "cwd").value_or(QString()),
                  .project = firstWorkspaceOf(input),
                  .tool = tool,
                  .arguments = SharedJson(std::move(arguments)),
                  .isFromCursor = isFromCursor,
                  .server = namedServerIn(input)});
    });
}

} // namespace

Result<std::optional<Event>> parseEvent(HookDialect dialect, QByteArrayView input) {
    if (input.trimmed().isEmpty()) {
        return failure("It is empty.");
    }
    return parseJson(input, {.maxDepth = mcp::maxClientMessageDepth}).and_then([&](Json parsed) {
        return eventIn(std::move(parsed), dialect);
    });
}

QByteArray answerToPass(HookDialect dialect) {
    // Elsewhere an explicit "allow" would skip the client's own prompt. Cursor takes silence for a failure.
    return dialect == HookDialect::Cursor ? compactJson({{"permission", "allow"}}) : QByteArray();
}

QByteArray answerToDeny(HookDialect dialect, const QString& reason) {
    switch (dialect) {
    case HookDialect::Claude:
        return compactJson({{"hookSpecificOutput",
                             {{"hookEventName", "PreToolUse"},
                              {"permissionDecision", "deny"},
                              {"permissionDecisionReason", reason}}}});
    case HookDialect::Copilot:
        return compactJson({{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}});
    case HookDialect::Cursor:
        return compactJson({{"permission", "deny"}, {"user_message", reason}, {"agent_message", reason}});
    case HookDialect::Gemini:
    case HookDialect::Opencode:
        break;
    }
    return compactJson({{"decision", "deny"}, {"reason", reason}});
}

} // namespace toolsluice::hook
