#include "core/fronts/hook/hook_protocol.h"

#include "core/clients/hooks/hook_dialects.h"
#include "core/json/json.h"
#include "core/mcp/wire/protocol.h"

#include <QRegularExpression>

namespace toolsluice::hook {

namespace {

using clients::HookDialect;

constexpr qsizetype maxSessionLength = 128;

/// Copilot names no event.
bool followsCall(HookDialect dialect, const QString& eventName, const Json& input) {
    static const QStringList names{"PostToolUse", "PostToolUseFailure", "AfterTool"};
    return eventName.isEmpty() ? dialect == HookDialect::Copilot && input.contains("toolResult")
                               : names.contains(eventName, Qt::CaseInsensitive);
}

Result<Json> takeArguments(Json& input, const clients::HookInputShape& shape) {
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
    // On Windows it is the path of a URL, as in "/c:/work".
    static const QRegularExpression beforeDrive("^/(?=[A-Za-z]:/)");
    return hasOne ? roots->front().get<QString>().remove(beforeDrive) : QString();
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
    const clients::HookShape& shape = clients::shapeOf(isFromCursor ? HookDialect::Cursor : dialect);
    const QString name = stringMember(input, "hook_event_name").value_or(QString());
    if (followsCall(dialect, name, input)) {
        return std::nullopt;
    }
    if (input.contains("hook_event_name") && name.compare(shape.event, Qt::CaseInsensitive) != 0) {
        return failure(QString("Its event is '%1', and not %2.").arg(shortened(name, 80), shape.event));
    }
    const QString tool = stringMember(input, shape.input.tool).value_or(QString());
    if (tool.isEmpty()) {
        return failure(QString(R"(It has no "%1" that names a tool.)").arg(shape.input.tool));
    }
    return takeArguments(input, shape.input).map([&](Json arguments) {
        return std::optional(Event{
            .session = stringMember(input, shape.input.session).value_or(QString()).left(maxSessionLength),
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
    // PowerShell puts a byte order mark before what it pipes.
    input = input.sliced(input.startsWith("\xEF\xBB\xBF") ? 3 : 0);
    if (input.trimmed().isEmpty()) {
        return failure("It is empty.");
    }
    return parseJson(input, {.maxDepth = mcp::maxClientMessageDepth}).and_then([&](Json parsed) {
        return eventIn(std::move(parsed), dialect);
    });
}

QByteArray answerToPass(HookDialect dialect) {
    return clients::shapeOf(dialect).pass;
}

QByteArray answerToDeny(HookDialect dialect, const QString& reason) {
    return compactJson(clients::shapeOf(dialect).denial(reason));
}

} // namespace toolsluice::hook
