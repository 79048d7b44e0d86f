#include "core/tool/tool.h"

#include "core/json/json.h"

namespace toolsluice {

Result<Tool> readTool(const Json& definition) {
    const auto name = stringMember(definition, "name");
    if (!name) {
        return failure("it has no \"name\" that is a string");
    }
    Tool tool{.name = *name,
              .title = stringMember(definition, "title").value_or(QString()),
              .description = stringMember(definition, "description").value_or(QString()),
              .definition = SharedJson(definition)};
    if (const Json* schema = findMember(definition, "inputSchema")) {
        tool.inputSchema = SharedJson(*schema);
    }
    if (const Json* annotations = findMember(definition, "annotations")) {
        tool.hints = {.readOnly = boolMember(*annotations, "readOnlyHint"),
                      .destructive = boolMember(*annotations, "destructiveHint")};
        if (tool.title.isEmpty()) {
            tool.title = stringMember(*annotations, "title").value_or(QString());
        }
    }
    return tool;
}

Result<std::vector<Tool>> readToolList(const Json& list) {
    const Json* result = findMember(list, "result");
    const Json* entries = list.is_array() ? &list : findMember(result ? *result : list, "tools");
    if (!entries || !entries->is_array()) {
        return failure("there is no \"tools\" list in it");
    }
    std::vector<Tool> tools;
    tools.reserve(entries->size());
    for (const Json& entry : *entries) {
        auto tool = readTool(entry);
        if (!tool) {
            return failure(QString("tool %1 of the list cannot be read: %2")
                               .arg(QString::number(tools.size() + 1), tool.error().message));
        }
        tools.push_back(std::move(*tool));
    }
    return tools;
}

} // namespace toolsluice
