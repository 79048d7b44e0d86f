#include "core/effects/definition_roles.h"
#include "core/json/json.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

class DefinitionRolesTest : public QObject {
    Q_OBJECT

private slots:
    void assigns_data() {
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QByteArray>("properties");
        QTest::addColumn<QString>("expected");
        // A tool is "name: description". A property that is text is a string with that description.
        const auto row = [](const char* tool, const char* properties, const char* expected) {
            QTest::newRow(tool) << QString(tool) << QByteArray(properties) << QString(expected);
        };
        row("read_file", "'path': 'The file to read', 'encoding': ''", "");
        row("write_query", "'query': 'An INSERT or DELETE in SQL'", "query=sql");
        row("fetch_rows: Runs a statement on the Postgres database", "'query': ''", "query=sql");
        row("search_docs: Runs a search of the SQL manual", "'query': 'Words to search for'", "");
        row("query", "'query': 'A GraphQL document'", "query=none");
        row("query: Runs SQL", "'query': 'Not GraphQL'", "");
        row("interact_with_process", "'pid': {'type': 'number'}, 'input': ''", "input=command");
        row("process_text", "'input': ''", "");
        row("launch", "'line': 'The shell command', 'note': 'Why the shell command is run'", "line=command");
        row("editor", "'command': {'enum': ['view', 'create']}", "command=none");
        row("run_tool", "'command': {'enum': ['git', 'npm']}", "");
        row("run", "'command': '', 'cwd': ''", "cwd=cwd");
        row("exec", "'command': '', 'dir': 'Working directory'", "dir=cwd");
        row("docker_exec", "'command': '', 'workdir': 'A folder inside the container'", "workdir=none");
        row("create_file_in_container", "'filename': ''", "filename=none");
        row("copy_to_container", "'source': 'On the host', 'dest': 'A path in the container'", "dest=none");
        row("call_api", "'path': 'The API path, such as /users'", "path=none");
        row("set_value", "'path': 'A JSON path', 'file': 'Holds the JSON path'", "path=none");
        row("load_config", "'path': 'The JSON path of the file'", "");
        row("add_translation", "'source': 'The language of the text', 'to': 'Target language'",
            "source=none to=none");
        row("create_report", "'to': {'type': 'string', 'format': 'date'}", "to=none");
        row("create_edge", "'to': 'The node where the edge ends'", "to=none");
        row("send_reminder", "'to': 'Who to send it to on that date'", "");
        row("move_mail", "'folder': {'enum': ['inbox', 'spam']}", "folder=none");
        row("edit_settings", "'file': {'enum': ['.env', 'a.json']}", "");
        row("get_snapshot", "'filename': 'Saves it here'", "filename=write");
        row("browser_upload", "'paths': {'type': 'array', 'description': 'The files to upload', 'items': {}}",
            "paths=read");
        row("upload", "'path': 'The file to upload', 'content': ''", "");
        row("headings: Lists the headings of a document", "'path': ''", "path=read");
        row("headings: Lists the headings of a document and fixes them", "'path': ''", "");
        row("read_sheet", "'workbook': 'Absolute path to the Excel file'", "workbook=read");
        row("open_page", "'target': 'The URL to open', 'home': {'format': 'uri'}", "target=url home=url");
        row("get_contents", "'owner': '', 'repo': '', 'path': 'Path to a file'", "repo=repo");
        row("list_tags", "'org': '', 'repo': ''", "org=owner repo=repo");
        row("fork", "'owner': '', 'repo': '', 'organization': ''", "repo=repo");
        row("create_repository", "'name': 'Repository name', 'organization': ''",
            "name=repo organization=owner");
        row("get_blame", "'project_id': 'Project ID or URL-encoded path', 'file_path': ''",
            "project_id=repo");
        row("install_chart", "'namespace': '', 'repo': 'The URL of a chart repository, or a local one'", "");
        row("cookie_delete", "'name': '', 'path': ''", "path=none");
        row("load_cookie_file", "'path': ''", "");
        row("open_file", "'name': ''", "name=write");
        row("send_email", "'attachments': ''", "attachments=read");
        row("download", "'url': '', 'output': ''", "output=write");
        row("read_data: Reads data from MSSQL", "'query': ''", "query=sql");
        row("mysql_query", "'text': ''", "text=sql");
        row("create_table", "'query': ''", "query=sql");
        row("get_page", "'path': 'The documentation path'", "path=none");
        row("apply", "'filename': 'The path is read on this machine'", "filename=read");
        row("clone", "'owner': '', 'repo': '', 'path': ''", "");
        row("add_release_file", "'owner': '', 'repo': '', 'file': 'A local file'", "");
        row("get_log", "'repo': 'Path to the repository'", "repo=read");
        row("get_package", "'repository': 'Such as maven-central'", "");
        row("odd_keys", "'a.cwd': '', 'jobs': {'items': {'properties': {'cwd': {}}}}", "jobs.*.cwd=cwd");
    }

    void assigns() {
        QFETCH(QString, tool);
        QFETCH(QByteArray, properties);
        QFETCH(QString, expected);
        Json schema = json(requoted("{'type': 'object', 'properties': {" + properties + "}}"));
        for (Json& property : schema["properties"]) {
            if (property.is_string()) {
                property = Json{{"type", "string"}, {"description", property}};
            }
        }
        QStringList assigned;
        for (const effects::RoleAssignment& each : effects::rolesToAssign({.name = tool.section(": ", 0, 0),
                                                   .description = tool.section(": ", 1),
                                                   .inputSchema = SharedJson(schema)})) {
            assigned << each.path.join('.') + '=' + nameOf(each.role);
        }
        QCOMPARE(assigned.join(' '), expected);
    }
};

REGISTER_TEST(DefinitionRolesTest)

} // namespace toolsluice::test

#include "definition_roles_test.moc"
