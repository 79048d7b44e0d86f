#include "core/policy/compare/changes.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/writer.h"
#include "core/policy/model/edit.h"
#include "core/policy/presets/guide.h"
#include "core/policy/presets/merge.h"
#include "core/policy/presets/recommend.h"
#include "core/risk/reading/sections.h"
#include "tests/core/policy/policy_text.h"
#include "tests/core/risk/sample_tools.h"
#include "tests/support/random_policy.h"
#include "tests/support/rate_of.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;
using namespace risk;

class PresetsTest : public QObject {
    Q_OBJECT

    static std::vector<BadgedTool> oneOfEach() {
        std::vector<BadgedTool> tools;
        tools.reserve(categories.size());
        for (const Category category : categories) {
            tools.push_back({nameOf(category), category});
        }
        return tools;
    }

    /// Each category's state, or its calls per minute.
    static QString outlineOf(const policy::Policy& made) {
        const QStringList states{"allow", "ask", "deny", "hide", "custom"};
        QStringList outline;
        for (const BadgedTool& tool : oneOfEach()) {
            const auto rate = rateOf(made, tool.name);
            outline.append(rate ? QString::number(rate->max)
                                : states[static_cast<int>(policy::settingOf(made, tool.name).state)]);
        }
        return outline.join(' ');
    }

    static policy::RuleSet noSecrets() { return containingChecks(AttackPattern::DataExfiltration, {}); }

    static Verdict verdictOn(const policy::Policy& made, const QString& tool, const QString& call) {
        const Json arguments = json(requoted(call.toUtf8()));
        return CompiledPolicy(made).evaluate(tool, &arguments, {.environment = {.home = "/home/u"}}).verdict;
    }

private slots:
    void theRecommendedPolicyJudgesTheExamples() {
        const auto sections = readSections(contentOf(sourcePath("tests/fixtures/recommended.txt")));
        QVERIFY(!sections.empty());
        QStringList wrong;
        for (const Section& section : sections) {
            for (const QString& line : section.lines) {
                const auto field = [&](int index) { return line.section('|', index, index).trimmed(); };
                const auto tools = badgeTools({sampleTool(field(0), field(1), field(2))});
                const policy::Policy made = readPolicy(writePolicy(recommendedPolicy(tools)))->policy;
                const Verdict verdict = verdictOn(made, field(0), line.section('|', 3));
                const auto rate = verdict == Verdict::Allow ? rateOf(made, field(0)) : std::nullopt;
                const QString answer = rate ? QString::number(rate->max) : nameOf(verdict);
                const auto isLooser = [&](Preset preset) {
                    const Verdict other =
                        verdictOn(presetPolicy(preset, tools), field(0), line.section('|', 3));
                    return other != verdict && other != Verdict::Deny && verdict != Verdict::Allow;
                };
                if (!section.labels.contains(answer) || std::ranges::any_of(presets, isLooser) ||
                    mergePreset(made, made, CustomRules::Keep) != made) {
                    wrong << line + " -> " + answer;
                }
            }
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void aSandboxStaysUsableBesideAShell() {
        const policy::Policy made =
            recommendedPolicy(badgeTools({sampleTool("sandbox.exec", "Runs commands.", "command"),
                                          sampleTool("run", "Runs a command.", "command")}));
        QCOMPARE(verdictOn(made, "sandbox.exec", "{'command': 'make'}"), Verdict::Allow);
        QCOMPARE(verdictOn(made, "run", "{'command': 'make'}"), Verdict::Ask);
    }

    void notesApplyOnlyToTheServerThatTheyRecognise() {
        std::vector<Tool> tools{sampleTool("set_config_value"), sampleTool("edit_block")};
        QVERIFY(!badgeTools(tools).front().traits.concern);
        tools.push_back(sampleTool("start_process"));
        QVERIFY(badgeTools(tools).front().traits.concern == Concern::Access);
    }

    void tighteningGuardrailsPermitsNoMore() {
        for (quint32 seed = 0; seed < 40; ++seed) {
            RandomPolicies random(seed);
            policy::Policy rules = random.nextGuardedPolicy();
            rules = {.unlisted = Permission::Allow, .guardrails = rules.guardrails, .roles = rules.roles};
            const CompiledPolicy before(rules);
            tighten(rules.guardrails, recommendedMachinePolicy().guardrails);
            const CompiledPolicy after(rules);
            for (int call = 0; call < 30; ++call) {
                const QString tool = random.nextTool();
                const Json arguments = random.nextArguments();
                const Verdict was = before.evaluate(tool, &arguments, {}).verdict;
                const Verdict is = after.evaluate(tool, &arguments, {}).verdict;
                QVERIFY2(is == was || is == Verdict::Deny || was == Verdict::Allow, QByteArray::number(seed));
            }
        }
        policy::Policy listed = policyFrom("{'version': '1', 'default': 'allow', 'guardrails': {'commands': "
                                           "{'allow': ['ls'], 'otherwise': 'deny'}}}");
        addProtection(listed, Protection::Commands,
                      badgeTools({sampleTool("run", "Runs a command.", "command")}));
        QCOMPARE(verdictOn(listed, "run", "{'command': 'rm -rf a'}"), Verdict::Deny);
        QCOMPARE(verdictOn(listed, "run", "{'command': 'cat a'}"), Verdict::Deny);
    }

    void eachPresetTreatsEachCategory() {
        QCOMPARE(outlineOf(recommendedPolicy(oneOfEach())), "allow 30 10 ask ask ask");
        QCOMPARE(outlineOf(presetPolicy(Preset::Strict, oneOfEach())), "allow 30 10 hide deny ask");
        QCOMPARE(outlineOf(presetPolicy(Preset::ReadOnly, oneOfEach())), "allow deny deny deny deny deny");
        QCOMPARE(outlineOf(presetPolicy(Preset::AskBeforeChanges, oneOfEach())), "allow ask ask ask ask ask");
        QCOMPARE(outlineOf(onlyThisToolPolicy({"Execute", Category::Execute})),
                 "deny deny 10 deny deny deny");
    }

    void presetsAreFoundByNameOrTitle() {
        for (const Preset preset : presets) {
            QVERIFY(parsePreset(nameOf(preset)) == preset && parsePreset(titleOf(preset)) == preset);
        }
    }

    void aNameListedTwiceGetsItsRiskierEntry() {
        const policy::Policy made = recommendedPolicy({{"x", Category::Read},
                                                       {"x", Category::Financial},
                                                       {"x", Category::Write},
                                                       {"*", Category::Read}});
        QCOMPARE(made.tools, std::vector{recommendedEntry({"x", Category::Financial})});
    }

    void mergingKeepsCustomRulesAndReplacesStates() {
        policy::Policy current = presetPolicy(Preset::AskBeforeChanges, oneOfEach());
        policy::editChecks(current, "Write") = noSecrets();
        policy::setRate(current, {"Write"}, policy::Rate{.max = 500});
        current.allTools = noSecrets();
        const policy::Policy preset = recommendedPolicy(oneOfEach());

        policy::Policy merged = mergePreset(current, preset, CustomRules::Keep);
        QCOMPARE(outlineOf(merged), outlineOf(preset));
        QCOMPARE(policy::editChecks(merged, "Write").rulesByKind, noSecrets().rulesByKind);
        QCOMPARE(merged.allTools, noSecrets());
        QCOMPARE(mergePreset(merged, preset, CustomRules::Keep), merged);
        QCOMPARE(mergePreset(current, preset, CustomRules::Drop), preset);
    }

    void containingAPatternNeverAdmitsATool() {
        const BadgedTool tool{"x", Category::Execute};
        for (const AttackPattern pattern : attackPatterns) {
            policy::Policy closed;
            contain(closed, pattern, tool);
            QCOMPARE(policy::settingOf(closed, "x").state, pattern == AttackPattern::ToolPoisoning
                                                               ? policy::ToolState::Hide
                                                               : policy::ToolState::Deny);
            policy::Policy open{.unlisted = policy::Permission::Allow};
            QVERIFY(!isContained(pattern, tool, policy::settingOf(open, "x")));
            contain(open, pattern, tool);
            QVERIFY(isContained(pattern, tool, policy::settingOf(open, "x")));
        }
    }

    void keptRulesNeverAdmitAToolThatThePresetDenies() {
        policy::Policy current;
        policy::editChecks(current, "Write") = noSecrets();
        policy::Policy merged =
            mergePreset(current, onlyThisToolPolicy({"Read", Category::Read}), CustomRules::Keep);
        const std::optional<QString> tool = "Write";
        const auto& denials = policy::editChecks(merged, tool).rules(policy::RuleKind::DenyIf);
        QCOMPARE(denials.size(), 2U);
        QVERIFY(denials.front().conditions.empty());
    }

    void presetsWriteRolesAndKeepWhatTheUserSet() {
        const std::vector<BadgedTool> tools =
            badgeTools(*readToolList(json(requoted("[{'name': 'run', 'inputSchema': {'properties': {'cwd': "
                                                   "{}, 'line': {'description': 'Shell command'}}}}]"))));
        const effects::ToolRoles shown{{{"cwd"}, effects::Role::Cwd}, {{"line"}, effects::Role::Command}};
        for (const Preset preset : presets) {
            QCOMPARE(presetPolicy(preset, tools).rolesOf("run"), shown);
        }
        QCOMPARE(onlyThisToolPolicy(tools.front()).rolesOf("run"), shown);

        const policy::Policy current =
            policyFrom(documentWith("'extends': 'a.json', 'guardrails': {'files': {'deny': '.env'}}, "
                                    "'roles': {'run': {'args.line': 'none'}}"));
        const policy::Policy merged = mergePreset(current, recommendedPolicy(tools), CustomRules::Drop);
        QCOMPARE(merged.extends, current.extends);
        QCOMPARE(merged.guardrails[GuardrailKind::Files].entries(Answer::Deny),
                 (QStringList{"@secret-files", ".env"}));
        QCOMPARE(merged.rolesOf("run"), (effects::ToolRoles{{{"line"}, effects::Role::None}, shown.front()}));
    }

    void theMachinePolicyStopsOnlyWhatIsRisky() {
        const policy::Policy machine = readPolicy(writePolicy(recommendedMachinePolicy()))->policy;
        QCOMPARE(machine, recommendedMachinePolicy());
        QCOMPARE(callTool(machine, "{'path': '/a/.env'}").verdict, Verdict::Deny);
        QCOMPARE(callTool(machine, "{'path': '/a/.git/hooks/pre-commit'}").verdict, Verdict::Ask);
        QCOMPARE(callTool(machine, "{'sql': 'DELETE FROM a'}").verdict, Verdict::Ask);
        QCOMPARE(callTool(machine, "{'sql': 'SELECT 1', 'path': '/a/b.txt'}").verdict, Verdict::Allow);
    }

    void changesToGuardrailsAreToldInWords() {
        const policy::Policy before = policyFrom(documentWith(
            "'guardrails': {'files': {'deny': ['a', '!a/b', 'c']}}, 'roles': {'t': {'args.x': 'url'}}"));
        const policy::Policy after =
            policyFrom(documentWith("'extends': 'base.json', 'roles': {'t': {'args.q': 'sql'}}, "
                                    "'guardrails': {'files': {'deny': ['!a/b', "
                                    "'a', '@secret-files']}, 'hosts': {'otherwise': 'ask'}}"));
        QStringList sentences;
        for (const PolicyChange& change : changesBetween(before, after)) {
            sentences << change.sentence;
        }
        QCOMPARE(sentences, (QStringList{"The rules of base.json now apply too",
                                         "Files: changed the order of the entries in Deny",
                                         "Files: removed “c” from Deny", "Files: added secret files to Deny",
                                         "Sites: anything else: Allow → Ask",
                                         "t: q is now read as SQL, and as nothing else",
                                         "t: x is read by its name again, not as a URL"}));
        QCOMPARE(describePointer(after, "/guardrails/files/deny/2"), "Files: deny secret files");
        QCOMPARE(describePointer(after, "/guardrails/hosts/otherwise"), "Sites: ask me about anything else");
        QCOMPARE(describePointer(after, "/roles/t/args.q"), "t: q holds SQL");
        QCOMPARE(describePointer(after, "/extends/0"), "The rules of base.json apply too");
        QCOMPARE(describePointer(after, "/guardrails/files/deny/3"), std::nullopt);
    }
};

REGISTER_TEST(PresetsTest)

} // namespace toolsluice::test

#include "presets_test.moc"
