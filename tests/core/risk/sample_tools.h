#pragma once

#include "core/json/json.h"
#include "core/tool/tool.h"

#include <QStringList>

namespace toolsluice::test {

/// `arguments` are string properties: "path" is free text, and "mode=fast,slow" an enum.
inline Tool sampleTool(const QString& name, const QString& description = {}, const QString& arguments = {},
                       const Json& annotations = Json::object()) {
    Json properties = Json::object();
    for (const QString& argument : arguments.split(' ', Qt::SkipEmptyParts)) {
        Json& property = properties[argument.section('=', 0, 0).toStdString()] = {{"type", "string"}};
        for (const QString& choice : argument.section('=', 1).split(',', Qt::SkipEmptyParts)) {
            property["enum"].push_back(choice);
        }
    }
    return readTool({{"name", name},
                     {"description", description},
                     {"inputSchema", {{"type", "object"}, {"properties", properties}}},
                     {"annotations", annotations}})
        .value();
}

} // namespace toolsluice::test
