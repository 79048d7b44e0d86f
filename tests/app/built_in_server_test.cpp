#include "core/clients/survey.h"
#include "core/gateway/test_call.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/servers.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/policy_files.h"
#include "tests/core/clients/client_home.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

/// A home in which Claude Code's built-in server has its recommended policy.
struct BuiltInHome : StoreFixture {
    BuiltInHome() {
        VERIFY_OK(store::addBuiltInServer(home, {"claude-code", scratch.path(".claude")}, "Claude Code"));
    }

    /// NAME stands for the server, and LABEL for its grant.
    CommandOutput run(const QString& line) const {
        return scratch.run(
            line.split(' ').replaceInStrings("NAME", name).replaceInStrings("LABEL", "Claude Code"));
    }
    /// What the hook prints, which is nothing for a call that passes.
    QString hook(const QString& tool, const Json& arguments) const {
        const CommandOutput output =
            scratch.run({"hook", "claude-code"}, compactJson({{"session_id", "s"},
                                                              {"cwd", scratch.path("project")},
                                                              {"hook_event_name", "PreToolUse"},
                                                              {"tool_name", tool},
                                                              {"tool_input", arguments}}));
        return output.out + output.err;
    }
    QString policyPath() const {
        return store::readConfig(home).value().findServer(name)->policyPath.value();
    }

    QString name = "claude-code-built-in";
};

class BuiltInServerTest : public QObject {
    Q_OBJECT

    static constexpr const char* cause = "stands for a client's built-in tools";

private slots:
    void isNeverStartedOrConnectedTo_data() {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"run --server NAME", "run --server NAME -- touch started", "run --name NAME -- touch started",
              "run --name NAME --policy p.json -- touch started",
              "run --name codex-built-in --policy p.json -- touch started",
              "scan --server NAME -- touch started", "server add copy --server NAME",
              "server add Codex-Built-In -- touch started", "server login NAME", "server logout NAME",
              "server accept NAME", "grant add NAME other", "grant add NAME LABEL"}) {
            QTest::newRow(line) << QString(line);
        }
    }

    void isNeverStartedOrConnectedTo() {
        QFETCH(QString, line);
        const BuiltInHome rig;
        rig.scratch.write("p.json", allowAllPolicy);
        const QByteArray before = contentOf(rig.home.configPath());
        const CommandOutput output = rig.run(line);
        VERIFY_CONTAINS(output.err, cause);
        QCOMPARE(output.exitCode, 2);
        QCOMPARE(contentOf(rig.home.configPath()), before);
        QVERIFY(!QFile::exists(rig.scratch.path("started")));
    }

    void getsNoSourceTokenOrTestCallFromTheApp() {
        const BuiltInHome rig;
        const auto setSource = [](store::Server& server) { server.source = mcp::CommandSource{"cat"}; };
        VERIFY_CONTAINS(errorOf(store::updateServer(rig.home, rig.name, setSource)), cause);
        VERIFY_CONTAINS(errorOf(store::rotateToken(rig.home, rig.name, "Claude Code")), cause);

        QString error;
        gateway::TestCall call(rig.home, {.server = rig.name, .tool = "Bash"});
        connect(&call, &gateway::TestCall::finished, [&](const auto& outcome) { error = errorOf(outcome); });
        call.start();
        QVERIFY(eventually([&] { return !error.isEmpty(); }));
        VERIFY_CONTAINS(error, cause);
    }

    void leavesAnOlderServerOfSuchANameWorking() {
        const BuiltInHome rig;
        VERIFY_OK(store::editConfig(rig.home, [](store::Config& config) {
            config.servers.push_back(
                {.name = "codex-built-in", .source = mcp::CommandSource{toolsluicePath(), {"demo-server"}}});
            return Result<>();
        }));
        VERIFY_CONTAINS(rig.run("scan --server codex-built-in").out, "list_containers");
        QCOMPARE(rig.run("grant add codex-built-in Zed").exitCode, 0);
    }

    void listsItsToolsWithoutStartingAnything() {
        const BuiltInHome rig;
        VERIFY_CONTAINS(rig.run("server list").out, "(the hook of claude-code)");
        QCOMPARE(rig.run("recommend --server NAME").out.toUtf8(), contentOf(rig.policyPath()));
        VERIFY_CONTAINS(rig.run("recommend --preset read-only --server NAME").out, "classed as Execute");
        const CommandOutput validated = rig.run("validate " + rig.policyPath() + " --server NAME");
        QCOMPARE(validated.err, "");
        QCOMPARE(validated.exitCode, 0);
        QCOMPARE(rig.run("export --portable " + rig.policyPath() + " --server NAME").exitCode, 0);

        QCOMPARE(rig.hook("BrandNew", {{"topic", "x"}}), "");
        const QString scanned = rig.run("scan --server NAME").out;
        VERIFY_CONTAINS(scanned, "Bash");
        VERIFY_CONTAINS(scanned, "BrandNew");
    }

    void hasALogThatCheckReads() {
        const BuiltInHome rig;
        QCOMPARE(rig.hook("Bash", {{"command", "ls"}}), "");
        VERIFY_CONTAINS(rig.hook("Read", {{"file_path", ".env"}}), "deny");
        rig.scratch.write("calls.jsonl", rig.run("log --json --server NAME").out.toUtf8());
        const QStringList decisions =
            rig.run("check " + rig.policyPath() + " calls.jsonl").out.trimmed().split('\n');
        QCOMPARE(decisions.size(), 2);
        VERIFY_CONTAINS(decisions[0], "allow");
        VERIFY_CONTAINS(decisions[1], "/guardrails/files/deny/0");
    }

    void followsAnotherPolicyARevocationAndItsRemoval() {
        const BuiltInHome rig;
        const Json secret{{"file_path", ".env"}};
        rig.scratch.write("p.json", allowAllPolicy);
        QCOMPARE(rig.run("server edit NAME --policy p.json").exitCode, 0);
        QCOMPARE(rig.hook("Read", secret), "");

        VERIFY_CONTAINS(rig.run("grant revoke NAME LABEL").err, "denies every call");
        VERIFY_CONTAINS(rig.hook("Bash", {{"command", "ls"}}), "revoked");

        const CommandOutput removed = rig.run("server remove NAME");
        VERIFY_CONTAINS(removed.err, "will add it again");
        VERIFY_CONTAINS(removed.err, "clients restore claude-code");
        QCOMPARE(rig.hook("Bash", {{"command", "ls"}}), "");
        VERIFY_CONTAINS(rig.hook("Read", secret), "deny");
    }

    void isNeverTakenForAClientsEntry() {
        const ClientHome client;
        VERIFY_OK(store::addBuiltInServer(client.setting().home, {"codex", {}}, "Codex"));
        client.write(
            ".cursor/mcp.json",
            "{'mcpServers': {'codex-built-in': {'command': 'cat'}, 'opencode-built-in': {'command': 'tac'},"
            "'web': {'url': 'http://127.0.0.1:7583/mcp/codex-built-in'}}}");
        const std::vector<clients::FoundFile> files = client.survey();
        QStringList servers;
        for (const clients::FoundServer& found : files.at(0).servers) {
            QVERIFY(!found.isRegistered && found.status != clients::Status::Protected);
            servers << found.server;
        }
        QCOMPARE(servers.mid(0, 2), (QStringList{"codex-built-in-2", "opencode-built-in-2"}));
    }

    void aProposalKeepsTheDefaultAndOnlyAsks() {
        BuiltInHome rig;
        VERIFY_OK(store::editConfig(rig.home, [](store::Config& config) {
            config.grants.at(0).observesUntil = systemTime() + std::chrono::days(1);
            config.grants.at(0).keepsDenials = true;
            return Result<>();
        }));
        QCOMPARE(rig.hook("Bash", {{"command", "make test"}}), "");
        const policy::Policy current = store::loadPolicy(rig.policyPath()).value();
        const policy::Proposal proposal =
            store::proposeFromLog(rig.database, rig.name, "Claude Code", current).value().proposal;
        QVERIFY(proposal.policy.unlisted == policy::Permission::Allow &&
                proposal.policy.tools == current.tools);
        VERIFY_CONTAINS(proposal.notes.join('\n'), "refused at the client's own prompt");

        const policy::CompiledPolicy proposed(proposal.policy);
        const auto verdictOn = [&](const char* command) {
            const Json arguments{{"command", command}};
            return nameOf(proposed.evaluate("Bash", &arguments, {}).verdict);
        };
        QCOMPARE(verdictOn("make test"), "allow");
        QCOMPARE(verdictOn("cargo build"), "ask");
    }
};

REGISTER_TEST(BuiltInServerTest)

} // namespace toolsluice::test

#include "built_in_server_test.moc"
