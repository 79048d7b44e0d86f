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

} // namespace

std::optional<std::vector<Tool>> withCalledTool(std::vector<Tool> tools, const QString& name,
                                                const Json& arguments) {
    const auto known = std::ranges::find(tools, name, &Tool::name);
    const bool isNew = known == tools.end();
    if (!isPlainName(name) || (isNew && tools.size() >= maxCalledTools)) {
        return std::nullopt;
    }
    const Json* before = isNew ? nullptr : findMember(*known->inputSchema, "properties");
    Json properties = before != nullptr && before->is_object() ? *before : Json::object();
    for (const auto& argument : arguments.items()) {
        if (properties.size() < maxCalledArguments && !argument.value().is_null() &&
            isPlainName(toQString(argument.key()))) {
            properties.emplace(argument.key(), Json{{"type", argument.value().type_name()}});
        }
    }
    if (before != nullptr && properties == *before) {
        return std::nullopt;
    }
    Tool tool =
        readTool({{"name", name}, {"inputSchema", {{"type", "object"}, {"properties", properties}}}}).value();
    (isNew ? tools.emplace_back() : *known) = std::move(tool);
    return tools;
}

} // namespace toolsluice::store
