#include "core/policy/presets/recommend.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/server_setup.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/app/audit_fixture.h"
#include "tests/core/risk/sample_tools.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

/// One client, with its hook installed and its built-in server under the recommended policy.
struct HookAuditRig : AuditFixture {
    explicit HookAuditRig(const QString& id = "claude-code")
        : client(*clients::findClientWithHook(id).value()), name(store::builtInServerName(id)) {
        hooks = {{.client = &client, .path = "hooks.json", .status = clients::HookStatus::Installed}};
        VERIFY_OK(store::addBuiltInServer(home, {id, scratch.path("client")}, client.name));
        path = config().findServer(name)->policyPath.value();
    }

    QString reach(audit::Aspect aspect) {
        const std::optional<audit::Extent> extent = report().servers.at(0).reach[aspect];
        return extent ? audit::labelOf(*extent) : QString();
    }

    const clients::Client& client;
    QString name;
    QString path;
};

class BuiltInAuditTest : public QObject {
    Q_OBJECT

    static void addEachClient() {
        QTest::addColumn<QString>("id");
        for (const QString& id : clients::idsOfClientsWithHook()) {
            QTest::newRow(qPrintable(id)) << id;
        }
    }

private slots:
    void findsNothingUnderAnyPreset_data() { addEachClient(); }

    void findsNothingUnderAnyPreset() {
        QFETCH(QString, id);
        HookAuditRig rig(id);
        QCOMPARE(rig.findings(), "");
        QCOMPARE(rig.reach(audit::Aspect::Commands), "Client decides");
        QCOMPARE(rig.reach(audit::Aspect::Files), "No named secrets");
        const auto tools =
            policy::badgeTools(store::loadToolSnapshot(rig.database, rig.name).value().value().tools);
        for (const policy::Preset preset : policy::presets) {
            VERIFY_OK(store::savePolicy(rig.path, policy::presetPolicy(preset, tools)));
            QCOMPARE(rig.findings(), "");
        }
    }

    void leavesNewAndUnusedToolsAlone() {
        HookAuditRig rig;
        for (const auto& [tool, argument] : {std::pair{"mcp__db__execute_sql", "sql"},
                                             {"delete_account", "id"},
                                             {"run_python", "code"},
                                             {"write_file", "path"}}) {
            VERIFY_OK(
                store::noteNewBuiltInTool(rig.database, rig.name, tool, {{argument, "x"}}, rig.time.now()));
        }
        VERIFY_OK(store::logCall(rig.database, {.server = rig.name, .grant = rig.client.name, .tool = "Bash"},
                                 {.verdict = policy::Verdict::Allow}, rig.time.now()));
        rig.time.advance(2 * audit::minLoggedTime);
        QCOMPARE(rig.findings(), "");
        QVERIFY(!rig.report().servers.at(0).unused);
        QCOMPARE(rig.reach(audit::Aspect::Sql), "Client decides");
    }

    void itsFixesRestoreTheRecommendedGuardrails_data() { addEachClient(); }

    void itsFixesRestoreTheRecommendedGuardrails() {
        QFETCH(QString, id);
        HookAuditRig rig(id);
        const policy::Policy recommended = store::loadPolicy(rig.path).value();
        rig.scratch.write(rig.path, allowAllPolicy);
        VERIFY_CONTAINS(rig.findings(),
                        "High: " + rig.name + " lets dangerous commands such as “rm -rf” pass");
        QCOMPARE(rig.reach(audit::Aspect::Commands), "Any command");
        rig.fixWorst();
        VERIFY_CONTAINS(rig.findings(), "High: " + rig.name + " may open secret files");
        rig.fixWorst();
        QCOMPARE(rig.findings(), "");
        const policy::Policy fixed = store::loadPolicy(rig.path).value();
        QVERIFY(fixed.guardrails == recommended.guardrails && fixed.results == recommended.results);
        QVERIFY(fixed.unlisted == policy::Permission::Allow);
    }

    void findsWhatAnEditedPolicyLeavesOpen() {
        HookAuditRig rig("codex");
        rig.scratch.write(rig.path,
                          requoted("{'version': '1+ext', 'default': 'allow', 'guardrails': {"
                                   "'files': {'deny': ['@secret-files']}, 'commands': {'ask': ['rm *']}}}"));
        VERIFY_CONTAINS(rig.findings(),
                        "“git push --force” pass, through Bash. [Ask for dangerous commands]");
        VERIFY_CONTAINS(rig.findings(), "may change start-up files");
    }

    void neverClaimsMasking() {
        HookAuditRig rig;
        VERIFY_OK(store::savePolicy(rig.home.machinePolicyPath(), policy::recommendedMachinePolicy()));
        QCOMPARE(rig.reach(audit::Aspect::Secrets), "Not masked");
        QCOMPARE(rig.findings(), "");
    }

    void sharesAnAgentWithItsClientsServers() {
        HookAuditRig rig;
        VERIFY_OK(store::addDiscoveredServer(
            rig.database, {.name = "mail", .source = mcp::CommandSource{"cat"}},
            {sampleTool("send_email", "Sends an email.", "to body")}, rig.time.now()));
        VERIFY_OK(store::addGrant(rig.home, "mail", "Zed"));
        QCOMPARE(rig.findings(), "");
        VERIFY_OK(store::addGrant(rig.home, "mail", rig.client.name));
        QCOMPARE(rig.findings(),
                 "Low: mail can send data anywhere unasked, even after an agent has read untrusted "
                 "content from claude-code-built-in. [Ask for new destinations]");
        rig.fixWorst();
        QCOMPARE(rig.findings(), "");
    }

    void claimsNothingForAHookThatDoesNotRun_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("finding");
        const auto row = [](clients::HookStatus status, const QString& finding) {
            QTest::newRow(qPrintable(nameOf(status))) << static_cast<int>(status) << finding;
        };
        row(clients::HookStatus::NotInstalled,
            "Its hook is gone from hooks.json. [Protect its built-in tools]");
        row(clients::HookStatus::Outdated,
            "Its hook was edited, or belongs to another copy of Toolsluice. [Update its hook]");
        row(clients::HookStatus::NeedsTrust, "Do this. [Show in Clients]");
        row(clients::HookStatus::SwitchedOff, "Do this. [Show in Clients]");
    }

    void claimsNothingForAHookThatDoesNotRun() {
        QFETCH(int, status);
        QFETCH(QString, finding);
        HookAuditRig rig;
        rig.hooks.at(0).status = static_cast<clients::HookStatus>(status);
        rig.hooks.at(0).toDo = "Do this.";
        VERIFY_CONTAINS(rig.findings(), "High: Claude Code ");
        VERIFY_CONTAINS(rig.findings(), "without Toolsluice seeing it. " + finding);
        QCOMPARE(rig.report().findings.size(), 1U);
        QCOMPARE(rig.report().findings.at(0).subject, "claude-code");
        QCOMPARE(rig.reach(audit::Aspect::Files), "Not seen");
    }

    void aPolicyWithNoHookIsNoExposure() {
        HookAuditRig rig;
        rig.scratch.write(rig.path, allowAllPolicy);
        VERIFY_OK(store::noteHookRemoved(rig.home, rig.client.id));
        rig.hooks.at(0).status = clients::HookStatus::NotInstalled;
        QCOMPARE(rig.findings(),
                 "High: Claude Code runs its own shell and edits files without Toolsluice seeing it. "
                 "[Protect its built-in tools]");
        rig.hooks.clear();
        QCOMPARE(rig.findings(), "");
        QVERIFY(rig.report().servers.empty());
    }

    void aClientThatNeverHadAHookHasARowAndIsCounted() {
        HookAuditRig rig;
        rig.hooks.push_back({.client = clients::findClientWithHook("codex").value()});
        VERIFY_OK(store::addDiscoveredServer(rig.database,
                                             {.name = "notes", .source = mcp::CommandSource{"cat"}},
                                             {sampleTool("list_notes", "", "")}, rig.time.now()));
        const audit::Report report = rig.report();
        QCOMPARE(audit::summaryOf(report), "2 clients · 1 server · 1 tool");
        QCOMPARE(report.servers.size(), 3U);
        QCOMPARE(report.servers.at(0).title(), "notes");
        QVERIFY(report.servers.at(1).isKnown && !report.servers.at(2).isKnown);
        VERIFY_CONTAINS(
            audit::toMarkdown(report, rig.time.now()),
            "| Codex | Its built-in tools | Not seen | Not seen | – | Not seen | – | Not seen | – |");
    }

    void tellsWhyEveryCallIsDenied() {
        HookAuditRig rig;
        VERIFY_OK(store::revokeGrant(rig.home, rig.name, rig.client.name));
        VERIFY_CONTAINS(rig.findings(), "Low: Claude Code cannot use its built-in tools");
        rig.scratch.write(rig.path, "{");
        VERIFY_CONTAINS(rig.findings(),
                        "Medium: claude-code-built-in has a broken policy, so its hook denies");
    }

    void theCommandFollowsTheHook() {
        const Scratch scratch;
        scratch.write(".claude/settings.json", "{}");
        const CommandOutput unseen = scratch.run({"audit", "--fail-on", "high"});
        VERIFY_CONTAINS(unseen.out, "Claude Code runs its own shell");
        VERIFY_CONTAINS(unseen.out, "To fix it, run: toolsluice clients protect --built-in claude-code\n");
        VERIFY_CONTAINS(unseen.out, "1 client · 0 servers");
        QCOMPARE(unseen.exitCode, 1);

        QCOMPARE(scratch.run({"clients", "protect", "--built-in", "claude-code"}).exitCode, 0);
        VERIFY_CONTAINS(scratch.run({"audit"}).out, "Nothing to fix");

        scratch.write(".claude/settings.json", "{");
        const QString unreadable = scratch.run({"audit"}).out;
        VERIFY_CONTAINS(unreadable, "without Toolsluice seeing it. " + scratch.path(".claude/settings.json"));
        QVERIFY(!unreadable.contains("To fix it"));
        scratch.write(".claude/settings.json", "{}");
        VERIFY_CONTAINS(scratch.run({"audit"}).out, "Its hook is gone");
        QCOMPARE(scratch.run({"clients", "restore", "claude-code"}).exitCode, 0);
        QCOMPARE(scratch.run({"audit"}).out, unseen.out);
    }
};

REGISTER_TEST(BuiltInAuditTest)

} // namespace toolsluice::test

#include "built_in_audit_test.moc"
