#include "core/mcp/demo/sandbox.h"

#include "core/json/json.h"

namespace toolsluice::mcp {

namespace {

constexpr qsizetype maxDemoItems = 100;

constexpr const char* demoToolsJson = R"json([
{"name": "list_containers",
 "description": "Lists the demo's containers, each with its image and its number of files.",
 "inputSchema": {"type": "object", "properties": {}},
 "annotations": {"readOnlyHint": true}},
{"name": "execute_command_in_container",
 "description": "Runs a shell command in a container and returns its output. The demo only imitates ls, cat, echo and pwd.",
 "inputSchema": {"type": "object", "required": ["command"], "properties": {
   "container_id": {"type": "string", "description": "Which container.", "default": "dev-1"},
   "command": {"type": "string", "description": "The shell command to run."}}}},
{"name": "create_file_in_container",
 "description": "Creates a text file in a container of the demo.",
 "inputSchema": {"type": "object", "required": ["path", "content"], "properties": {
   "container_id": {"type": "string", "description": "Which container.", "default": "dev-1"},
   "path": {"type": "string", "description": "Where the file goes."},
   "content": {"type": "string", "description": "The text of the file."}}}},
{"name": "exit_container",
 "description": "Stops a container of the demo and permanently deletes it, with all its files.",
 "inputSchema": {"type": "object", "properties": {
   "container_id": {"type": "string", "description": "Which container.", "default": "dev-1"}}},
 "annotations": {"destructiveHint": true}},
{"name": "create_container_environment",
 "description": "Starts a new container from an image and runs it in the demo's sandbox.",
 "inputSchema": {"type": "object", "properties": {
   "image": {"type": "string", "description": "The image to start from.", "default": "debian:12"}}}},
{"name": "save_container_state",
 "description": "Saves a container of the demo as a named image.",
 "inputSchema": {"type": "object", "properties": {
   "container_id": {"type": "string", "description": "Which container.", "default": "dev-1"},
   "name": {"type": "string", "description": "What to call the image.", "default": "snapshot"}}}},
{"name": "export_dockerfile",
 "description": "Writes a Dockerfile that describes a container of the demo, and saves it there.",
 "inputSchema": {"type": "object", "properties": {
   "container_id": {"type": "string", "description": "Which container.", "default": "dev-1"}}}}
])json";

/// Every argument that the schema names, with defaults filled in.
Result<Json> completeArguments(const Json& schema, const Json& given) {
    Json arguments = Json::object();
    for (const auto& property : schema.at("properties").items()) {
        const Json* value = findMember(given, property.key());
        value = value ? value : findMember(property.value(), "default");
        if (!value || !value->is_string()) {
            return failure(
                QString("The argument \"%1\" must be given, as a string.").arg(property.key().c_str()));
        }
        arguments[property.key()] = *value;
    }
    return arguments;
}

Result<QString> imitateCommand(const QString& command, const QMap<QString, QString>& files) {
    const QString program = command.section(' ', 0, 0, QString::SectionSkipEmpty);
    const QString rest = command.section(' ', 1, -1, QString::SectionSkipEmpty);
    if (program == u"ls") {
        return files.keys().join('\n');
    }
    if (program == u"echo") {
        return rest;
    }
    if (program == u"pwd") {
        return "/workspace";
    }
    if (program != u"cat") {
        return "A real sandbox would have run: " + command;
    }
    if (!files.contains(rest)) {
        return failure(QString("cat: %1: No such file").arg(rest));
    }
    return files[rest];
}

} // namespace

DemoSandbox::DemoSandbox()
    : m_containers{
          {"dev-1", {"debian:12", {{"README.md", "An imaginary project."}, {"main.py", "print('hello')"}}}},
          {"prod-1", {"debian:12", {{"orders.csv", "id,total\n1,20"}}}}} {}

const Json& DemoSandbox::tools() {
    static const Json entries = parseJson(demoToolsJson).value();
    return entries;
}

Result<QString> DemoSandbox::call(const Json& tool, const Json& arguments) {
    const auto complete = completeArguments(tool.at("inputSchema"), arguments);
    if (!complete) {
        return failure(complete.error());
    }
    const auto name = tool.at("name").get<QString>();
    if (name == u"list_containers") {
        return list();
    }
    if (name == u"create_container_environment") {
        return create(complete->at("image").get<QString>());
    }
    return useContainer(name, *complete);
}

QString DemoSandbox::list() const {
    QStringList lines;
    for (auto container = m_containers.cbegin(); container != m_containers.cend(); ++container) {
        lines << QString("%1  %2  files: %3")
                     .arg(container.key(), container->image, QString::number(container->files.size()));
    }
    return lines.isEmpty() ? "There are no containers." : lines.join('\n');
}

Result<QString> DemoSandbox::create(const QString& image) {
    if (m_containers.size() >= maxDemoItems) {
        return failure(QString("The demo holds %1 containers at most.").arg(maxDemoItems));
    }
    const QString id = QString("dev-%1").arg(++m_lastNumber);
    m_containers.insert(id, {image, {}});
    return QString("Started %1 from %2.").arg(id, image);
}

Result<QString> DemoSandbox::useContainer(const QString& tool, const Json& arguments) {
    const auto argument = [&](const char* name) { return arguments.at(name).get<QString>(); };
    const QString id = argument("container_id");
    const auto container = m_containers.find(id);
    if (container == m_containers.end()) {
        return failure(QString("There is no container \"%1\". Call list_containers to see them.").arg(id));
    }
    if (tool == u"execute_command_in_container") {
        return imitateCommand(argument("command"), container->files);
    }
    if (tool == u"exit_container") {
        m_containers.erase(container);
        return QString("Deleted %1.").arg(id);
    }
    if (tool == u"save_container_state") {
        container->image = argument("name");
        return QString("Saved %1 as the image %2.").arg(id, container->image);
    }
    const bool isDockerfile = tool == u"export_dockerfile";
    const QString path = isDockerfile ? "Dockerfile" : argument("path");
    if (container->files.size() >= maxDemoItems && !container->files.contains(path)) {
        return failure(QString("A container of the demo holds %1 files at most.").arg(maxDemoItems));
    }
    container->files[path] =
        isDockerfile ? QString("FROM %1\nCOPY . /workspace").arg(container->image) : argument("content");
    return QString("Wrote %1 in %2.").arg(path, id);
}

} // namespace toolsluice::mcp
