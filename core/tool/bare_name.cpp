#include "core/tool/bare_name.h"

namespace toolsluice {

QString bareToolName(const QString& name) {
    const QString bare = name.startsWith(u"mcp__")  ? name.section("__", 2)
                         : name.startsWith(u"MCP:") ? name.section(':', 1)
                                                    : QString();
    return bare.isEmpty() ? name : bare;
}

Tool withBareName(Tool tool) {
    if (!tool.builtInOf.isEmpty()) {
        tool.name = tool.title.isEmpty() ? bareToolName(tool.name) : std::exchange(tool.title, {});
    }
    return tool;
}

} // namespace toolsluice
