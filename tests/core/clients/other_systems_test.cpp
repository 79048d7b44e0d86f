#include "core/clients/hooks/hook_entry.h"
#include "core/clients/path_patterns.h"
#include "core/json/json.h"
#include "tests/core/clients/client_home.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class ClientsOfOtherSystemsTest : public QObject {
    Q_OBJECT

    static clients::Client clientOn(System system, const QString& id) {
        const std::vector<clients::Client> all = clients::readClients(system);
        return *std::ranges::find(all, id, &clients::Client::id);
    }

private slots:
    void nothingOfWindowsStartsAtTheRoot() {
        for (const clients::Client& client : clients::readClients(System::Windows)) {
            QStringList paths = client.hook ? client.hook->switchesInHome : QStringList();
            for (const clients::Location& location : client.locations) {
                paths << location.path;
            }
            QCOMPARE(paths.filter(QRegularExpression("^/")), QStringList());
        }
    }

    void findsAnAdministratorsFileInEachSystemsPlace() {
        ClientHome home;
        home.environment.insert("ProgramFiles", home.scratch.path("Program Files"));
        const QMap<System, QString> places{{System::Linux, "root/etc/claude-code"},
                                           {System::MacOs, "root/Library/Application Support/ClaudeCode"},
                                           {System::Windows, "Program Files/ClaudeCode"}};
        for (const auto& [system, folder] : places.asKeyValueRange()) {
            const QString path = home.scratch.write(folder + "/managed-mcp.json", "{}");
            const clients::Client client = clientOn(system, "claude-code");
            QCOMPARE(
                clients::PathFinder(home.environment, {}).find(client.locations.front().path, client, {}),
                QStringList{path});
        }
    }

    void aHookOnWindowsIsForPowerShell() {
        ClientHome home;
        home.program = "C:/O'Brien/toolsluice.exe";
        const auto handlerOf = [&](const QString& id) {
            const clients::Client client = clientOn(System::Windows, id);
            return clients::hookHandler(home.setting(), {&client, "C:/a"});
        };
        const Json claude = handlerOf("claude-code");
        QCOMPARE(claude.at("shell").get<QString>(), "powershell");
        QCOMPARE(claude.at("onFailure").get<QString>(), "block");
        const QString line = claude.at("command").get<QString>();
        QVERIFY2(line.startsWith("& 'C:/O''Brien/toolsluice.exe' 'hook' 'claude-code'"), qPrintable(line));
        QVERIFY(clients::runsOurHook(line, clientOn(System::Windows, "claude-code")));
        QVERIFY(handlerOf("copilot-cli").contains("powershell") &&
                !handlerOf("copilot-cli").contains("bash"));
    }
};

REGISTER_TEST(ClientsOfOtherSystemsTest)

} // namespace toolsluice::test

#include "other_systems_test.moc"
