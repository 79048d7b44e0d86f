#include "core/store/tools/called_tools.h"

#include "core/json/json.h"

#include <QRegularExpression>

namespace toolsluice::store {

namespace {

constexpr std::size_t maxCalledTools = 300;
constexpr std::size_t maxCalledArguments = 24;

/// Anything else may be data, such as a path used as a key.
bool isPlainName(const QString& name) {
    static const QRegularExpression plain(R"(\A[A-Za-z_][\w:.-]{0,127}\z)");
    return name.contains(plain);
}

Tool toolWith(const QString& name, const QString& title, Json properties, const Json& arguments) {
    for (const auto& argument : arguments.items()) {
        if (properties.size() < maxCalledArguments && !argument.value().is_null() &&
            isPlainName(toQString(argument.key()))) {
            properties.emplace(argument.key(), Json{{"type", argument.value().type_name()}});
        }
    }
    Json definition{{"name", name}, {"inputSchema", {{"type", "object"}, {"properties", properties}}}};
    if (isPlainName(title)) {
        definition["title"] = title;
    }
    return readTool(definition).value();
}

} // namespace

Tool calledTool(const QString& name, const QString& title, const Json& arguments) {
    return toolWith(name, title, Json::object(), arguments);
}

std::optional<std::vector<Tool>> withCalledTool(std::vector<Tool> tools, const QString& name,
                                                const Json& arguments, const QString& title) {
    const auto known = std::ranges::find(tools, name, &Tool::name);
    const bool isNew = known == tools.end();
    if (!isPlainName(name) || (isNew && tools.size() >= maxCalledTools)) {
        return std::nullopt;
    }
    const Json* before = isNew ? nullptr : findMember(*known->inputSchema, "properties");
    Tool tool = toolWith(name, title.isEmpty() && !isNew ? known->title : title,
                         before != nullptr && before->is_object() ? *before : Json::object(), arguments);
    if (!isNew && tool.definition == known->definition) {
        return std::nullopt;
    }
    (isNew ? tools.emplace_back() : *known) = std::move(tool);
    return tools;
}

} // namespace toolsluice::store
