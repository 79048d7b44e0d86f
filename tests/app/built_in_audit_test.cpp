#include "core/audit/audit.h"
#include "core/policy/presets/recommend.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/grants.h"
#include "core/store/config/server_setup.h"
#include "core/store/policies/policy_files.h"
#include "core/store/tools/tool_snapshots.h"
#include "tests/core/risk/sample_tools.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

/// One client, with its hook installed and its built-in server under the recommended policy.
struct HookAuditRig : StoreFixture {
    explicit HookAuditRig(const QString& id = "claude-code")
        : client(*clients::findClientWithHook(id).value()),
          name(store::builtInServerName(id)), hooks{{.client = &client,
                                                     .path = "hooks.json",
                                                     .status = clients::HookStatus::Installed}} {
        VERIFY_OK(store::addBuiltInServer(home, {id, scratch.path("client")}, client.name));
        path = store::readConfig(home).value().findServer(name)->policyPath.value();
    }

    audit::Report report() {
        return audit::audit(database, store::readConfig(home).value(), {}, hooks,
                            store::readToolUse(database).value(), time.now())
            .value();
    }
    /// A line for each finding.
    QString findings() {
        QStringList lines;
        for (const audit::Finding& finding : report().findings) {
            lines << risk::nameOf(finding.severity) + ": " + finding.text + " [" + finding.fix.label + ']';
        }
        return lines.join('\n');
    }
    QString reach(audit::Aspect aspect) {
        const std::optional<audit::Extent> extent = report().servers.at(0).reach[aspect];
        return extent ? audit::labelOf(*extent) : QString();
    }
    void fixWorst() {
        const audit::PolicyEdit edit = report().findings.at(0).fix.edits.at(0);
        VERIFY_OK(store::savePolicy(edit.path, edit.after));
    }

    const clients::Client& client;
    QString name;
    QString path;
    std::vector<clients::FoundHook> hooks;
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
        row(clients::HookStatus::NotInstalled, "no longer has its hook in hooks.json");
        row(clients::HookStatus::Outdated, "has an outdated hook");
        row(clients::HookStatus::NeedsTrust, "does not trust its hook yet");
        row(clients::HookStatus::SwitchedOff, "has hooks switched off");
    }

    void claimsNothingForAHookThatDoesNotRun() {
        QFETCH(int, status);
        QFETCH(QString, finding);
        HookAuditRig rig;
        rig.hooks.at(0).status = static_cast<clients::HookStatus>(status);
        VERIFY_CONTAINS(rig.findings(), "Medium: Claude Code " + finding);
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
                 "Low: Claude Code uses its built-in tools unseen, such as its shell: it has no hook. "
                 "[Switch it on in Clients]");
        rig.hooks.clear();
        QCOMPARE(rig.findings(), "");
        QVERIFY(rig.report().servers.at(0).reach == audit::Reach());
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
        VERIFY_CONTAINS(scratch.run({"audit"}).out, "Claude Code uses its built-in tools unseen");
        QCOMPARE(scratch.run({"audit", "--fail-on", "medium"}).exitCode, 0);

        QCOMPARE(scratch.run({"clients", "protect", "--built-in", "claude-code"}).exitCode, 0);
        VERIFY_CONTAINS(scratch.run({"audit"}).out, "Nothing to fix");

        scratch.write(".claude/settings.json", "{");
        VERIFY_CONTAINS(scratch.run({"audit"}).out,
                        "may use its built-in tools unseen. " + scratch.path(".claude/settings.json"));
        scratch.write(".claude/settings.json", "{}");
        QCOMPARE(scratch.run({"audit", "--fail-on", "medium"}).exitCode, 1);
        QCOMPARE(scratch.run({"clients", "restore", "claude-code"}).exitCode, 0);
        QCOMPARE(scratch.run({"audit", "--fail-on", "medium"}).exitCode, 0);
    }
};

REGISTER_TEST(BuiltInAuditTest)

} // namespace toolsluice::test

#include "built_in_audit_test.moc"
