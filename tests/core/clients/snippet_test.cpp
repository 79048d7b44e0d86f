#include "core/clients/snippet.h"
#include "tests/support/registry.h"

using namespace toolsluice;
using namespace toolsluice::clients;

class SnippetTest : public QObject {
    Q_OBJECT

private slots:
    void readsSnippetsAsReadmesPrintThem() {
        const QString entry =
            "{\"command\": \"npx\", \"args\": [\"-y\", \"notes\",], \"env\": {\"K\": \"v\"}}";
        const QString named = "\"notes\": " + entry;
        const QString table = "\"mcpServers\": {" + named + '}';
        const mcp::ServerSource expected = mcp::CommandSource{"npx", {"-y", "notes"}, {{"K", "v"}}};
        for (const QString& text :
             QStringList{'{' + table + '}', table, named + ',', '{' + named + '}', entry,
                         "```json\r\n{" + table + "}\r\n```\r\n", "{\"mcp\": {\"servers\": {" + named + "}}}",
                         "[mcp_servers.notes]\ncommand = 'npx'\nargs = ['-y', 'notes']\nenv = { K = 'v' }"}) {
            QVERIFY2(looksLikeSnippet(text), qPrintable(text));
            const auto pasted = readSnippet(text);
            VERIFY_OK(pasted);
            QVERIFY2(pasted->source == expected, qPrintable(text));
            QCOMPARE(pasted->name, text == entry ? "" : "notes");
        }
    }

    void tellsACommandLineFromASnippet() {
        QVERIFY(!looksLikeSnippet("\"/opt/my tools/server\" --config '{\"a\": 1}'"));
        VERIFY_CONTAINS(
            readSnippet("{\"a\": {\"command\": \"a\"}, \"b\": {\"command\": \"b\"}}").error().message,
            "2 servers");
        VERIFY_CONTAINS(readSnippet("{\"a\": {").error().message, "Line 1");
    }

    void eachClientsSnippetReadsBack() {
        const QUrl endpoint = QUrl::fromUserInput("127.0.0.1:7583/mcp/a.b");
        for (const Client& client : knownClients()) {
            const Result<QString> snippet = httpSnippet(client, "a.b", endpoint, "t");
            QCOMPARE(snippet.has_value(), client.id != "claude-desktop");
            if (snippet) {
                const auto pasted = readSnippet(*snippet);
                VERIFY_OK(pasted);
                QCOMPARE(pasted->name, "a.b");
                QVERIFY(pasted->source ==
                        mcp::ServerSource(mcp::UrlSource{endpoint, {{"Authorization", "Bearer t"}}}));
            }
        }
    }
};

REGISTER_TEST(SnippetTest)
#include "snippet_test.moc"
